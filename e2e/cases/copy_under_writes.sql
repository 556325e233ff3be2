-- Rows change while several workers copy them.
-- @pipeline pipeline: {parallelism: 4}
CREATE TABLE t (id int PRIMARY KEY, n int, note text);
INSERT INTO t SELECT g, 0, md5(g::text) FROM generate_series(1, 40000) g;
-- @start
-- @source-returns SELECT active FROM pg_replication_slots WHERE slot_name = '${slot}'
--   t
UPDATE t SET n = 1 WHERE id % 10 = 0;
DELETE FROM t WHERE id % 10 = 1;
UPDATE t SET id = -id WHERE id % 10 = 2;
INSERT INTO t SELECT g, 2, 'late' FROM generate_series(40001, 42000) g;
UPDATE t SET n = n + 1 WHERE id % 5 = 0;
