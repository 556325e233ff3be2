-- A copy that is killed is finished by the next run, along with what changed in between.
CREATE TABLE t (id int PRIMARY KEY, note text);
INSERT INTO t SELECT g, md5(g::text) FROM generate_series(1, 30000) g;
-- Slow loads keep the copy from being saved as done before the kill.
-- @link backend 500ms
-- @start
-- @sink-returns SELECT count(*) > 0 FROM t
--   1
-- @kill
-- @link backend heal
UPDATE t SET note = 'changed' WHERE id % 1000 = 0;
DELETE FROM t WHERE id % 1000 = 1;
-- @start
