-- Tables that share a sink table are migrated one at a time.
-- @pipeline route: [{source-table: 'public.shard_\.*', sink-table: "${sink}.t"}]
CREATE TABLE shard_a (id int PRIMARY KEY, n int, note text);
CREATE TABLE shard_b (LIKE shard_a INCLUDING ALL);
INSERT INTO shard_a SELECT g, g, 'a' FROM generate_series(1, 5) g;
INSERT INTO shard_b SELECT g, g, 'b' FROM generate_series(11, 15) g;
-- @ignore shard_a
-- @ignore shard_b
-- @compare t
--   TABLE shard_a UNION ALL TABLE shard_b
-- @start
-- @equal
BEGIN;
ALTER TABLE shard_a ADD c int DEFAULT 5, ALTER n TYPE bigint;
ALTER TABLE shard_a RENAME note TO remark;
UPDATE shard_a SET n = 10000000000 WHERE id = 1;
COMMIT;
-- @compare t
--   SELECT id, n, remark, c FROM shard_a UNION ALL SELECT id, n, NULL, NULL FROM shard_b
-- @equal
BEGIN;
ALTER TABLE shard_b ADD c int DEFAULT 6;
ALTER TABLE shard_b RENAME note TO remark;
UPDATE shard_b SET n = 0 WHERE id = 11;
COMMIT;
-- @compare t
--   SELECT id, n, remark, c FROM shard_a UNION ALL SELECT id, n, remark, c FROM shard_b
-- @equal
TRUNCATE shard_a;
INSERT INTO shard_a VALUES (1, 1, 'after');
-- @equal
-- The new column of one source does not show the values of its dropped namesake.
ALTER TABLE shard_b DROP remark, ADD remark text;
DELETE FROM shard_b WHERE id = 12;
