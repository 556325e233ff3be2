-- Soft-deleted rows outlast a re-copy and a resync, and go only with --prune.
-- @pipeline transform: [{source-table: public.t, projection: '\*, __data_event_type__ AS op', converter-after-transform: SOFT_DELETE}]
CREATE TABLE t (id int PRIMARY KEY, n int);
INSERT INTO t VALUES (1, 1), (2, 2), (3, 3);
-- @compare t WHERE op <> '-D'
--   TABLE t
-- @start
-- @equal
DELETE FROM t WHERE id = 1;
-- @equal
ALTER TABLE t ALTER n TYPE int USING n * 10;
UPDATE t SET n = 0 WHERE id = 2;
-- @equal
-- @run 0 resync public.t
-- @equal
-- @sink-returns SELECT id FROM t WHERE op = '-D'
--   1
-- A request that is left while walrock is down is carried out when it starts.
-- @stop
-- @run 0 resync public.t --prune
-- @start
-- @sink-returns SELECT count(*) FROM t
--   2
