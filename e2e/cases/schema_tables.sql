-- Tables are created, renamed, swapped and dropped under a publication of all tables.
ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO ${user};
CREATE PUBLICATION flink_pub FOR ALL TABLES;
CREATE TABLE steady (id int PRIMARY KEY, note text);
INSERT INTO steady SELECT g, 'old' FROM generate_series(1, 20) g;
DO $$ DECLARE name text; BEGIN
    FOREACH name IN ARRAY '{renamed, swapped, dropped, recreated, left_side, right_side, unlogged}'::text[] LOOP
        EXECUTE format('CREATE TABLE %I (LIKE steady INCLUDING ALL); INSERT INTO %1$I SELECT id + length(%1$L), %1$L FROM steady', name);
    END LOOP;
END $$;
-- @start
-- @equal
-- @mark steady
CREATE TABLE fresh AS TABLE steady;
ALTER TABLE fresh ADD PRIMARY KEY (id);
UPDATE renamed SET note = 'last' WHERE id = 10;
ALTER TABLE renamed RENAME TO new_name;
UPDATE new_name SET note = 'first' WHERE id = 11;
BEGIN;
ALTER TABLE swapped RENAME TO swapped_old;
CREATE TABLE swapped (LIKE swapped_old INCLUDING ALL);
INSERT INTO swapped VALUES (10, 'new'), (100, 'new');
UPDATE swapped_old SET note = 'must not reach swapped';
COMMIT;
INSERT INTO dropped VALUES (100, 'last');
DROP TABLE dropped;
BEGIN;
DROP TABLE recreated;
CREATE TABLE recreated (id int PRIMARY KEY, note int, more text);
INSERT INTO recreated VALUES (10, 1, 'new');
ALTER TABLE left_side RENAME TO spare;
ALTER TABLE right_side RENAME TO left_side;
ALTER TABLE spare RENAME TO right_side;
ALTER TABLE unlogged SET UNLOGGED;
DELETE FROM unlogged WHERE id < 15;
ALTER TABLE unlogged SET LOGGED;
COMMIT;
INSERT INTO steady VALUES (21, 'new');
-- @state public.dropped stopped
--   its rows stay
-- @state public.renamed stopped
-- @equal
-- @sink-returns SELECT count(*) FROM dropped
--   21
-- @sink-returns SELECT count(*) FROM renamed
--   20
-- @loaded steady 1
-- @run 0 resync public.dropped --prune
-- @sink-returns SELECT count(*) FROM dropped
--   0
-- A name that comes back takes over its sink table.
CREATE TABLE renamed (id int PRIMARY KEY, note text);
INSERT INTO renamed VALUES (10, 'back');
-- @state public.renamed live
