-- A soft-deleted row keeps its values, whether or not the stream sends the old row.
-- @pipeline
--   transform:
--     - source-table: 'public.\.*'
--       projection: '\*, UPPER(name) AS loud, __data_event_type__ AS op'
--       filter: price > 0
--       converter-after-transform: SOFT_DELETE
CREATE TABLE keyed (id int PRIMARY KEY, name text, price numeric(6,2), ok boolean, at timestamp, doc jsonb, tags text[], ratio float8, large text);
ALTER TABLE keyed ALTER large SET STORAGE EXTERNAL;
CREATE TABLE whole (LIKE keyed INCLUDING ALL);
ALTER TABLE whole REPLICA IDENTITY FULL;
INSERT INTO keyed SELECT i, 'a "' || i, 1.5, true, '2024-02-29 01:02:03.456', '{"a": [1, null]}', '{x,NULL,"y,\"z"}', 'NaN', repeat('x', 5000) FROM generate_series(1, 5) i;
INSERT INTO whole SELECT * FROM keyed;
CREATE VIEW expected AS SELECT i AS id, name, upper(name) AS loud, 1.5 AS price, true AS ok, '2024-02-29 01:02:03.456'::timestamp AS at,
  '{"a": [1, null]}'::jsonb AS doc, '{x,NULL,"y,\"z"}'::text[] AS tags, 'NaN'::float8 AS ratio, repeat('x', 5000) AS large, op
  FROM (VALUES (1, 'a "1', '-D'), (2, 'a "2', '-U'), (3, 'last', '-D'), (4, 'moved', '+I'), (5, 'a "5', '-D'), (6, 'a "5', '+I')) v (i, name, op);
-- @start
-- @equal
DO $$ DECLARE t text; BEGIN FOREACH t IN ARRAY '{keyed,whole}'::text[] LOOP
  EXECUTE format('DELETE FROM %1$I WHERE id = 1; UPDATE %1$I SET price = 0 WHERE id = 2;
    UPDATE %1$I SET name = ''last'' WHERE id = 3; DELETE FROM %1$I WHERE id IN (3, 4);
    INSERT INTO %1$I SELECT 4, ''moved'', price, ok, at, doc, tags, ratio, large FROM %1$I WHERE id = 5;
    UPDATE %1$I SET id = 6 WHERE id = 5', t);
END LOOP; END $$;
-- @compare keyed
--   SELECT * FROM expected
-- @compare whole
--   SELECT * FROM expected
-- @equal
-- A copy keeps them too, and only a prune removes them.
-- @run 0 resync --all
-- @equal
-- @run 0 resync --all --prune
-- @compare keyed
--   SELECT * FROM keyed WHERE price > 0
-- @compare whole
--   SELECT * FROM whole WHERE price > 0
