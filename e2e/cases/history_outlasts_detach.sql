-- Under this publication PostgreSQL goes on streaming a detached partition. Only the deletes from before are followed.
-- @requires 11
-- In a shared server, the DDL of others would make it send Relations again.
-- @server
--   autovacuum = off
-- @pipeline source: {tables: "${db}.public.t"}
CREATE TABLE t (id int PRIMARY KEY, n int) PARTITION BY RANGE (id);
CREATE TABLE t_0 PARTITION OF t FOR VALUES FROM (0) TO (10);
CREATE TABLE t_1 PARTITION OF t FOR VALUES FROM (10) TO (20);
CREATE TABLE t_2 PARTITION OF t FOR VALUES FROM (20) TO (30);
CREATE TABLE t_3 PARTITION OF t FOR VALUES FROM (30) TO (40);
CREATE TABLE t_4 PARTITION OF t FOR VALUES FROM (40) TO (50);
CREATE TABLE t_5 PARTITION OF t FOR VALUES FROM (50) TO (60);
CREATE TABLE t_6 PARTITION OF t FOR VALUES FROM (60) TO (70);
INSERT INTO t SELECT g, 0 FROM generate_series(0, 69) g;
CREATE PUBLICATION flink_pub FOR ALL TABLES;
-- @start
-- @state public.t live
-- @no-final-check
ALTER TABLE t DETACH PARTITION t_0;
DELETE FROM t_0;
-- @acknowledged
-- @sink-returns SELECT count(*) FROM t
--   70
-- With no DDL since the last change, a delete is known to be from before the partition went.
UPDATE t SET n = 1 WHERE id = 10;
-- @acknowledged
-- @freeze
DELETE FROM t WHERE id = 10;
-- A walsender that lags would hear of the DROP first, and send a Relation before the delete.
-- @sent
DROP TABLE t_1;
UPDATE t SET n = 0 WHERE id = 50;
-- @thaw
-- @acknowledged
-- @sink-returns SELECT count(*) FROM t WHERE id BETWEEN 10 AND 19
--   9
-- @stop
UPDATE t SET n = 0 WHERE id = 20;
DELETE FROM t WHERE id = 20;
ALTER TABLE t DETACH PARTITION t_2;
DELETE FROM t_2 WHERE id = 21;
TRUNCATE t_2;
UPDATE t SET n = 1 WHERE id = 30;
ALTER TABLE t DETACH PARTITION t_3;
DELETE FROM t_3;
DROP TABLE t_3;
DO $$ BEGIN ALTER TABLE t DETACH PARTITION t_6; DELETE FROM t_6; EXCEPTION WHEN lock_not_available THEN END $$;
-- @start
-- @acknowledged
-- @sink-returns SELECT count(*), min(id), sum(n) FROM t WHERE id BETWEEN 20 AND 39
--   19 | 21 | 1
-- @state public.t differs
-- The stream shows nothing of a rename above a partition.
DELETE FROM t WHERE id = 40;
-- @acknowledged
BEGIN;
ALTER TABLE t RENAME TO archive;
DELETE FROM archive WHERE id < 50;
REVOKE SELECT ON archive FROM ${user};
COMMIT;
-- @acknowledged
-- @sink-returns SELECT count(*), min(id) FROM t WHERE id >= 40
--   29 | 41
