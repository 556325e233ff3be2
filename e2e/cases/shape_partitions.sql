-- Partitions become one sink table on every version, whether the file names the root or the leaves.
-- @pipeline
--   source:
--     tables: ${db}.public.t, ${db}.public.events_[ab]
CREATE TABLE t (id int NOT NULL, region text NOT NULL, body text) PARTITION BY LIST (region);
CREATE TABLE t_east (body text, gone int, region text NOT NULL, id int NOT NULL, PRIMARY KEY (id, region));
ALTER TABLE t_east DROP gone;
ALTER TABLE t ATTACH PARTITION t_east FOR VALUES IN ('east');
CREATE TABLE t_west PARTITION OF t FOR VALUES IN ('west') PARTITION BY RANGE (id);
CREATE TABLE t_west_low PARTITION OF t_west (PRIMARY KEY (id, region)) FOR VALUES FROM (0) TO (10);
CREATE TABLE t_west_high PARTITION OF t_west (PRIMARY KEY (id, region)) FOR VALUES FROM (10) TO (100);
ALTER TABLE t_west_high REPLICA IDENTITY FULL;
INSERT INTO t SELECT g, region, (SELECT string_agg(md5(i || region || g), '') FROM generate_series(1, 200) i)
    FROM generate_series(8, 11) g, unnest('{east,west}'::text[]) region;
CREATE TABLE events (id int NOT NULL, n int) PARTITION BY RANGE (id);
CREATE TABLE events_a PARTITION OF events (PRIMARY KEY (id)) FOR VALUES FROM (0) TO (10);
CREATE TABLE events_b PARTITION OF events (PRIMARY KEY (id)) FOR VALUES FROM (10) TO (20);
CREATE TABLE events_c PARTITION OF events (PRIMARY KEY (id)) FOR VALUES FROM (20) TO (30);
INSERT INTO events SELECT g, g FROM generate_series(0, 29) g;
-- @compare events
--   SELECT * FROM events WHERE id < 20
-- @start
-- @equal
UPDATE t SET id = id - 5 WHERE id < 10;
UPDATE t SET id = id + 50 WHERE id = 11;
DELETE FROM t WHERE id = 10 AND region = 'west';
UPDATE events SET n = 0;
-- A key leaves one partition's rows, and comes back.
BEGIN;
DELETE FROM events WHERE id = 1;
INSERT INTO events VALUES (1, 100);
COMMIT;
