-- Tables that Flink filled through routes and transforms are taken over as they are: soft-deleted rows, the stamps
-- of earlier changes, a default that is PostgreSQL's expression text, and a column that the source has lost.
-- @pipeline
--   source: {metadata.list: op_ts}
--   route:
--     - {source-table: public.soft, sink-table: '${sink}.soft'}
--     - {source-table: 'public.part_\d', sink-table: '${sink}.merged'}
--   transform:
--     - {source-table: public.soft, projection: '\*, __data_event_type__ AS op, op_ts, NOW() AS seen', converter-after-transform: SOFT_DELETE}
--   pipeline: {local-time-zone: UTC}
CREATE TABLE soft (id int PRIMARY KEY, n int NOT NULL);
CREATE TABLE part_1 (id int PRIMARY KEY, status varchar(20) DEFAULT 'new', code char(3));
CREATE TABLE part_2 (LIKE part_1 INCLUDING ALL);
INSERT INTO soft VALUES (2, 2), (3, 3);
INSERT INTO part_1 VALUES (1, 'new', 'a');
INSERT INTO part_2 VALUES (2, NULL, 'abc');
-- @sink
--   CREATE TABLE soft (id INT NOT NULL, n INT NOT NULL, op VARCHAR(1048576) NOT NULL, op_ts BIGINT NOT NULL, seen DATETIME NULL)
--     PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1");
--   CREATE TABLE merged (id INT NOT NULL, status VARCHAR(60) NULL DEFAULT "'new'::character varying", code CHAR(9) NULL, dropped INT NULL)
--     PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1");
--   INSERT INTO soft VALUES (1, 1, '-D', 1000, '2024-01-01'), (2, 2, '+U', 2000, '2024-01-01'), (3, 3, '+I', 3000, '2024-01-01');
--   INSERT INTO merged VALUES (1, 'new', 'a  ', 7), (2, NULL, 'abc', 7);
-- @prepare
SELECT pg_create_logical_replication_slot('${slot}', 'pgoutput');
DELETE FROM soft WHERE id = 3;
INSERT INTO part_2 VALUES (3, NULL, NULL);
-- @ignore part_1
-- @ignore part_2
-- @compare merged
--   SELECT * FROM part_1 UNION ALL SELECT * FROM part_2
-- @compare soft
--   SELECT * FROM (VALUES (1, 1, '-D'), (2, 2, '+U'), (3, 3, '-D')) v (id, n, op)
-- @start
-- @equal
-- @loaded soft 1
-- @loaded merged 1
-- @sink-returns SELECT op_ts FROM soft WHERE id < 3 ORDER BY id
--   1000
--   2000
