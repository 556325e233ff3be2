-- A prune that finds no table to prune is spent, and a later copy keeps the soft-deleted rows.
-- @pipeline transform: [{source-table: public.t, projection: '\*, __data_event_type__ AS op', converter-after-transform: SOFT_DELETE}]
CREATE TABLE t (id int PRIMARY KEY, n int);
INSERT INTO t VALUES (1, 1), (2, 2), (3, 3);
-- @compare t WHERE op <> '-D'
--   TABLE t
-- @start
-- @equal
-- @stop
-- @sink DROP TABLE t
-- @run 0 resync public.t --prune
-- @start
-- @equal
DELETE FROM t WHERE id = 1;
-- @equal
ALTER TABLE t ALTER n TYPE int USING n * 10;
-- @equal
-- @sink-returns SELECT id FROM t WHERE op = '-D'
--   1
