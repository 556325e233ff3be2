-- A row that does not fit is set aside and named while the rest flows, until a later version fits or it is deleted.
-- @pipeline sink: {walrock.unfit-values.max-rows: 5}
CREATE TABLE t (id text PRIMARY KEY, price numeric(6, 2), day date, matrix int[], doc jsonb, body text);
CREATE TABLE other (id int PRIMARY KEY);
INSERT INTO t (id, price) VALUES ('fine', 1), ('later', 2), ('copied', 'NaN');
-- @start
-- @state public.t differs
--   1 row is set aside
--   column price
--   Fix:
-- @run 1 status --json
--   copied
UPDATE t SET day = '0044-03-15 BC' WHERE id = 'later';
INSERT INTO t (id, matrix) VALUES ('matrix', '{{1},{2}}');
INSERT INTO t (id, body) VALUES ('long', repeat('x', 1048577)), (repeat('k', 129), 'long key'), ('flows', 'x');
-- @state public.t differs
--   5 rows are set aside
-- @sink-returns SELECT id FROM t WHERE id <> 'later' ORDER BY id
--   fine
--   flows
-- @stop
-- @start
UPDATE t SET price = 3 WHERE id = 'copied';
UPDATE t SET id = 'short' WHERE body = 'long key';
DELETE FROM t WHERE id = 'matrix';
-- The long value is unchanged, and still too long.
UPDATE t SET id = 'still long' WHERE id = 'long';
-- @state public.t differs
--   2 rows are set aside
UPDATE t SET day = NULL, body = left(body, 1048576);
-- @state public.t live
-- @equal
INSERT INTO t (id, doc) VALUES ('number', '0.30000000000000005');
-- @state public.t differs
--   column doc
TRUNCATE t;
-- @state public.t live
-- Past the bound the table stops, and it comes back when the rows are put right.
INSERT INTO t (id, price) SELECT g, 'NaN' FROM generate_series(1, 6) g;
-- @state public.t stopped
--   walrock.unfit-values.max-rows
INSERT INTO other VALUES (1);
-- @equal
UPDATE t SET price = 0;
-- @state public.t live
