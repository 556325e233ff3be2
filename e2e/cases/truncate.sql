-- TRUNCATE is followed, in its place among the other changes. PostgreSQL 10 does not send it.
-- @requires 11
CREATE TABLE parent (id int PRIMARY KEY, note text);
CREATE TABLE child (id int PRIMARY KEY, parent int REFERENCES parent);
CREATE TABLE bystander (id int PRIMARY KEY);
INSERT INTO parent SELECT g, 'old' FROM generate_series(1, 50) g;
INSERT INTO child SELECT g, g FROM generate_series(1, 50) g;
INSERT INTO bystander VALUES (1);
-- @start
-- @equal
TRUNCATE child;
-- @equal
BEGIN;
INSERT INTO child VALUES (1, 1);
TRUNCATE parent CASCADE;
INSERT INTO parent VALUES (1, 'after'), (99, 'after');
COMMIT;
-- @equal
-- @stop
TRUNCATE parent CASCADE;
INSERT INTO parent VALUES (2, 'while stopped');
-- @start
