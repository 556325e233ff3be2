-- Changes that the publication left out for a time are made up for.
CREATE TABLE t (id int PRIMARY KEY, n int);
CREATE TABLE steady (id int PRIMARY KEY, n int);
INSERT INTO t SELECT g, g FROM generate_series(1, 20) g;
INSERT INTO steady TABLE t;
-- @start
-- @equal
-- @mark steady
ALTER PUBLICATION flink_pub DROP TABLE t;
DELETE FROM t WHERE id = 1;
-- @state public.t stopped
--   is not in publication flink_pub
--   ADD TABLE ONLY
INSERT INTO steady VALUES (21, 21);
-- @equal
ALTER PUBLICATION flink_pub ADD TABLE t;
-- @state public.t live
-- @equal
BEGIN;
ALTER PUBLICATION flink_pub DROP TABLE t;
DELETE FROM t WHERE id = 2;
ALTER PUBLICATION flink_pub ADD TABLE t;
UPDATE t SET n = 0 WHERE id = 3;
COMMIT;
-- @equal
-- @loaded steady 1
-- @stop
ALTER PUBLICATION flink_pub SET (publish = 'insert');
DELETE FROM t WHERE id = 4;
ALTER PUBLICATION flink_pub SET (publish = 'insert, update, delete');
-- @start
-- @equal
-- A TRUNCATE that the publication does not send is noticed too.
TRUNCATE steady;
INSERT INTO steady VALUES (1, 0);
-- @equal
-- Decoding cannot pass a change that was made while the publication was missing.
DROP PUBLICATION flink_pub;
DELETE FROM t WHERE id = 5;
CREATE PUBLICATION flink_pub FOR TABLE t, steady;
UPDATE t SET n = 0 WHERE id = 6;
