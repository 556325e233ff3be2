-- A change to a type can change how stored values read, with no row sent and no table altered.
CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE TYPE size AS ENUM ('small', 'large');
CREATE TYPE growing AS ENUM ('one');
CREATE TYPE place AS (city text, zip int);
CREATE TYPE pair AS (a int, b int);
CREATE TYPE feeling AS (m mood, strength int);
CREATE TYPE mood_range AS RANGE (subtype = mood);
CREATE DOMAIN temper AS mood;
CREATE TABLE plain (id int PRIMARY KEY, v mood DEFAULT 'sad');
CREATE TABLE in_array (id int PRIMARY KEY, v mood[] DEFAULT '{sad,glad}');
CREATE TABLE in_domain (id int PRIMARY KEY, v temper DEFAULT 'sad');
CREATE TABLE in_composite (id int PRIMARY KEY, v feeling DEFAULT '(sad,1)');
CREATE TABLE in_range (id int PRIMARY KEY, v mood_range DEFAULT '[sad,glad]');
CREATE TABLE in_key (id int, v mood DEFAULT 'sad', PRIMARY KEY (id, v));
CREATE TABLE traded (id int PRIMARY KEY, v size DEFAULT 'small');
CREATE TABLE gained (id int PRIMARY KEY, v place DEFAULT '(Oslo,1)');
CREATE TABLE lost (id int PRIMARY KEY, v pair DEFAULT '(1,2)');
CREATE TABLE added (id int PRIMARY KEY, v growing DEFAULT 'one');
CREATE TABLE relabelled (id int PRIMARY KEY, v int DEFAULT -1, net cidr DEFAULT '10.0.0.1/32');
DO $$ DECLARE name text; BEGIN
    FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = 'public' LOOP
        EXECUTE format('INSERT INTO %I (id) SELECT generate_series(1, 10)', name);
    END LOOP;
END $$;
-- @start
-- @equal
-- @mark added
ALTER TYPE mood RENAME VALUE 'sad' TO 'rather down in the dumps';
BEGIN;
ALTER TYPE size RENAME VALUE 'small' TO 'spare';
ALTER TYPE size RENAME VALUE 'large' TO 'small';
ALTER TYPE size RENAME VALUE 'spare' TO 'large';
COMMIT;
ALTER TYPE place ADD ATTRIBUTE country text;
ALTER TYPE pair DROP ATTRIBUTE a;
-- These casts rewrite nothing, and yet the values read differently.
ALTER TABLE relabelled ALTER v TYPE oid, ALTER net TYPE inet;
ALTER TYPE growing ADD VALUE 'two';
ALTER TYPE growing RENAME TO grown;
INSERT INTO added VALUES (11, 'two');
-- @equal
-- @loaded added 1
-- A label that is renamed and renamed back, with a row written between.
-- @stop
ALTER TYPE grown RENAME VALUE 'one' TO 'uno';
INSERT INTO added VALUES (12, 'uno');
ALTER TYPE grown RENAME VALUE 'uno' TO 'one';
ALTER TYPE size ADD VALUE 'medum';
INSERT INTO traded VALUES (11, 'medum');
ALTER TYPE size RENAME VALUE 'medum' TO 'medium';
-- @start
