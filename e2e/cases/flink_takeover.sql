-- Tables as Flink CDC makes and fills them are taken over: the same slot and tables, its encodings, and no copy.
CREATE TABLE orders (id bigint PRIMARY KEY, customer varchar(50) NOT NULL, amount numeric(10,2) NOT NULL, paid boolean NOT NULL,
  at timestamp NOT NULL, doc jsonb, raw bytea, opens time(3), span interval);
CREATE TABLE by_time (at timestamp PRIMARY KEY, n int);
CREATE TABLE by_price (price numeric(10,2) PRIMARY KEY, n int);
INSERT INTO orders SELECT i, 'c', 1.5, true, '2024-02-29 01:02:03', '{"a": 1}', '\x00ff10', '09:30:15.25', '1 day' FROM generate_series(1, 16) i;
INSERT INTO by_time VALUES ('2024-02-29 01:02:03.456', 1), ('2024-02-29 01:02:04.5', 2), ('2024-02-29 01:02:05.999', 3);
INSERT INTO by_price VALUES (19.9, 1), (0, 2), (-5, 3);
-- @sink
--   CREATE TABLE orders (id BIGINT NOT NULL, customer VARCHAR(150) NOT NULL, amount DECIMAL(10, 2) NOT NULL, paid BOOLEAN NOT NULL,
--     at DATETIME NOT NULL, doc VARCHAR(1048576) NULL, raw VARBINARY NULL, opens VARCHAR(12) NULL, span BIGINT NULL)
--     PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1");
--   CREATE TABLE by_time (at DATETIME NOT NULL, n INT NULL) PRIMARY KEY (at) DISTRIBUTED BY HASH (at) PROPERTIES ("replication_num" = "1");
--   CREATE TABLE by_price (price VARCHAR(12) NOT NULL, n INT NULL) PRIMARY KEY (price) DISTRIBUTED BY HASH (price) PROPERTIES ("replication_num" = "1");
--   INSERT INTO orders VALUES (1, 'c', 1.5, true, '2024-02-29 01:02:03', '{"a": 1}', 'AP8Q', '09:30:15.250', 86400000000);
--   INSERT INTO orders SELECT id + 1, customer, amount, paid, at, doc, raw, opens, span FROM orders;
--   INSERT INTO orders SELECT id + 2, customer, amount, paid, at, doc, raw, opens, span FROM orders;
--   INSERT INTO orders SELECT id + 4, customer, amount, paid, at, doc, raw, opens, span FROM orders;
--   INSERT INTO orders SELECT id + 8, customer, amount, paid, at, doc, raw, opens, span FROM orders;
--   INSERT INTO by_time VALUES ('2024-02-29 01:02:03', 1), ('2024-02-29 01:02:04', 2), ('2024-02-29 01:02:05', 3);
--   INSERT INTO by_price VALUES ('19.90', 1), ('0.00', 2), ('-5.00', 3);
-- @prepare
SELECT pg_create_logical_replication_slot('${slot}', 'pgoutput');
-- These happen while nothing runs. Only the slot knows of the deletes.
DELETE FROM orders WHERE id = 1;
UPDATE orders SET amount = 2.5 WHERE id = 2;
DELETE FROM by_time WHERE n = 1;
DELETE FROM by_price WHERE n = 1;
-- @compare orders
--   SELECT id, customer, amount, paid, at, doc::text, raw, to_char(opens, 'HH24:MI:SS.MS') AS opens, 86400000000 AS span FROM orders
-- @compare by_time
--   SELECT date_trunc('second', at) AS at, n FROM by_time
-- @compare by_price
--   SELECT price::text, n FROM by_price
-- @start
-- @logs taken over without a copy
-- @equal
-- @loaded orders 2
-- @loaded by_time 1
-- @loaded by_price 1
DELETE FROM orders WHERE id = 3;
INSERT INTO orders VALUES (17, 'new', 0, false, '2024-03-01 00:00:00.123456', '[1,  2]', '\x', '00:00', '24 hours');
UPDATE by_time SET n = 20 WHERE n = 2;
DELETE FROM by_time WHERE n = 3;
UPDATE by_price SET price = 7 WHERE n = 2;
-- @equal
-- The encodings outlive the process.
-- @stop
INSERT INTO by_time VALUES ('2024-02-29 01:02:06.7', 4);
UPDATE by_time SET n = 21 WHERE n = 20;
-- @start
