-- The recipe that Flink needs for a schema change: stop, drop the slot, empty the table, start.
CREATE TABLE t (id int PRIMARY KEY, n int);
CREATE TABLE not_emptied (id int PRIMARY KEY, n int);
INSERT INTO t SELECT g, g FROM generate_series(1, 20) g;
INSERT INTO not_emptied TABLE t;
-- @start
-- @equal
-- @stop
ALTER TABLE t ADD c int DEFAULT 5;
DELETE FROM t WHERE id = 1;
DELETE FROM not_emptied WHERE id = 1;
SELECT pg_drop_replication_slot('${slot}');
-- @sink
--   TRUNCATE TABLE t;
--   ALTER TABLE t ADD COLUMN c int;
-- @start
-- @equal
UPDATE t SET c = 6 WHERE id = 2;
