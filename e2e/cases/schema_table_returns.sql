-- A table that leaves the selection and returns has missed changes, which are made up for.
-- @pipeline source: {tables: '${db}.public.\.*, ${db}.sales.\.*'}
-- @pipeline route: [{source-table: '(public|sales).\.*', sink-table: "${sink}.<>", replace-symbol: <>}]
CREATE SCHEMA away;
CREATE SCHEMA sales;
CREATE TABLE t (id int PRIMARY KEY, n int);
CREATE TABLE sales.leads (LIKE t INCLUDING ALL);
INSERT INTO t VALUES (1, 1), (2, 2);
INSERT INTO sales.leads TABLE t;
GRANT USAGE ON SCHEMA sales TO ${user};
GRANT SELECT ON sales.leads TO ${user};
CREATE PUBLICATION flink_pub FOR TABLE t, sales.leads;
-- @compare leads
--   TABLE sales.leads
-- @start
-- @equal
ALTER TABLE t SET SCHEMA away;
ALTER SCHEMA sales RENAME TO former;
-- @state public.t stopped
-- @state sales.leads stopped
DELETE FROM away.t WHERE id = 1;
ALTER TABLE former.leads ADD c int DEFAULT 5;
DELETE FROM former.leads WHERE id = 2;
-- @acknowledged
ALTER TABLE away.t SET SCHEMA public;
ALTER SCHEMA former RENAME TO sales;
-- @state public.t live
-- @state sales.leads live
