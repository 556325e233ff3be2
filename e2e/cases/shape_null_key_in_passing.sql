-- A NULL key that is filled in later in the same transaction sets no row aside.
-- @pipeline transform: [{source-table: public.t, primary-keys: code}]
CREATE TABLE t (id int PRIMARY KEY, code int UNIQUE);
ALTER TABLE t REPLICA IDENTITY FULL;
-- @start
-- @equal
BEGIN;
INSERT INTO t VALUES (1, NULL);
UPDATE t SET code = 10 WHERE id = 1;
COMMIT;
