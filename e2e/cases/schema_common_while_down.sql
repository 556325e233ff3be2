-- The common migrations cost no copy either when they are made while walrock is down, with rows of each shape queued.
-- @requires 11
CREATE DOMAIN rank AS int DEFAULT 7;
CREATE TABLE t (id int PRIMARY KEY, code varchar(2), doomed date, body text);
INSERT INTO t SELECT g, 'c', '2020-01-01', 'short' FROM generate_series(1, 100) g;
UPDATE t SET body = (SELECT string_agg(md5(g::text), '') FROM generate_series(1, 200) g) WHERE id < 10;
-- @start
-- @equal
-- @stop
-- @mark t
UPDATE t SET code = 'a' WHERE id = 1;
ALTER TABLE t ADD five bigint DEFAULT 5;
UPDATE t SET five = NULL WHERE id = 2;
ALTER TABLE t ADD r rank;
ALTER TABLE t RENAME body TO story;
UPDATE t SET r = 8 WHERE id = 3;
ALTER TABLE t ALTER code TYPE varchar(20), DROP doomed;
UPDATE t SET code = 'twenty letters, this' WHERE id = 4;
-- @start
-- @equal
-- @loaded t 4
