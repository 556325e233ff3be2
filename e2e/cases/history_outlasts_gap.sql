-- Rows from before an excluded TRUNCATE outlast a lost slot.
-- @pipeline source: {debezium.skipped.operations: t}
CREATE TABLE t (id int PRIMARY KEY);
INSERT INTO t VALUES (1), (2);
-- @start
-- @equal
-- @stop
-- @source-returns SELECT active FROM pg_replication_slots WHERE slot_name = '${slot}'
--   f
SELECT pg_drop_replication_slot('${slot}');
TRUNCATE t;
INSERT INTO t VALUES (3);
-- @start
-- @logs caught up
-- @sink-returns SELECT count(*) FROM t
--   3
-- @no-final-check
