-- Rows enter and leave a filter, also by an update that leaves a large value unsent, and a filter may read that value.
-- Only the first transform that matches is used, and a name in a filter means the projected column.
-- @pipeline
--   transform:
--     - {source-table: public.t, projection: 'id, n * 10 AS n, large, CHAR_LENGTH(large) AS size', filter: 'n >= 50'}
--     - {source-table: public.by_large, projection: 'id, n', filter: "SUBSTR(large, 1, 1) = 'y' AND n > 0"}
--     - {source-table: 'public.\.*', filter: 'id < 0'}
CREATE TABLE t (id int PRIMARY KEY, n int, large text);
CREATE TABLE by_large (id int PRIMARY KEY, n int, large text);
ALTER TABLE t ALTER large SET STORAGE EXTERNAL;
ALTER TABLE by_large ALTER large SET STORAGE EXTERNAL;
INSERT INTO t SELECT i, nullif(i, 2), repeat(i::text, 5000) FROM generate_series(1, 8) i;
INSERT INTO by_large VALUES (1, 0, repeat('y', 5000)), (2, 0, repeat('n', 5000)), (3, 1, repeat('y', 5000)), (4, 1, repeat('y', 5000));
-- @compare t
--   SELECT id, n * 10 AS n, large, length(large) AS size FROM t WHERE n >= 5
-- @compare by_large
--   SELECT id, n FROM by_large WHERE large LIKE 'y%' AND n > 0
-- @start
-- @equal
UPDATE t SET n = 9 WHERE id IN (1, 2);
UPDATE t SET n = 0 WHERE id = 5;
UPDATE t SET n = NULL WHERE id = 6;
UPDATE t SET id = 30, n = 7 WHERE id = 3;
UPDATE t SET id = 70, n = 1 WHERE id = 7;
DELETE FROM t WHERE id = 4;
UPDATE by_large SET n = n + 1 WHERE id < 4;
UPDATE by_large SET large = 'no' WHERE id = 4;
-- @equal
BEGIN;
UPDATE t SET n = 0 WHERE id = 8;
UPDATE t SET n = 80 WHERE id = 8;
UPDATE t SET n = 50 WHERE id = 5;
UPDATE t SET n = 0 WHERE id = 5;
COMMIT;
-- @equal
-- @stop
-- A changed filter applies to the rows that are there too.
-- @pipeline
--   transform:
--     - {source-table: public.t, projection: 'id, n * 10 AS n, large, CHAR_LENGTH(large) AS size', filter: 'n < 50'}
--     - {source-table: public.by_large, projection: 'id, n'}
-- @compare t
--   SELECT id, n * 10 AS n, large, length(large) AS size FROM t WHERE n < 5
-- @compare by_large
--   SELECT id, n FROM by_large
-- @start
