-- Merged sources get widened types and all of their columns. Truncating or re-copying one leaves the others' rows alone.
-- @pipeline
--   route:
--     - {source-table: 'public.part_[0-9]+', sink-table: '${sink}.merged'}
CREATE TABLE part_1 (id int PRIMARY KEY, n smallint, price numeric(6,2), name varchar(5), at date, first_only text);
CREATE TABLE part_2 (id bigint PRIMARY KEY, name varchar(20), price numeric(8,4), n bigint, at timestamp, second_only boolean);
INSERT INTO part_1 SELECT i, i, 9999.99, 'short', '2024-02-29', 'one' FROM generate_series(1, 3) i;
INSERT INTO part_2 SELECT 5000000000 + i, repeat('海', 20), 0.0001, 6000000000, '2024-02-29 01:02:03.456', true FROM generate_series(1, 100) i;
-- @ignore part_1
-- @ignore part_2
-- @compare merged
--   SELECT id, n, price, name, at, first_only, NULL AS second_only FROM part_1
--   UNION ALL SELECT id, n, price, name, at, NULL, second_only FROM part_2
-- @start
-- @equal
-- @sink-returns SELECT column_name, data_type FROM information_schema.columns WHERE table_schema = '${sink}' AND table_name = 'merged' AND column_name IN ('id', 'n', 'price', 'at') ORDER BY ordinal_position
--   id | bigint
--   n | bigint
--   price | decimal
--   at | datetime
-- @mark merged
BEGIN;
TRUNCATE part_1;
INSERT INTO part_1 (id, n) VALUES (3, 30), (4, 40);
COMMIT;
-- @equal
ALTER TABLE part_1 ALTER n TYPE int USING n * 1000;
-- @equal
-- @loaded merged 20
DELETE FROM part_2 WHERE id % 2 = 0;
-- @run 0 resync part_1
