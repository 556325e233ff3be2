-- A table with no rows is created and goes live, though StarRocks refuses an empty load.
CREATE TABLE t (id int PRIMARY KEY, note text);
CREATE TABLE only_key (a int, b int, PRIMARY KEY (a, b));
-- @start
-- @equal
INSERT INTO t VALUES (1, 'first');
INSERT INTO only_key VALUES (1, 2);
-- @equal
DELETE FROM t;
DELETE FROM only_key;
