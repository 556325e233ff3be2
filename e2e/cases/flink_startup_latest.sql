-- Mode latest-offset leaves out both the existing rows and the slot's backlog, and status says so. The mode applies
-- only to the first start.
-- @pipeline source: {scan.startup.mode: latest-offset}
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
-- @stop
INSERT INTO t VALUES (4, 'stopped');
-- @start
-- @acknowledged
-- @sink-returns SELECT id FROM t ORDER BY id
--   3
--   4
-- @run 0 resync t
-- @state public.t live
