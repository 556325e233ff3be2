-- Loads are retried until StarRocks is back.
CREATE TABLE t (id int PRIMARY KEY, n int);
INSERT INTO t VALUES (1, 0), (2, 0);
-- @start
-- @equal
-- @link sink down
UPDATE t SET n = 1;
SELECT pg_sleep(1);
DELETE FROM t WHERE id = 1;
-- @sink-returns SELECT id, n FROM t ORDER BY id
--   1 | 0
--   2 | 0
-- @link sink heal
