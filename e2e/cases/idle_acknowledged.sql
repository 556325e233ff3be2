-- The slot moves on while only other tables are written, so WAL does not pile up.
-- @pipeline source: {tables: "${db}.public.t"}
CREATE TABLE t (id int PRIMARY KEY);
INSERT INTO t VALUES (1);
-- @prepare
CREATE TABLE busy (id int PRIMARY KEY);
-- @ignore busy
-- @start
-- @equal
INSERT INTO busy SELECT generate_series(1, 10000);
-- @acknowledged
