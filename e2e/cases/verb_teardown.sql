-- teardown refuses a held slot, asks first, works without StarRocks, and leaves the data.
CREATE TABLE t (id int PRIMARY KEY);
INSERT INTO t VALUES (1);
-- @prepare
GRANT CREATE ON DATABASE ${db} TO ${user};
ALTER TABLE t OWNER TO ${user};
-- @pipeline source: {debezium.publication.name: own_pub}
-- @start
-- @equal
-- @run 1 teardown --yes
--   a process holds slot ${slot}
-- @stop
-- @run 2 teardown
--   This drops slot ${slot}
--   give --yes
-- Another pipeline's slot may read the same publication.
SELECT pg_create_logical_replication_slot('${slot}_neighbour', 'pgoutput');
-- @run 2 teardown
--   slot ${slot}_neighbour may still read
SELECT pg_drop_replication_slot('${slot}_neighbour');
-- @link sink down
-- @run 1 status
--   Slot ${slot}: no process is running
-- @run 0 teardown --yes
--   Dropped slot ${slot}
--   Dropped publication own_pub
--   run teardown again
-- @source-returns SELECT count(*) FROM pg_replication_slots WHERE slot_name = '${slot}'
--   0
-- @link sink heal
-- @pipeline source: {debezium.publication.name: flink_pub}
-- @run 0 teardown --yes
--   Dropped the pipeline's records in ${sink}._walrock_state
--   Left: publication flink_pub
-- @source-returns SELECT pubname FROM pg_publication
--   flink_pub
-- @sink-returns SELECT count(*) FROM _walrock_state
--   0
-- @sink-returns SELECT id FROM t
--   1
-- @run 0 teardown
--   nothing to remove
-- @start
