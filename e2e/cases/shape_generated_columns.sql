-- Generated columns are replicated in full, though the stream does not carry them.
-- @requires 12
CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY, twice int GENERATED ALWAYS AS (n * 2) STORED, n int, note text, PRIMARY KEY (id) INCLUDE (note));
INSERT INTO t (n) SELECT generate_series(1, 5);
CREATE TABLE keyed (n int, id int GENERATED ALWAYS AS (n + 1) STORED PRIMARY KEY);
-- @start
-- @state public.keyed stopped
--   generated column id
-- @equal
INSERT INTO t (n) VALUES (6), (NULL);
UPDATE t SET n = 10, note = 'not in the key' WHERE id = 1;
DELETE FROM t WHERE id = 2;
-- @equal
ALTER TABLE t ADD thrice int GENERATED ALWAYS AS (n * 3) STORED;
UPDATE t SET n = 20 WHERE id = 3;
