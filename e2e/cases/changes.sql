-- Inserts, updates and deletes follow the copy, whichever way they fall into transactions.
CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL, note text);
INSERT INTO t SELECT g, g, 'copied' FROM generate_series(1, 100) g;
-- @start
-- @equal
INSERT INTO t SELECT g, g, 'streamed' FROM generate_series(101, 200) g;
UPDATE t SET n = n + 1 WHERE id % 3 = 0;
UPDATE t SET note = NULL WHERE id % 5 = 0;
DELETE FROM t WHERE id % 7 = 0;
-- @equal

-- Only the last change to a key counts.
BEGIN;
INSERT INTO t VALUES (300, 1, 'comes and goes'), (301, 1, 'first');
DELETE FROM t WHERE id IN (1, 300);
INSERT INTO t VALUES (1, -1, 'goes and comes');
UPDATE t SET note = 'second' WHERE id = 301;
UPDATE t SET note = 'third' WHERE id = 301;
COMMIT;
-- @equal

-- What is rolled back never arrives.
BEGIN;
DELETE FROM t;
ROLLBACK;
BEGIN;
UPDATE t SET n = 0 WHERE id = 2;
SAVEPOINT s;
DELETE FROM t WHERE id = 3;
ROLLBACK TO s;
COMMIT;
INSERT INTO t VALUES (2, 5, 'upsert'), (400, 5, 'upsert') ON CONFLICT (id) DO UPDATE SET note = excluded.note;
