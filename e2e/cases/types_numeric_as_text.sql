-- A numeric that DECIMAL cannot hold, or that is a key, becomes text and loses no digit.
CREATE TABLE t (id numeric(10, 2) PRIMARY KEY, wide numeric(90, 10), huge numeric, fine numeric);
INSERT INTO t VALUES (1.5, 1e70 + 0.0000000001, 1e30 + 1, 1e-30), (2, NULL, 0, 1.0);
-- @start
-- @equal
-- @sink-returns SELECT column_name, data_type FROM information_schema.columns WHERE table_schema = '${sink}' AND table_name = 't' ORDER BY ordinal_position
--   id | varchar
--   wide | varchar
--   huge | varchar
--   fine | varchar
-- The same values by the stream, as updates and under new keys.
UPDATE t SET id = id + 100;
