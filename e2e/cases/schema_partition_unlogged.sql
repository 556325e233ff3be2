-- A partition can be made unlogged for a while, though its root is published.
-- @requires 13
CREATE TABLE t (id int PRIMARY KEY, n int) PARTITION BY RANGE (id);
CREATE TABLE t_0 PARTITION OF t FOR VALUES FROM (0) TO (10);
INSERT INTO t VALUES (1, 1), (2, 2);
CREATE PUBLICATION flink_pub FOR TABLE t;
-- @start
-- @equal
BEGIN;
ALTER TABLE t_0 SET UNLOGGED;
INSERT INTO t VALUES (3, 3);
DELETE FROM t WHERE id = 1;
ALTER TABLE t_0 SET LOGGED;
COMMIT;
