-- One-dimensional arrays become arrays of their element's type.
CREATE TABLE t (id int PRIMARY KEY, i int[], b bool[], f float8[], n numeric(6, 2)[], s text[], d date[], ts timestamp[], u uuid[], raw bytea[], j jsonb[]);
INSERT INTO t VALUES
    (1, '{1,NULL,-3}', '{t,f}', '{0.1,1e100}', '{1.5,-9999.99}', ARRAY['a,b', '"q"', E'\\ \n', '', 'NULL', NULL, '{上海}'],
        '{2024-02-29}', '{"2024-02-29 01:02:03.000004"}', '{a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11}', ARRAY['\x00ff'::bytea], ARRAY['{"a": [1]}'::jsonb]),
    (2, '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}', '{}'),
    (3, '{NULL}', '{NULL}', '{NULL}', '{NULL}', '{NULL}', '{NULL}', '{NULL}', '{NULL}', '{NULL}', '{NULL}');
INSERT INTO t (id) VALUES (4);
-- @start
-- @equal
-- @sink-returns SELECT column_name, column_type FROM information_schema.columns WHERE table_schema = '${sink}' AND table_name = 't' AND column_name IN ('i', 'b', 'n') ORDER BY ordinal_position
--   i | array<int(11)>
--   b | array<boolean>
--   n | array<DECIMAL64(6,2)>
-- The same values by the stream, as updates and under new keys.
UPDATE t SET id = id + 100;
