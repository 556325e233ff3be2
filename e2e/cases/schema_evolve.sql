-- Under evolve a dropped column goes, and under try_evolve too.
-- @pipeline pipeline: {schema.change.behavior: evolve}
CREATE TABLE t (id int PRIMARY KEY, a text, b text, c int, d int);
INSERT INTO t SELECT g, 'a', 'b', g, g FROM generate_series(1, 20) g;
-- @start
-- @equal
ALTER TABLE t DROP a, DROP b, ADD b int DEFAULT 1, ALTER c TYPE date USING date '2020-01-01' + c;
UPDATE t SET d = 0 WHERE id = 1;
-- @equal
-- @sink-returns SELECT column_name FROM information_schema.columns WHERE table_schema = '${sink}' AND table_name = 't' ORDER BY column_name
--   b
--   c
--   d
--   id
-- @stop
-- @pipeline pipeline: {schema.change.behavior: try_evolve}
ALTER TABLE t DROP b;
-- @start
-- @sink-returns SELECT count(*) FROM information_schema.columns WHERE table_schema = '${sink}' AND table_name = 't'
--   3
-- @stop
-- @pipeline sink: {exclude.schema.changes: [drop.column]}
ALTER TABLE t DROP c;
UPDATE t SET d = 0 WHERE id = 2;
-- @start
-- @equal
-- @sink-returns SELECT c FROM t WHERE id = 3
--   2020-01-04
