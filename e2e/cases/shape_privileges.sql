-- Row security and a lost grant stop a table by name, and it catches up once they are put right.
CREATE TABLE good (id int PRIMARY KEY);
CREATE TABLE guarded (id int PRIMARY KEY);
CREATE TABLE revoked (id int PRIMARY KEY);
INSERT INTO guarded VALUES (1), (2);
INSERT INTO revoked VALUES (1), (2);
ALTER TABLE guarded ENABLE ROW LEVEL SECURITY;
CREATE POLICY some_rows ON guarded USING (id = 1);
-- @start
-- @state public.guarded stopped
--   BYPASSRLS
-- @equal
REVOKE SELECT ON revoked FROM ${user};
-- @state public.revoked stopped
--   GRANT SELECT
DELETE FROM revoked WHERE id = 1;
ALTER ROLE ${user} BYPASSRLS;
GRANT SELECT ON revoked TO ${user};
-- @state public.guarded live
-- @state public.revoked live
