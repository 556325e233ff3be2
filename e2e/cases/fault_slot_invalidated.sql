-- PostgreSQL invalidates the slot under a process that has fallen behind, which then mends the gap itself.
-- @requires 13
-- @server
--   max_slot_wal_keep_size = 16MB
CREATE TABLE t (id int PRIMARY KEY, n int);
INSERT INTO t VALUES (1, 0), (2, 0);
-- @start
-- @equal
-- @freeze
-- @source-returns SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE active
UPDATE t SET n = 1;
SELECT pg_switch_wal();
DELETE FROM t WHERE id = 1;
SELECT pg_switch_wal();
INSERT INTO t VALUES (3, 0);
SELECT pg_switch_wal();
CHECKPOINT;
-- @source-returns SELECT wal_status FROM pg_replication_slots
--   lost
-- @thaw
-- @logs every table is copied again
