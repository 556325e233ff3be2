-- After a clean stop, walrock goes on from its saved state and copies nothing again.
CREATE TABLE t (id int PRIMARY KEY, n int);
INSERT INTO t SELECT g, 0 FROM generate_series(1, 1000) g;
-- @start
-- @equal
UPDATE t SET n = 1 WHERE id <= 100;
-- @equal
-- @stop
-- @mark t
INSERT INTO t VALUES (1001, 0);
UPDATE t SET n = 2 WHERE id = 1;
DELETE FROM t WHERE id = 2;
-- @start
-- @equal
-- @loaded t 3
