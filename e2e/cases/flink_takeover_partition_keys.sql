-- Flink ignores partition-keys, so the table that it made has the source's key alone. It is taken over with that key.
-- @pipeline
--   transform:
--     - {source-table: public.t, partition-keys: day, table-options: comment=web orders}
CREATE TABLE t (id int PRIMARY KEY, day date);
ALTER TABLE t REPLICA IDENTITY FULL;
INSERT INTO t VALUES (1, '2024-01-15'), (2, NULL);
-- @sink
--   CREATE TABLE t (id INT NOT NULL, day DATE NULL) PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1");
--   INSERT INTO t VALUES (1, '2024-01-15'), (2, NULL);
-- @prepare
SELECT pg_create_logical_replication_slot('${slot}', 'pgoutput');
UPDATE t SET day = '2024-03-15' WHERE id = 1;
-- @start
-- @equal
-- @loaded t 1
