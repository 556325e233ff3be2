-- A table goes to the target of every route that matches it, and under FIRST_MATCH to the first alone.
-- @pipeline
--   route:
--     - {source-table: public.t, sink-table: '${sink}.ods_<>_<>', replace-symbol: <>}
--     - {source-table: '(pub\.*).(?<name>\.*)', sink-table: '${sink}.$1_${name}'}
CREATE TABLE t (id int PRIMARY KEY, n int, large text);
ALTER TABLE t ALTER large SET STORAGE EXTERNAL;
INSERT INTO t VALUES (1, 1, repeat('x', 5000)), (2, 2, NULL);
-- @ignore t
-- @compare ods_t_t
--   SELECT * FROM t
-- @compare public_t
--   SELECT * FROM t
-- @start
-- @equal
UPDATE t SET n = 10 WHERE id = 1;
DELETE FROM t WHERE id = 2;
-- @equal
-- @stop
-- @pipeline pipeline: {route-mode: FIRST_MATCH}
INSERT INTO t VALUES (3, 3, NULL);
-- @compare public_t
--   SELECT * FROM t WHERE id = 1
-- @start
-- @acknowledged
