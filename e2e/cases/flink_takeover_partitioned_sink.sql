-- A table made by hand has its partition column in the key, and columns of its own. A delete needs the old row.
CREATE TABLE t (id int PRIMARY KEY, day date NOT NULL, n int);
ALTER TABLE t REPLICA IDENTITY FULL;
INSERT INTO t VALUES (1, '2024-01-15', 1), (2, '2024-02-15', 2), (3, '2024-02-16', 3);
-- @sink
--   CREATE TABLE t (id BIGINT NOT NULL, day DATE NOT NULL, n BIGINT, origin VARCHAR(10) DEFAULT "pg") PRIMARY KEY (id, day)
--     PARTITION BY date_trunc('month', day) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1");
--   INSERT INTO t VALUES (1, '2024-01-15', 1, 'pg'), (2, '2024-02-15', 2, 'pg'), (3, '2024-02-16', 3, 'pg');
-- @prepare
SELECT pg_create_logical_replication_slot('${slot}', 'pgoutput');
UPDATE t SET day = '2024-03-15' WHERE id = 1;
-- @compare t
--   SELECT *, 'pg' AS origin FROM t
-- @start
-- @equal
-- @loaded t 2
DELETE FROM t WHERE id = 2;
INSERT INTO t VALUES (4, '2025-01-01', 4);
-- @equal
ALTER TABLE t REPLICA IDENTITY DEFAULT;
-- @state public.t stopped
--   REPLICA IDENTITY FULL
ALTER TABLE t REPLICA IDENTITY FULL;
DELETE FROM t WHERE id = 3;
-- @state public.t live
