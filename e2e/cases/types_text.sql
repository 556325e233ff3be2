-- Text arrives byte for byte, with room for four bytes a character, and bytea as base64.
CREATE TABLE t (id int PRIMARY KEY, short varchar(3), padded char(4), long text, raw bytea);
INSERT INTO t VALUES
    (1, '🎉🎉🎉', '上海', E'tab\t line\n return\r back\\ "quote" \b\f\x01\x1f\x7f \u2028', '\x00ff5c0a'),
    (2, '', '', '', ''),
    (3, '\N', ' a', 'null', convert_to(repeat('base64 has no line breaks', 10), 'UTF8')),
    (4, 'a  ', NULL, repeat('é', 100000), NULL),
    (5, NULL, '\.', NULL, '\x00');
-- @start
-- @equal
-- @sink-returns SELECT column_name, column_type FROM information_schema.columns WHERE table_schema = '${sink}' AND table_name = 't' AND column_name <> 'raw' ORDER BY ordinal_position
--   id | int(11)
--   short | varchar(12)
--   padded | varchar(16)
--   long | varchar(1048576)
-- @sink-returns SELECT raw FROM t WHERE id = 1
--   AP9cCg==
-- The same values by the stream, as updates and under new keys.
UPDATE t SET id = id + 100;
