-- Routes name the sink tables, also for another schema.
-- @pipeline
--   source:
--     tables: ${db}.public.t, ${db}.sales.\.*
--   route:
--     - {source-table: public.t, sink-table: "${sink}.renamed"}
--     - {source-table: 'sales.\.*', sink-table: "${sink}.sales_<>", replace-symbol: <>}
CREATE SCHEMA sales;
CREATE TABLE t (id int PRIMARY KEY);
CREATE TABLE sales.t (id int PRIMARY KEY, note text);
INSERT INTO t VALUES (1);
INSERT INTO sales.t VALUES (2, 'two');
GRANT USAGE ON SCHEMA sales TO ${user};
GRANT SELECT ON sales.t TO ${user};
CREATE PUBLICATION flink_pub FOR TABLE t, sales.t;
-- @ignore t
-- @compare renamed
--   SELECT * FROM public.t
-- @compare sales_t
--   SELECT * FROM sales.t
-- @start
-- @equal
INSERT INTO t VALUES (3);
UPDATE sales.t SET note = 'changed';
