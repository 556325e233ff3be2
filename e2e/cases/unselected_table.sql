-- A published table that the file does not select is left alone.
-- @pipeline source: {tables.exclude: "${db}.public.private"}
CREATE TABLE t (id int PRIMARY KEY);
CREATE TABLE private (id int PRIMARY KEY);
INSERT INTO private VALUES (1);
-- @ignore private
-- @start
-- @equal
INSERT INTO private VALUES (2);
INSERT INTO t VALUES (1);
-- @equal
-- @sink-returns SELECT table_name FROM information_schema.tables WHERE table_schema = '${sink}' ORDER BY table_name
--   _walrock_state
--   t
