-- Mode committed-offset brings the slot's backlog, and not the rows from before the slot.
-- @pipeline source: {scan.startup.mode: committed-offset}
CREATE TABLE t (id int PRIMARY KEY, note text);
INSERT INTO t VALUES (1, 'before the slot');
-- @prepare
SELECT pg_create_logical_replication_slot('${slot}', 'pgoutput');
INSERT INTO t VALUES (2, 'backlog');
-- @start
-- @state public.t differs
--   scan.startup.mode left its existing rows out
INSERT INTO t VALUES (3, 'running');
-- @acknowledged
-- @sink-returns SELECT id FROM t ORDER BY id
--   2
--   3
-- @run 0 resync t
-- @state public.t live
