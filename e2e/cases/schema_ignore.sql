-- Under ignore the sink keeps its columns, and the table differs until the policy lets it catch up.
-- @pipeline pipeline: {schema.change.behavior: ignore}
CREATE TABLE t (id int PRIMARY KEY, n int, code varchar(2), old text);
INSERT INTO t VALUES (1, 1, 'a', 'x'), (2, 2, 'b', 'y');
-- @start
-- @equal
ALTER TABLE t ADD c int DEFAULT 5, ALTER code TYPE varchar(20);
ALTER TABLE t RENAME old TO new;
UPDATE t SET n = 10, c = 6, new = 'z' WHERE id = 1;
INSERT INTO t VALUES (3, 3, 'longer than eight');
-- @state public.t differs
--   no column fit for c
--   no column fit for new
--   1 row is set aside
-- @sink-returns SELECT id, n, code FROM t ORDER BY id
--   1 | 10 | a
--   2 | 2 | b
-- @stop
-- @pipeline {pipeline: {schema.change.behavior: evolve}, source: {schema-change.enabled: false}}
UPDATE t SET n = 20 WHERE id = 2;
-- @start
-- @sink-returns SELECT * FROM t WHERE id = 2
--   2 | 20 | b | NULL
-- @stop
-- @pipeline source: {schema-change.enabled: true}
-- @start
-- @state public.t live
