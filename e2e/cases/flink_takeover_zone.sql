-- The zone of a filled table's instants cannot be guessed, so the table waits until the file states it.
CREATE TABLE t (id int PRIMARY KEY, at timestamptz);
INSERT INTO t VALUES (1, '2024-02-29 00:00:00+00'), (2, '2024-02-29 01:00:00+00'), (3, '2024-02-29 02:00:00+00');
-- @sink
--   CREATE TABLE t (id INT NOT NULL, at DATETIME NULL) PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1");
--   INSERT INTO t VALUES (1, '2024-02-29 08:00:00'), (2, '2024-02-29 09:00:00'), (3, '2024-02-29 10:00:00');
-- @prepare
SELECT pg_create_logical_replication_slot('${slot}', 'pgoutput');
DELETE FROM t WHERE id = 3;
-- @pipeline pipeline: {local-time-zone: systemDefault}
-- @start
-- @state public.t stopped
--   pipeline.local-time-zone
-- @stop
-- @sink-returns SELECT at FROM t WHERE id = 1
--   2024-02-29 08:00:00
-- @zone Asia/Shanghai
-- @start
-- @state public.t live
-- @equal
-- @loaded t 1
