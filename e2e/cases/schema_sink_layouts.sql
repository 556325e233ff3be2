-- Migrations reach a table made by hand, and columns that StarRocks will not alter.
-- @pipeline
--   transform:
--     - {source-table: public.sorted, walrock.sort-key: 'n, code'}
--     - {source-table: public.monthly, partition-keys: "date_trunc('month', day)"}
CREATE TABLE found (id int PRIMARY KEY, n int NOT NULL, doomed int NOT NULL, code varchar(2));
INSERT INTO found VALUES (1, 1, 1, 'a'), (2, 2, 2, 'b');
-- @sink CREATE TABLE found (id int NOT NULL, n int NOT NULL, doomed int NOT NULL, code varchar(8)) PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1")
CREATE TABLE sorted (LIKE found INCLUDING ALL);
INSERT INTO sorted TABLE found;
CREATE TABLE monthly (id int, day date, n int, PRIMARY KEY (id, day));
INSERT INTO monthly VALUES (1, '2020-01-01', 1), (2, '2020-02-01', 2);
CREATE TABLE rescaled (id numeric(4, 1) PRIMARY KEY);
INSERT INTO rescaled VALUES (1.5), (2);
-- @start
-- @equal
BEGIN;
ALTER TABLE found ALTER n DROP NOT NULL, DROP doomed, ALTER code TYPE text, ADD c int DEFAULT 5;
INSERT INTO found VALUES (3, NULL, 'longer than eight');
ALTER TABLE sorted ALTER n TYPE bigint, ALTER code TYPE varchar(20);
INSERT INTO sorted VALUES (3, 10000000000, 3, 'longer than eight');
ALTER TABLE monthly ALTER day TYPE timestamp;
INSERT INTO monthly VALUES (3, '2020-03-01 12:00', 3);
ALTER TABLE rescaled ALTER id TYPE numeric(6, 3);
DELETE FROM rescaled WHERE id = 2;
COMMIT;
-- @equal
TRUNCATE monthly;
INSERT INTO monthly VALUES (4, '2020-04-01', 4);
ALTER TABLE sorted DROP code, ADD code text;
DELETE FROM sorted WHERE id = 1;
