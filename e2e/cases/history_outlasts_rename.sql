-- A table that is renamed out of the file stays in the publication. What is done to it then is not followed.
-- @requires 11
-- @pipeline source: {tables: "${db}.public.t[0-9]"}
CREATE TABLE t1 (id int PRIMARY KEY, n int);
CREATE TABLE t2 (LIKE t1 INCLUDING ALL);
CREATE TABLE t3 (LIKE t1 INCLUDING ALL);
CREATE TABLE t4 (LIKE t1 INCLUDING ALL);
INSERT INTO t1 SELECT g, 0 FROM generate_series(1, 5) g;
INSERT INTO t2 TABLE t1;
INSERT INTO t3 TABLE t1;
INSERT INTO t4 TABLE t1;
-- @start
-- @equal
-- @no-final-check
BEGIN;
DELETE FROM t1 WHERE id = 1;
ALTER TABLE t1 RENAME TO old1;
UPDATE old1 SET n = 9;
DELETE FROM old1 WHERE id = 2;
COMMIT;
-- @state public.t1 stopped
-- @acknowledged
-- @sink-returns SELECT count(*), sum(n) FROM t1
--   4 | 0
-- @stop
UPDATE t2 SET n = 1 WHERE id = 1;
ALTER TABLE t2 RENAME TO old2;
TRUNCATE old2;
CREATE SCHEMA archive;
ALTER TABLE t3 SET SCHEMA archive;
DELETE FROM archive.t3;
-- @start
-- @acknowledged
-- @sink-returns SELECT count(*), sum(n) FROM t2
--   5 | 1
-- @sink-returns SELECT count(*) FROM t3
--   5
-- The stream does not show a schema's rename.
DELETE FROM t4 WHERE id = 1;
-- @acknowledged
ALTER SCHEMA public RENAME TO former;
DELETE FROM former.t4;
-- @acknowledged
-- @sink-returns SELECT count(*) FROM t4
--   4
