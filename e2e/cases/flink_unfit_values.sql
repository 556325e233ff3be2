-- A row that does not fit is named with the keys that would let it in, and those keys do.
CREATE TABLE t (id int PRIMARY KEY, price numeric, name text, day date);
INSERT INTO t VALUES (1, 1.005, 'ab', NULL);
-- @sink CREATE TABLE t (id INT NOT NULL, price DECIMAL(6, 2), name VARCHAR(4), day DATE) PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1");
-- @start
-- @state public.t differs
--   walrock.unfit-values.round: true
-- @stop
-- @pipeline sink: {walrock.unfit-values: 'null', walrock.unfit-values.round: true, walrock.unfit-values.truncate: true}
-- @start
INSERT INTO t VALUES (2, 2, 'ab上海', '0044-03-15 BC');
-- @state public.t live
-- @compare t
--   SELECT id, round(price, 2) AS price, 'ab' AS name, NULL::date AS day FROM t
