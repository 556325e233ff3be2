-- Several migrations in one transaction, with rows written between them.
CREATE TABLE t (id int PRIMARY KEY, a text, b text, n int);
INSERT INTO t SELECT g, 'a' || g, 'b' || g, g FROM generate_series(1, 20) g;
CREATE TABLE traded (LIKE t INCLUDING ALL);
CREATE TABLE replaced (LIKE t INCLUDING ALL);
CREATE TABLE undone (LIKE t INCLUDING ALL);
CREATE TABLE recased (LIKE t INCLUDING ALL);
INSERT INTO traded TABLE t;
INSERT INTO replaced TABLE t;
INSERT INTO undone TABLE t;
INSERT INTO recased TABLE t;
-- @start
-- @equal
BEGIN;
UPDATE t SET n = -1 WHERE id = 1;
ALTER TABLE t ADD c int DEFAULT 5;
UPDATE t SET c = 6 WHERE id = 2;
ALTER TABLE t RENAME c TO d;
UPDATE t SET d = 7 WHERE id = 3;
ALTER TABLE t DROP a;
INSERT INTO t VALUES (21, 'b', 21, NULL);
ALTER TABLE t ADD a text;
UPDATE t SET a = 'new' WHERE id = 4;

UPDATE traded SET a = 'before' WHERE id = 1;
ALTER TABLE traded RENAME a TO spare;
ALTER TABLE traded RENAME b TO a;
UPDATE traded SET a = 'between' WHERE id = 2;
ALTER TABLE traded RENAME spare TO b;
UPDATE traded SET a = 'after' WHERE id = 3;

-- The usual way to retype a column without a long lock.
ALTER TABLE replaced ADD n_new bigint;
UPDATE replaced SET n_new = n * 2 WHERE id <= 10;
ALTER TABLE replaced DROP n;
ALTER TABLE replaced RENAME n_new TO n;

ALTER TABLE undone ADD brief text DEFAULT 'x';
UPDATE undone SET a = 'with' WHERE id = 1;
ALTER TABLE undone DROP brief;
ALTER TABLE undone RENAME a TO z;
UPDATE undone SET z = 'as z' WHERE id = 2;
ALTER TABLE undone RENAME z TO a;

ALTER TABLE recased RENAME a TO "A";
UPDATE recased SET "A" = 'upper' WHERE id = 1;
COMMIT;
-- @equal
-- A migration that is rolled back leaves no trace.
BEGIN;
ALTER TABLE t ADD never int DEFAULT 1, ALTER n TYPE int USING 0;
UPDATE t SET never = 2;
ROLLBACK;
UPDATE t SET n = 100 WHERE id = 5;
