-- `tables` matches part by part and ignores case; a route matches the dotted name and heeds case.
-- With table-id.include-database, routes and transforms need the database's name.
-- @pipeline
--   source:
--     tables: ${db}.public.order_[0-9]+, ${db}.public.(a|b)
--     tables.exclude: public.order_9\.*
--     table-id.include-database: true
--   route:
--     - {source-table: '${db}.public.ORDER_(\d)', sink-table: '${sink}.upper_$1'}
--     - {source-table: '${db}.public.order_\d, ${db}.public.[ab]', sink-table: '${sink}.<>', replace-symbol: <>}
--   transform:
--     - {source-table: '${db}.PUBLIC.A', projection: '\*, __namespace_name__ AS db'}
CREATE TABLE order_1 (id int PRIMARY KEY);
CREATE TABLE "ORDER_2" (id int PRIMARY KEY);
CREATE TABLE order_1_old (id int PRIMARY KEY);
CREATE TABLE order_90 (id int PRIMARY KEY);
CREATE TABLE a (id int PRIMARY KEY);
CREATE TABLE ab (id int PRIMARY KEY);
INSERT INTO "ORDER_2" VALUES (2);
INSERT INTO a VALUES (3);
-- @ignore ORDER_2
-- @ignore order_1_old
-- @ignore order_90
-- @ignore ab
-- @compare upper_2
--   SELECT * FROM "ORDER_2"
-- @compare a
--   SELECT *, current_database()::text AS db FROM a
-- @start
-- @equal
INSERT INTO order_1 VALUES (1);
INSERT INTO order_90 VALUES (90);
INSERT INTO a VALUES (4);
-- @acknowledged
-- @sink-returns SELECT table_name FROM information_schema.tables WHERE table_schema = '${sink}' AND table_name <> '_walrock_state' ORDER BY table_name
--   a
--   order_1
--   upper_2
