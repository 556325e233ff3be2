-- Every kind of key and replica identity finds its row again.
CREATE EXTENSION citext;
CREATE TABLE composite (note text, b text, a int, PRIMARY KEY (a, b));
INSERT INTO composite VALUES ('x', '', 1), ('x', 'a', 1), ('x', 'A', 1), ('x', 'a ', 1), ('x', E'名\t"\\', 2);
CREATE TABLE adjoining (a text, b text, PRIMARY KEY (a, b));
INSERT INTO adjoining VALUES ('ab', 'c'), ('a', 'bc'), ('', 'abc');
CREATE TABLE typed (u uuid, d numeric(6, 2), at timestamp, zoned timestamptz, day date, flag bool, raw bytea, n int, PRIMARY KEY (u, d, at, zoned, day, flag, raw));
INSERT INTO typed SELECT md5('')::uuid, 1.5, timestamp '2020-01-01' + g * interval '1 microsecond', '2020-01-01 00:00+08', '2020-01-01', true, '\x00', g FROM generate_series(1, 3) g;
CREATE TABLE respelled (name citext, d numeric, f float8, n int, PRIMARY KEY (name, d, f));
INSERT INTO respelled VALUES ('Ab', 1.0, 0, 1), ('cd', 2.0, 0, 2);
CREATE TABLE by_index (id int PRIMARY KEY, code text NOT NULL UNIQUE, n int);
ALTER TABLE by_index REPLICA IDENTITY USING INDEX by_index_code_key;
CREATE TABLE only_index (id int, code text NOT NULL UNIQUE, n int);
ALTER TABLE only_index REPLICA IDENTITY USING INDEX only_index_code_key;
CREATE TABLE full_key (id int PRIMARY KEY, code text, n int);
CREATE TABLE full_unique (id int UNIQUE, code text NOT NULL, n int NOT NULL);
CREATE UNIQUE INDEX ON full_unique (n) WHERE n > 100;
CREATE UNIQUE INDEX ON full_unique (lower(code));
CREATE UNIQUE INDEX ON full_unique (code);
CREATE TABLE full_named (id int, code text, n int);
CREATE TABLE deferred (id int PRIMARY KEY DEFERRABLE INITIALLY DEFERRED, code text, n int);
-- @pipeline transform: [{source-table: public.full_named, primary-keys: code}]
DO $$ DECLARE name text; BEGIN
    FOREACH name IN ARRAY '{by_index, only_index, full_key, full_unique, full_named, deferred}'::text[] LOOP
        EXECUTE format('INSERT INTO %I SELECT g, ''c'' || g, 0 FROM generate_series(1, 5) g', name);
        IF name !~ 'index' THEN
            EXECUTE format('ALTER TABLE %I REPLICA IDENTITY FULL', name);
        END IF;
    END LOOP;
END $$;
-- @start
-- @equal
DELETE FROM composite WHERE b = 'a';
UPDATE composite SET a = 3 WHERE b <> 'A';
UPDATE adjoining SET a = a;
DELETE FROM adjoining WHERE a = 'a';
DELETE FROM typed WHERE n = 1;
UPDATE typed SET d = 2, raw = '\xff' WHERE n = 2;
UPDATE respelled SET name = 'AB' WHERE n = 1;
UPDATE respelled SET d = 2.00, f = '-0' WHERE n = 2;
DO $$ DECLARE name text; BEGIN
    FOREACH name IN ARRAY '{by_index, only_index, full_key, full_unique, full_named}'::text[] LOOP
        EXECUTE format('DELETE FROM %I WHERE id = 1; UPDATE %1$I SET id = 20 WHERE id = 2; UPDATE %1$I SET code = ''moved'' WHERE id = 3;
            UPDATE %1$I SET n = 1 WHERE id = 4', name);
    END LOOP;
END $$;
-- A deferrable key is held by two rows for a moment.
UPDATE deferred SET id = id + 1;
-- @equal
BEGIN;
UPDATE deferred SET id = 5 - id WHERE id IN (2, 3);
INSERT INTO deferred VALUES (4, 'twin', 1);
DELETE FROM deferred WHERE code = 'twin';
INSERT INTO deferred VALUES (5, 'heir', 1);
DELETE FROM deferred WHERE id = 5 AND n = 0;
COMMIT;
