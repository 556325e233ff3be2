-- A take-over mends what Flink left wrong: an unfinished snapshot and lost fractions. Rows that a TRUNCATE left
-- behind are named, and go only when asked.
CREATE TABLE unfinished (id int PRIMARY KEY, at timestamp);
CREATE TABLE truncated (id int PRIMARY KEY);
CREATE TABLE crowded (at timestamp PRIMARY KEY);
INSERT INTO unfinished VALUES (1, '2024-02-29 01:02:03'), (2, '2024-02-29 01:02:03.5'), (3, NULL), (4, NULL);
INSERT INTO truncated VALUES (3);
INSERT INTO crowded VALUES ('2024-02-29 01:02:03.1'), ('2024-02-29 01:02:03.2');
-- @sink
--   CREATE TABLE unfinished (id INT NOT NULL, at DATETIME NULL) PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1");
--   CREATE TABLE truncated (id INT NOT NULL) PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1");
--   CREATE TABLE crowded (at DATETIME NOT NULL) PRIMARY KEY (at) DISTRIBUTED BY HASH (at) PROPERTIES ("replication_num" = "1");
--   INSERT INTO unfinished VALUES (1, '2024-02-29 01:02:03'), (2, '2024-02-29 01:02:03');
--   INSERT INTO truncated VALUES (1), (2), (3);
--   INSERT INTO crowded VALUES ('2024-02-29 01:02:03');
-- @prepare
SELECT pg_create_logical_replication_slot('${slot}', 'pgoutput');
-- @start
-- @state public.truncated differs
--   2 extra rows
--   resync --prune
-- @state public.crowded differs
--   1 key is shared by several source rows
-- @equal
-- @loaded unfinished 3
-- @sink-returns SELECT count(*) FROM truncated
--   3
-- @run 0 resync truncated --prune
-- @state public.truncated live
