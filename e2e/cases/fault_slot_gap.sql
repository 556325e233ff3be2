-- A slot that is dropped, made again or moved on has missed changes, so the table is copied again unasked.
CREATE TABLE t (id int PRIMARY KEY, n int);
INSERT INTO t SELECT g, 0 FROM generate_series(1, 5) g;
-- @start
-- @equal
-- @stop
SELECT pg_drop_replication_slot('${slot}');
UPDATE t SET n = 1;
DELETE FROM t WHERE id = 1;
-- @state public.t stopped
--   changes have been missed
-- @start
-- @state public.t live
-- @equal
-- @stop
SELECT pg_drop_replication_slot('${slot}');
UPDATE t SET n = 2;
DELETE FROM t WHERE id = 2;
SELECT pg_create_logical_replication_slot('${slot}', 'pgoutput');
-- @start
-- @equal
-- @kill
-- @source-returns SELECT active FROM pg_replication_slots WHERE slot_name = '${slot}'
--   f
UPDATE t SET n = 3;
DELETE FROM t WHERE id = 3;
SELECT count(*) FROM pg_logical_slot_get_binary_changes('${slot}', NULL, NULL, 'proto_version', '1', 'publication_names', 'flink_pub');
-- @start
