-- A partitioned table can be without a partition, at the start or later.
-- @requires 13
ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO ${user};
CREATE TABLE t (id int PRIMARY KEY, n int) PARTITION BY RANGE (id);
CREATE PUBLICATION flink_pub FOR TABLE t;
-- @start
-- @logs msg=streaming
CREATE TABLE t_0 PARTITION OF t FOR VALUES FROM (0) TO (10);
INSERT INTO t VALUES (1, 1), (2, 2);
-- @equal
DROP TABLE t_0;
-- @state public.t differs
--   dropped or detached partitions
-- @run 1 status
-- @run 1 verify
-- @sink-returns SELECT count(*) FROM t
--   2
-- @run 0 resync public.t --prune
-- @sink-returns SELECT count(*) FROM t
--   0
CREATE TABLE t_1 PARTITION OF t FOR VALUES FROM (10) TO (20);
INSERT INTO t VALUES (11, 1);
-- @state public.t live
