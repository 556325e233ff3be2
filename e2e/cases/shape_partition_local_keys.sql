-- Rows of partitions whose own keys overlap stay apart.
CREATE TABLE t (id int NOT NULL, region text NOT NULL) PARTITION BY LIST (region);
CREATE TABLE t_e PARTITION OF t (PRIMARY KEY (id)) FOR VALUES IN ('e');
CREATE TABLE t_w PARTITION OF t (PRIMARY KEY (id)) FOR VALUES IN ('w');
INSERT INTO t VALUES (1, 'e'), (1, 'w');
-- @start
