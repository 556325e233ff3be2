-- Mode initial copies into an empty table even where the slot exists, as after a Flink job that never loaded a row.
-- @pipeline source: {scan.startup.mode: INITIAL}
CREATE TABLE made (id int PRIMARY KEY, note text);
CREATE TABLE absent (id int PRIMARY KEY, note text);
INSERT INTO made VALUES (1, 'before the slot'), (2, 'deleted in the backlog');
INSERT INTO absent VALUES (1, 'before the slot');
-- @sink CREATE TABLE made (id INT NOT NULL, note VARCHAR(1048576) NULL) PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1");
-- @prepare
SELECT pg_create_logical_replication_slot('${slot}', 'pgoutput');
INSERT INTO made VALUES (3, 'backlog');
DELETE FROM made WHERE id = 2;
-- @start
