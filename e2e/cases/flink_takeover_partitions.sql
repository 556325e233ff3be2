-- Flink loads each partition into a table of its own unless a route merges them. A take-over must not leave
-- those tables to go stale unseen.
-- @requires 11
CREATE TABLE events (id int PRIMARY KEY, n int) PARTITION BY RANGE (id);
CREATE TABLE events_1 PARTITION OF events FOR VALUES FROM (0) TO (10);
CREATE TABLE events_2 PARTITION OF events FOR VALUES FROM (10) TO (20);
INSERT INTO events VALUES (1, 1), (11, 11);
-- @sink
--   CREATE TABLE events_1 (id INT NOT NULL, n INT NULL) PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1");
--   CREATE TABLE events_2 (id INT NOT NULL, n INT NULL) PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1");
--   INSERT INTO events_1 VALUES (1, 1);
--   INSERT INTO events_2 VALUES (11, 11);
-- @prepare
SELECT pg_create_logical_replication_slot('${slot}', 'pgoutput');
INSERT INTO events VALUES (2, 2), (12, 12);
-- @start
-- @state public.events stopped
--   ${sink}.events_1
--   walrock.partitions
-- @stop
-- @pipeline source: {walrock.partitions: separate}
-- @ignore events
-- @compare events_1
--   SELECT * FROM events_1
-- @compare events_2
--   SELECT * FROM events_2
-- @start
