-- A row that is set aside arrives once its column is dropped, or made fit on either side.
CREATE TABLE dropped (id int PRIMARY KEY, n int, price numeric(6, 2));
INSERT INTO dropped VALUES (1, 1, 1), (2, 2, 'NaN');
CREATE TABLE retyped (LIKE dropped INCLUDING ALL);
CREATE TABLE by_hand (LIKE dropped INCLUDING ALL);
INSERT INTO retyped TABLE dropped;
INSERT INTO by_hand TABLE dropped;
CREATE TABLE widened (id int PRIMARY KEY, note text);
INSERT INTO widened VALUES (1, 'longer than four');
-- @sink CREATE TABLE widened (id int NOT NULL, note varchar(4)) PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1")
CREATE TABLE null_key (code int, n int);
ALTER TABLE null_key REPLICA IDENTITY FULL;
INSERT INTO null_key VALUES (NULL, 1), (1, 1);
-- @pipeline transform: [{source-table: public.null_key, primary-keys: code}]
-- @start
-- @state public.dropped differs
-- @state public.retyped differs
-- @state public.by_hand differs
-- @state public.widened differs
-- @state public.null_key differs
ALTER TABLE dropped DROP price;
ALTER TABLE retyped ALTER price TYPE float8;
UPDATE null_key SET code = 2 WHERE code IS NULL;
-- @sink
--   ALTER TABLE by_hand MODIFY COLUMN price varchar(20);
--   ALTER TABLE widened MODIFY COLUMN note varchar(100);
-- @state public.null_key live
-- @state public.retyped live
-- @state public.by_hand live
-- @state public.widened live
-- @state public.dropped live
