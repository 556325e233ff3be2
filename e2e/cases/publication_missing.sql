-- A missing publication that the account may not create is named with the statement to run.
CREATE TABLE t (id int PRIMARY KEY);
INSERT INTO t VALUES (1);
-- @prepare
DROP PUBLICATION flink_pub;
-- @start
-- @logs CREATE PUBLICATION
--   flink_pub
-- @kill
CREATE PUBLICATION flink_pub FOR TABLE t;
INSERT INTO t VALUES (2);
-- @start
-- @equal
INSERT INTO t VALUES (3);
