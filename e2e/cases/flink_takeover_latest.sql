-- A job that Flink began at latest-offset is taken over with its backlog, and without the rows that it never had.
-- @pipeline source: {scan.startup.mode: latest-offset}
CREATE TABLE t (id int PRIMARY KEY, note text);
INSERT INTO t VALUES (1, 'before the job'), (2, 'loaded');
-- @sink
--   CREATE TABLE t (id INT NOT NULL, note VARCHAR(1048576) NULL) PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1");
--   INSERT INTO t VALUES (2, 'loaded');
-- @prepare
SELECT pg_create_logical_replication_slot('${slot}', 'pgoutput');
INSERT INTO t VALUES (3, 'backlog');
-- @start
-- @state public.t differs
--   scan.startup.mode
-- @compare t
--   SELECT * FROM t WHERE id > 1
