-- Rows from before an excluded TRUNCATE outlast a lost slot.
-- @pipeline source: {debezium.skipped.operations: t}
CREATE TABLE t (id int PRIMARY KEY);
INSERT INTO t VALUES (1), (2);
-- @start
-- @equal
-- @stop
SELECT pg_drop_replication_slot('${slot}');
TRUNCATE t;
INSERT INTO t VALUES (3);
-- @start
-- @logs caught up
-- @state public.t differs
-- @sink-returns SELECT count(*) FROM t
--   3
-- @no-final-check
