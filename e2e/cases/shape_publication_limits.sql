-- Row filters, column lists and publish options are refused by name. A schema's publication works.
-- @requires 15
CREATE TABLE filtered (id int PRIMARY KEY, n int);
CREATE TABLE listed (id int PRIMARY KEY, n int);
CREATE TABLE good (id int PRIMARY KEY, n int);
INSERT INTO filtered VALUES (1, 1), (2, 2);
INSERT INTO listed TABLE filtered;
INSERT INTO good TABLE filtered;
CREATE PUBLICATION flink_pub FOR TABLE good, filtered WHERE (id > 1), listed (id);
-- @start
-- @state public.filtered stopped
--   row filter
-- @state public.listed stopped
--   column list
-- @equal
ALTER PUBLICATION flink_pub SET (publish = 'insert, update');
DELETE FROM good WHERE id = 1;
-- @state public.good stopped
--   does not publish delete
ALTER PUBLICATION flink_pub SET TABLES IN SCHEMA public;
ALTER PUBLICATION flink_pub SET (publish = 'insert, update, delete, truncate');
-- @state public.filtered live
-- @state public.listed live
-- @state public.good live
-- @equal
-- A table that leaves the schema for a moment leaves the publication too.
CREATE SCHEMA away;
BEGIN;
ALTER TABLE good SET SCHEMA away;
INSERT INTO away.good VALUES (3, 3);
ALTER TABLE away.good SET SCHEMA public;
COMMIT;
