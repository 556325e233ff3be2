-- The include and exclude lists choose the changes that reach the sink.
-- @pipeline sink: {include.schema.changes: [add.column]}
ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO ${user};
CREATE PUBLICATION flink_pub FOR ALL TABLES;
CREATE TABLE t (id int PRIMARY KEY, old text, code varchar(1));
CREATE TABLE emptied (id int PRIMARY KEY);
INSERT INTO t VALUES (1, 'x'), (2, 'y');
INSERT INTO emptied VALUES (1), (2);
-- @start
-- @equal
-- With no rename.column, the new name is a new column.
ALTER TABLE t RENAME old TO new;
INSERT INTO t VALUES (3, 'z');
TRUNCATE emptied;
INSERT INTO emptied VALUES (3);
-- @state public.emptied differs
--   resync --prune
-- @equal
-- @sink-returns SELECT count(*) FROM information_schema.columns WHERE table_schema = '${sink}' AND table_name = 't'
--   4
-- @sink-returns SELECT count(*) FROM emptied
--   3
-- With no alter.column.type, a value that outgrows its column is set aside.
ALTER TABLE t ALTER code TYPE varchar(10);
UPDATE t SET code = 'too long' WHERE id = 1;
-- @state public.t differs
--   1 row is set aside
-- @stop
-- @pipeline sink: {include.schema.changes: null, exclude.schema.changes: [create.table, add.column]}
CREATE TABLE fresh (id int PRIMARY KEY);
INSERT INTO fresh VALUES (1);
ALTER TABLE t ADD c int DEFAULT 5;
-- @start
-- @state public.fresh stopped
--   excludes create.table
-- @state public.t differs
--   no column fit for c
-- Tables and columns made by hand are filled.
-- @sink CREATE TABLE fresh (id int NOT NULL) PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1")
-- @sink ALTER TABLE t ADD COLUMN c int
-- @run 0 resync public.emptied --prune
-- @state public.emptied live
-- @state public.fresh live
-- @state public.t live
