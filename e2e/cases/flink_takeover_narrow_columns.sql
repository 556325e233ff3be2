-- Flink gives a bare numeric no fraction and a varchar three bytes a character. Rows that those columns cannot hold
-- are named, and come in once the columns are widened.
CREATE TABLE t (id int PRIMARY KEY, price numeric, name varchar(1));
INSERT INTO t VALUES (1, 5, 'a'), (2, 19.9, 'b'), (3, 1, '🎉');
-- @sink
--   CREATE TABLE t (id INT NOT NULL, price DECIMAL(38, 0) NULL, name VARCHAR(3) NULL) PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1");
--   INSERT INTO t VALUES (1, 0, 'a'), (2, 0, 'b');
-- @prepare
SELECT pg_create_logical_replication_slot('${slot}', 'pgoutput');
-- @start
-- @state public.t differs
--   2 rows are set aside
-- @sink-returns SELECT price FROM t WHERE id = 1
--   5
-- @sink ALTER TABLE t MODIFY COLUMN name VARCHAR(4) NULL, MODIFY COLUMN price VARCHAR(100) NULL;
-- @state public.t live
