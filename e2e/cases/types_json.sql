-- JSON arrives as JSON, not as a string that holds it.
CREATE TABLE t (id int PRIMARY KEY, j json, b jsonb);
INSERT INTO t SELECT id, doc::json, doc::jsonb FROM (VALUES
    (1, E'{"b": [1, 2.5, null, true],\n\t"a": {"上海": "\\u00e9 \\" \\\\ \\n"}}'),
    (2, '[]'), (3, '{}'), (4, '"text"'), (5, '"{\"a\": 1}"'), (6, '9223372036854775807'), (7, '-0.125'), (8, 'false'), (9, NULL)
) AS docs (id, doc);
-- @start
-- @equal
-- @sink-returns SELECT column_name, data_type FROM information_schema.columns WHERE table_schema = '${sink}' AND table_name = 't' ORDER BY ordinal_position
--   id | int
--   j | json
--   b | json
-- The same values by the stream, as updates and under new keys.
UPDATE t SET id = id + 100;
