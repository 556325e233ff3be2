-- A missing publication is created, for just the selected tables, when the account may.
-- @pipeline source: {tables: "${db}.public.t"}
CREATE TABLE t (id int PRIMARY KEY);
CREATE TABLE other (id int PRIMARY KEY);
INSERT INTO t VALUES (1);
-- @ignore other
-- @prepare
DROP PUBLICATION flink_pub;
GRANT CREATE ON DATABASE ${db} TO ${user};
ALTER TABLE t OWNER TO ${user};
-- @start
-- @equal
-- @source-returns SELECT pubname, tablename FROM pg_publication_tables
--   flink_pub | t
INSERT INTO t VALUES (2);
