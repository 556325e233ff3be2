-- A table that walrock did not create is replaced only when resync asks for it.
CREATE TABLE t (id int PRIMARY KEY, n int);
CREATE TABLE wrong_key (id int PRIMARY KEY, n int);
INSERT INTO t VALUES (1, 1), (2, 2);
INSERT INTO wrong_key VALUES (1, 1), (2, 1);
-- @sink
--   CREATE TABLE t (id int NOT NULL, n int) PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1");
--   CREATE TABLE wrong_key (n int NOT NULL, id int) PRIMARY KEY (n) DISTRIBUTED BY HASH (n) PROPERTIES ("replication_num" = "1");
-- @start
-- @state public.wrong_key stopped
--   its key is (n)
-- @equal
ALTER TABLE t ALTER id TYPE bigint;
UPDATE t SET id = 10000000000 WHERE id = 1;
-- @state public.t stopped
--   walrock resync
--   materialized views
-- @run 0 resync --all
-- @state public.t live
-- @state public.wrong_key live
