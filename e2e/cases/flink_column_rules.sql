-- Masks, hashes, truncation and exclusion hold in the copy, the stream and a read-back, and before any transform.
-- @pipeline
--   source:
--     debezium.column.mask.with.3.chars: public.t.card
--     debezium.column.mask.hash.v2.MD5.with.salt.pepper: public\..*\.EMAIL
--     debezium.column.truncate.to.2.chars: public.t.large
--     debezium.column.exclude.list: public.t.secret
--   transform:
--     - {source-table: public.t, projection: '\*, UPPER(card) AS again'}
CREATE TABLE t (id int PRIMARY KEY, card text, email text, secret text, large text);
ALTER TABLE t ALTER large SET STORAGE EXTERNAL;
INSERT INTO t VALUES (1, '4111', 'a@example.com', 's', repeat('上海市', 2000)), (2, NULL, NULL, NULL, NULL);
-- @compare t
--   SELECT id, '***' AS card, md5('pepper' || email) AS email, left(large, 2) AS large, '***' AS again FROM t
-- @start
-- @equal
UPDATE t SET email = 'b@example.com';
INSERT INTO t VALUES (3, '5500', '', 's', 'x');
-- @equal
-- @sink-returns SELECT column_name FROM information_schema.columns WHERE table_schema = '${sink}' AND table_name = 't' ORDER BY ordinal_position
--   id
--   card
--   email
--   large
--   again
