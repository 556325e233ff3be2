-- A projection picks, renames and casts columns, in the copy and in the stream.
-- @pipeline
--   transform:
--     - source-table: public.t
--       projection: id, name AS customer, CAST(qty AS BIGINT) AS qty, CAST(qty AS VARCHAR) AS qty_text, CAST(at AS TIMESTAMP(6)) AS at
-- @compare t
--   SELECT id, name AS customer, qty::bigint, qty::text AS qty_text, at FROM t
CREATE TABLE t (id int PRIMARY KEY, name text, qty int, private text, at timestamp DEFAULT now());
INSERT INTO t VALUES (1, 'alice', 7, 'x'), (2, NULL, NULL, 'y');
-- @start
-- @equal
-- @sink-returns SELECT column_name, data_type FROM information_schema.columns WHERE table_schema = '${sink}' AND table_name = 't' ORDER BY ordinal_position
--   id | int
--   customer | varchar
--   qty | bigint
--   qty_text | varchar
--   at | datetime
INSERT INTO t VALUES (3, 'carol', -1, 'z');
UPDATE t SET qty = 8 WHERE id = 2;
DELETE FROM t WHERE id = 1;
