-- Under exception a table stops at a column change, until resync accepts it. The others flow.
-- @pipeline pipeline: {schema.change.behavior: exception}
CREATE TABLE t (id int PRIMARY KEY, n int);
CREATE TABLE other (id int PRIMARY KEY);
INSERT INTO t VALUES (1, 1), (2, 2);
-- @start
-- @equal
ALTER TABLE t ADD c int DEFAULT 5;
DELETE FROM t WHERE id = 1;
-- @state public.t stopped
--   schema.change.behavior is exception
--   walrock resync
INSERT INTO other VALUES (1);
-- @equal
-- @logs msg=stopped table=${sink}.t
-- @sink-returns SELECT * FROM t ORDER BY id
--   1 | 1
--   2 | 2
-- @run 0 resync public.t
-- @state public.t live
