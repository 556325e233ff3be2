-- Mode snapshot copies, ends by itself and leaves no slot to hold WAL. A second run brings the tables up to date.
-- @pipeline {source: {scan.startup.mode: snapshot}, pipeline: {execution.runtime-mode: BATCH}}
CREATE TABLE t (id int PRIMARY KEY, n int);
INSERT INTO t VALUES (1, 1), (2, 2);
-- @start
-- @exits 0
-- @sink-returns SELECT * FROM t ORDER BY id
--   1 | 1
--   2 | 2
-- @source-returns SELECT count(*) FROM pg_replication_slots WHERE slot_name = '${slot}'
--   0
DELETE FROM t WHERE id = 1;
UPDATE t SET n = 20;
INSERT INTO t VALUES (3, 3);
-- @start
-- @exits 0
-- @sink-returns SELECT * FROM t ORDER BY id
--   2 | 20
--   3 | 3
-- @no-final-check
