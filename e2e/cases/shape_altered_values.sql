-- The user may choose rounding, truncation and NULL. Each choice reaches the rows that were set aside, and never a key.
CREATE TABLE t (id text PRIMARY KEY, price numeric, name text, day date);
INSERT INTO t VALUES ('a', 1.005, 'ok', NULL), ('b', 1, '名名名', NULL), ('c', 1, 'ok', '0044-03-15 BC');
-- @sink CREATE TABLE t (id varchar(4) NOT NULL, price decimal(6, 2), name varchar(7), day date) PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1")
-- @start
-- @state public.t differs
--   3 rows are set aside
-- @stop
-- @pipeline sink: {walrock.unfit-values: 'null', walrock.unfit-values.round: true, walrock.unfit-values.truncate: true}
-- @start
INSERT INTO t VALUES ('d', -2.345, 'abcdefgh', NULL), ('e', 'NaN', NULL, NULL);
-- @sink-returns SELECT * FROM t ORDER BY id
--   a | 1.01 | ok | NULL
--   b | 1.00 | 名名 | NULL
--   c | 1.00 | ok | NULL
--   d | -2.35 | abcdefg | NULL
--   e | NULL | NULL | NULL
INSERT INTO t VALUES ('too long');
-- @state public.t differs
--   1 row is set aside; column id
-- @run 1 status --json
--   "altered_values"
-- @stop
-- @no-final-check
