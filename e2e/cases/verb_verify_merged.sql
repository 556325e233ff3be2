-- verify covers a sink table with several sources, filtered rows and keys that two sources share.
CREATE TABLE part_a (id uuid, at timestamp, n int, PRIMARY KEY (id, at));
CREATE TABLE part_b (LIKE part_a INCLUDING ALL);
INSERT INTO part_a SELECT md5(i::text)::uuid, '2024-01-01 10:00:00.5', i FROM generate_series(1, 5) i;
INSERT INTO part_b SELECT md5(i::text)::uuid, '9999-01-01', i FROM generate_series(1, 5) i;
-- @pipeline
--   route: [{source-table: public.part_\.*, sink-table: "${sink}.parts"}]
--   transform: [{source-table: public.part_\.*, filter: n > 1}]
-- @start
-- @logs streaming
-- @run 0 wait
-- @run 0 verify
INSERT INTO part_b SELECT * FROM part_a WHERE n = 2;
-- @run 0 wait
-- @sink
--   INSERT INTO parts VALUES ('no uuid', '2024-01-01 00:00:00', 1);
--   INSERT INTO parts VALUES ('c4ca4238-a0b9-2382-0dcc-509a6f75849b', '2024-01-01 10:00:00.5', 1);
-- @run 1 verify --json
--   "missing":{"count":0},"extra":{"count":2
--   "different":{"count":0},"shared":{"count":1,"keys":["id=\"c81e728d-9d4c-2f63-6f06-7f89cc14862c\", at=2024-01-01 10:00:00.5
-- @no-final-check
