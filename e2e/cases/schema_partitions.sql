-- Partitions come and go under a publication that names each change by the root, and under one that does not.
-- @requires 13
-- @each true false
ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO ${user};
CREATE TABLE t (id int PRIMARY KEY, note text, n int) PARTITION BY RANGE (id);
CREATE TABLE t_0 PARTITION OF t FOR VALUES FROM (0) TO (10);
CREATE TABLE t_1 PARTITION OF t FOR VALUES FROM (10) TO (20);
CREATE TABLE t_2 PARTITION OF t FOR VALUES FROM (20) TO (30);
CREATE TABLE t_3 PARTITION OF t FOR VALUES FROM (30) TO (40);
INSERT INTO t SELECT g, 'old', g FROM generate_series(0, 39) g;
CREATE SCHEMA staging;
GRANT USAGE ON SCHEMA staging TO ${user};
CREATE TABLE staging.filled (n int, id int PRIMARY KEY, note text);
INSERT INTO staging.filled SELECT g, g, 'attached' FROM generate_series(40, 49) g;
CREATE PUBLICATION flink_pub FOR TABLE t WITH (publish_via_partition_root = ${each});
-- @start
-- @equal
ALTER TABLE t ATTACH PARTITION staging.filled FOR VALUES FROM (40) TO (50);
CREATE TABLE t_5 PARTITION OF t FOR VALUES FROM (50) TO (60);
INSERT INTO t VALUES (50, 'new', 0);
UPDATE t SET id = 51 WHERE id = 41;
TRUNCATE t_1;
INSERT INTO t VALUES (10, 'after', 0);
-- @equal
ALTER TABLE t ADD c int DEFAULT 5;
ALTER TABLE t RENAME note TO remark;
UPDATE t SET c = 6 WHERE id IN (1, 42);
-- @equal
-- A partition that is away for a moment is copied again.
BEGIN;
ALTER TABLE t DETACH PARTITION t_2;
DELETE FROM t_2 WHERE id < 25;
ALTER TABLE t ATTACH PARTITION t_2 FOR VALUES FROM (20) TO (30);
UPDATE t SET n = 0 WHERE id = 25;
COMMIT;
-- @equal
-- The rows of one that leaves are history.
DROP TABLE t_0;
ALTER TABLE t DETACH PARTITION staging.filled;
-- Before 15, PostgreSQL would send this delete as one of the root's.
DELETE FROM staging.filled WHERE NOT ${each} OR current_setting('server_version_num')::int >= 150000;
DELETE FROM t WHERE id = 30;
-- @state public.t differs
--   public.t_0
--   staging.filled
-- @sink-returns SELECT count(*) FROM t WHERE id < 10 OR id >= 30 AND id < 50
--   28
-- @run 0 resync public.t --prune
-- @state public.t live
-- @equal
DO $$ BEGIN EXECUTE format('ALTER PUBLICATION flink_pub SET (publish_via_partition_root = %s)', (NOT ${each})::text); END $$;
UPDATE t SET n = -1 WHERE id = 31;
-- @equal
TRUNCATE t;
INSERT INTO t VALUES (11, 'alone', 0);
