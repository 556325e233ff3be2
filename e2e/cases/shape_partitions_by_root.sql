-- Under the root's name, the stream flags old rows by the root's replica identity, and fills them by the partition's.
-- @requires 13
CREATE TABLE t (id int PRIMARY KEY, n int, body text) PARTITION BY RANGE (id);
ALTER TABLE t REPLICA IDENTITY FULL;
CREATE TABLE t_plain PARTITION OF t FOR VALUES FROM (0) TO (10);
CREATE TABLE t_full (body text, n int, id int PRIMARY KEY);
ALTER TABLE t_full REPLICA IDENTITY FULL;
ALTER TABLE t ATTACH PARTITION t_full FOR VALUES FROM (10) TO (20);
INSERT INTO t SELECT id, 0, string_agg(md5(id || ' ' || g), '') FROM unnest('{1,2,3,11,12,13}'::int[]) id, generate_series(1, 200) g GROUP BY id;
CREATE PUBLICATION flink_pub FOR TABLE t WITH (publish_via_partition_root = true);
-- @start
-- @equal
UPDATE t SET id = id + 4 WHERE id IN (1, 11);
UPDATE t SET n = 1 WHERE id IN (2, 12);
UPDATE t SET id = 19 WHERE id = 3;
DELETE FROM t WHERE id = 13;
-- @equal
ALTER TABLE t ALTER n TYPE bigint USING n + id, ADD chance float8 DEFAULT random();
UPDATE t SET id = id + 1 WHERE id IN (5, 15);
