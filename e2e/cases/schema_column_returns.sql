-- Columns change twice, with walrock following in between.
-- @requires 11
CREATE TABLE t (id int PRIMARY KEY, a text, b text, code varchar(3));
INSERT INTO t SELECT g, 'a', 'b', 'c' FROM generate_series(1, 5) g;
CREATE TABLE keyed (id varchar(3) PRIMARY KEY, price numeric(4, 1));
INSERT INTO keyed VALUES ('a', 1);
-- @start
-- @equal
ALTER TABLE t DROP a, DROP b, ADD c int DEFAULT 5, ADD d varchar(2) DEFAULT 'x';
DELETE FROM t WHERE id = 1;
ALTER TABLE keyed ALTER id TYPE text, ALTER price TYPE numeric;
INSERT INTO keyed VALUES (repeat('k', 100), 0.123456789);
-- @equal
-- Kept columns lose their names, and columns with defaults are widened.
BEGIN;
ALTER TABLE t ADD a text, ALTER c TYPE bigint, ALTER d TYPE text;
ALTER TABLE t RENAME code TO b;
INSERT INTO t VALUES (6, NULL, 10000000000, repeat('d', 100));
COMMIT;
-- @equal
ALTER TABLE t DROP a, DROP c;
DELETE FROM t WHERE id = 2;
-- @equal
ALTER TABLE t ADD a text DEFAULT 'third', ADD c bigint;
DELETE FROM t WHERE id = 3;
