-- Virtual columns, stored ones that are published, and a key WITHOUT OVERLAPS.
-- @requires 18
CREATE EXTENSION btree_gist;
CREATE TABLE t (id int PRIMARY KEY, n int, virtual int GENERATED ALWAYS AS (n * 2), stored int GENERATED ALWAYS AS (n * 3) STORED);
CREATE TABLE keyed (n int, id int GENERATED ALWAYS AS (n + 1) STORED PRIMARY KEY);
CREATE TABLE booked (room int, during daterange, n int, PRIMARY KEY (room, during WITHOUT OVERLAPS));
INSERT INTO t VALUES (1, 1), (2, 2);
INSERT INTO keyed VALUES (1), (2);
INSERT INTO booked VALUES (1, '[2020-01-01,2020-02-01)', 1), (1, '[2020-02-01,2020-03-01)', 2);
CREATE PUBLICATION flink_pub FOR TABLE t, keyed, booked WITH (publish_generated_columns = stored);
-- @start
-- @equal
UPDATE t SET n = 10 WHERE id = 1;
UPDATE keyed SET n = 10 WHERE n = 1;
UPDATE booked SET during = '[2019-01-01,2020-02-01)' WHERE n = 1;
-- @equal
ALTER TABLE keyed ADD later int GENERATED ALWAYS AS (n * 5);
-- @equal
ALTER TABLE t ALTER stored SET EXPRESSION AS (n * 30);
