-- A rule that is added later also hides the values that were loaded before it.
CREATE TABLE t (id int PRIMARY KEY, card text, n int);
CREATE TABLE narrow (id int PRIMARY KEY, kept text, secret text);
INSERT INTO t VALUES (1, '4111', 1);
INSERT INTO narrow VALUES (1, 'k', 's');
-- @pipeline source: {debezium.column.include.list: 'public.t.*, public.narrow.(id|kept)'}
-- @compare narrow
--   SELECT id, kept FROM narrow
-- @start
-- @equal
-- @sink-returns SELECT * FROM narrow
--   1 | k
-- @stop
-- @pipeline source: {debezium.column.mask.with.3.chars: public.t.card}
-- @compare t
--   SELECT id, '***' AS card, n FROM t
-- @start
