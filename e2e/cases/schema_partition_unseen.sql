-- Under the root's name, the stream brings rows of a partition that came and went between two looks at the catalog.
-- They are swept.
-- @requires 13
CREATE TABLE t (id int PRIMARY KEY, n int) PARTITION BY RANGE (id);
CREATE TABLE t_0 PARTITION OF t FOR VALUES FROM (0) TO (10);
INSERT INTO t VALUES (1, 1);
CREATE PUBLICATION flink_pub FOR TABLE t WITH (publish_via_partition_root = true);
-- @start
-- @equal
-- @stop
CREATE TABLE t_1 PARTITION OF t FOR VALUES FROM (10) TO (20);
INSERT INTO t VALUES (11, 1);
DROP TABLE t_1;
-- @start
-- @acknowledged
