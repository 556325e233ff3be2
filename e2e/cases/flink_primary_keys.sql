-- primary-keys replaces the key. It needs the old values, and an update of the new key leaves no row behind.
-- @pipeline
--   transform:
--     - {source-table: public.t, projection: 'n, LOWER(code) AS code', primary-keys: code}
--     - {source-table: public.keyless, primary-keys: 'b, a'}
CREATE TABLE t (id int PRIMARY KEY, code text NOT NULL, n int);
CREATE TABLE keyless (a int, b text, n int);
ALTER TABLE keyless REPLICA IDENTITY FULL;
INSERT INTO t VALUES (1, 'A', 1), (2, 'B', 2), (3, 'C', 3), (4, 'D', 4);
INSERT INTO keyless VALUES (1, 'x', 1), (2, 'x', 2);
-- @compare t
--   SELECT lower(code) AS code, n FROM t
-- @start
-- @state public.t stopped
--   ALTER TABLE "public"."t" REPLICA IDENTITY FULL;
ALTER TABLE t REPLICA IDENTITY FULL;
-- @state public.t live
-- @equal
UPDATE t SET code = 'Z' WHERE id = 1;
DELETE FROM t WHERE id = 2;
UPDATE keyless SET a = 3 WHERE a = 1;
DELETE FROM keyless WHERE a = 2;
INSERT INTO keyless VALUES (4, 'x', 4), (5, 'x', 5);
-- @equal
-- Within one statement, a row takes a key that another has yet to leave.
UPDATE keyless SET a = a + 1;
UPDATE t SET code = CASE code WHEN 'C' THEN 'D' ELSE 'C' END WHERE id > 2;
-- @equal
-- The key's next holder has other inputs than the last.
UPDATE t SET code = CASE code WHEN 'C' THEN 'd' ELSE 'c' END WHERE id > 2;
-- @equal
BEGIN;
INSERT INTO t VALUES (5, 'z', 5);
DELETE FROM t WHERE id = 1;
COMMIT;
