-- Skipped operations never reach the sink, and status says so. A change of key is a delete and an insert.
-- @pipeline source: {debezium.skipped.operations: 'd,t'}
CREATE TABLE t (id int PRIMARY KEY, n int);
INSERT INTO t VALUES (1, 0), (2, 0), (3, 0);
-- @start
-- @state public.t differs
--   debezium.skipped.operations
DELETE FROM t WHERE id = 1;
UPDATE t SET id = 20 WHERE id = 2;
UPDATE t SET n = 1 WHERE id = 3;
TRUNCATE t;
INSERT INTO t VALUES (4, 0), (5, 0);
-- @acknowledged
-- @sink-returns SELECT * FROM t ORDER BY id
--   1 | 0
--   2 | 0
--   3 | 1
--   4 | 0
--   5 | 0
--   20 | 0
-- While a table is copied or compared, as it is after this TRUNCATE, updates are loaded all the same.
-- @state public.t differs
--   before a TRUNCATE
-- @stop
-- @pipeline source: {debezium.skipped.operations: u}
-- @start
UPDATE t SET n = 9;
UPDATE t SET id = 50 WHERE id = 5;
-- @acknowledged
-- @sink-returns SELECT * FROM t WHERE id > 3 ORDER BY id
--   4 | 0
--   20 | 0
--   50 | 9
-- @stop
-- @pipeline source: {debezium.skipped.operations: c}
-- @start
INSERT INTO t VALUES (6, 0);
UPDATE t SET id = 51 WHERE id = 50;
UPDATE t SET n = 7 WHERE id = 4;
-- @acknowledged
-- @sink-returns SELECT * FROM t WHERE id > 3 ORDER BY id
--   4 | 7
--   20 | 0
-- @no-final-check
