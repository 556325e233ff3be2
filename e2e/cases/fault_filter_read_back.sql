-- A row starts to pass the filter by a change that does not send its large value.
-- @pipeline
--   transform:
--     - source-table: public.t
--       filter: n > 0
CREATE TABLE t (id int PRIMARY KEY, n int, body text);
INSERT INTO t VALUES (1, 0, repeat('x', 900000)), (2, 1, 'small');
-- @compare t
--   SELECT * FROM t WHERE n > 0
-- @start
-- @equal
UPDATE t SET n = 1 WHERE id = 1;
