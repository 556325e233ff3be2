-- Add, add with a constant default, rename, widen, drop, nullability and VACUUM FULL leave old rows right, and cost no copy.
-- @requires 11
CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL, code varchar(5), price numeric(6, 2), note varchar(10), doomed text);
INSERT INTO t SELECT g, g, 'c' || g, g / 4.0, 'note', 'kept' FROM generate_series(1, 200) g;
CREATE TABLE vacuumed AS TABLE t;
ALTER TABLE vacuumed ADD PRIMARY KEY (id);
-- @start
-- @equal
-- @mark t
-- @mark vacuumed
VACUUM FULL vacuumed;
DELETE FROM vacuumed WHERE id = 1;
ALTER TABLE t ADD plain text;
UPDATE t SET plain = 'one' WHERE id = 1;
-- @equal
-- Old rows keep the first default.
BEGIN;
ALTER TABLE t ADD five int NOT NULL DEFAULT 5, ADD label text DEFAULT 'it''s 名', ADD flag bool DEFAULT true;
ALTER TABLE t ALTER five SET DEFAULT 6;
INSERT INTO t (id, n) VALUES (201, 0);
INSERT INTO t (id, n, label, flag) VALUES (202, 0, NULL, NULL);
COMMIT;
-- @equal
ALTER TABLE t RENAME n TO amount;
ALTER TABLE t RENAME id TO key;
UPDATE t SET amount = -2 WHERE key = 2;
-- @equal
ALTER TABLE t ALTER code TYPE varchar(50), ALTER price TYPE numeric(12, 2), ALTER note TYPE text, ALTER amount DROP NOT NULL, ALTER code SET DEFAULT 'x';
UPDATE t SET code = repeat('名', 50), price = 1234567890.12, note = repeat('x', 1000), amount = NULL WHERE key = 3;
-- @equal
ALTER TABLE t DROP doomed, ALTER five DROP NOT NULL, ALTER flag DROP DEFAULT;
UPDATE t SET five = NULL WHERE key = 4;
-- @equal
-- @sink-returns SELECT `key`, doomed FROM t WHERE `key` IN (4, 5) ORDER BY `key`
--   4 | NULL
--   5 | kept
-- @loaded t 6
-- @loaded vacuumed 1
