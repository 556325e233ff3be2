-- walrock lets PostgreSQL shut down, and connects again by itself after that and after a cut link.
CREATE TABLE t (id int PRIMARY KEY);
INSERT INTO t VALUES (1);
-- @start
-- @equal
INSERT INTO t VALUES (2);
-- @postgres restart
INSERT INTO t VALUES (3);
-- @equal
-- @link source cut
DELETE FROM t WHERE id = 1;
