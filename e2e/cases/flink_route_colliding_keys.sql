-- Sources that share a key are named, and the transform that status proposes separates them.
-- @pipeline
--   route:
--     - {source-table: 'public.\.*', sink-table: '${sink}.merged'}
CREATE TABLE east (id int PRIMARY KEY, n int);
CREATE TABLE west (id int PRIMARY KEY, n int);
INSERT INTO east VALUES (1, 10), (2, 20);
INSERT INTO west VALUES (2, 21), (3, 31);
-- @start
-- @state public.east differs
--   1 key is shared by several source rows
--   projection: \*, __schema_name__, __table_name__
-- @run 1 status --json
--   rows of public.east, public.west overwrite and delete each other
-- @stop
-- @pipeline
--   transform:
--     - {source-table: 'public.\.*', projection: '\*, __schema_name__, __table_name__', primary-keys: 'id, __schema_name__, __table_name__'}
-- @start
-- @state public.east live
-- @ignore east
-- @ignore west
-- @compare merged
--   SELECT *, 'east' AS __table_name__ FROM east UNION ALL SELECT *, 'west' FROM west
-- @equal
DELETE FROM east WHERE id = 2;
INSERT INTO east VALUES (3, 30);
-- @equal
TRUNCATE west;
