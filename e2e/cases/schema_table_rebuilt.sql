-- A table is replaced by another of its name with other columns, another key, or partitions.
-- @requires 11
ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO ${user};
CREATE PUBLICATION flink_pub FOR ALL TABLES;
CREATE TABLE fewer (id int PRIMARY KEY, n int, note text);
INSERT INTO fewer SELECT g, g, 'old' FROM generate_series(1, 20) g;
DO $$ DECLARE name text; BEGIN
    FOREACH name IN ARRAY '{rekeyed, partitioned, adopted}'::text[] LOOP
        EXECUTE format('CREATE TABLE %I (LIKE fewer INCLUDING ALL); INSERT INTO %1$I TABLE fewer', name);
    END LOOP;
END $$;
-- @start
-- @equal
BEGIN;
UPDATE fewer SET n = 0;
DROP TABLE fewer, rekeyed, partitioned;
CREATE TABLE fewer (n date, id int PRIMARY KEY);
INSERT INTO fewer VALUES ('2020-01-01', 1);
CREATE TABLE rekeyed (code text PRIMARY KEY, n int);
INSERT INTO rekeyed VALUES ('a', 1);
CREATE TABLE partitioned (id int PRIMARY KEY, n int, note text) PARTITION BY RANGE (id);
CREATE TABLE partitioned_all PARTITION OF partitioned DEFAULT;
INSERT INTO partitioned VALUES (1, 1, 'new');
-- The usual way to partition a table that is full.
ALTER TABLE adopted RENAME TO adopted_old;
CREATE TABLE adopted (id int PRIMARY KEY, n int, note text) PARTITION BY RANGE (id);
ALTER TABLE adopted ATTACH PARTITION adopted_old FOR VALUES FROM (0) TO (100);
CREATE TABLE adopted_new PARTITION OF adopted DEFAULT;
UPDATE adopted SET id = 100 WHERE id = 1;
COMMIT;
