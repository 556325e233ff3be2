-- After kill -9, starting again is the whole recovery. Recent changes may be replayed, but nothing is copied again.
CREATE TABLE t (id int PRIMARY KEY, n int);
INSERT INTO t SELECT g, 0 FROM generate_series(1, 1000) g;
-- @start
-- @equal
-- @mark t
UPDATE t SET n = 1 WHERE id <= 10;
-- @equal
UPDATE t SET n = 2 WHERE id <= 10;
-- @kill
DELETE FROM t WHERE id = 1;
-- @start
-- @equal
-- @loaded t 100
