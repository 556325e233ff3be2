-- Migrations made while walrock is down, with rows written under each shape.
CREATE TABLE t (id int PRIMARY KEY, a text, b text, n int);
INSERT INTO t SELECT g, 'a' || g, 'b' || g, g FROM generate_series(1, 20) g;
DO $$ DECLARE name text; BEGIN
    FOREACH name IN ARRAY '{traded, traded_back, readded, retyped, retyped_back, large, emptied, shifted}'::text[] LOOP
        EXECUTE format('CREATE TABLE %I (LIKE t INCLUDING ALL); INSERT INTO %1$I TABLE t', name);
    END LOOP;
END $$;
UPDATE large SET a = (SELECT string_agg(md5(g::text), '') FROM generate_series(1, 200) g), b = (SELECT string_agg(md5((-g)::text), '') FROM generate_series(1, 200) g);
-- @start
-- @equal
-- @kill
UPDATE t SET n = -1 WHERE id = 1;
ALTER TABLE t ADD c int DEFAULT 5;
UPDATE t SET c = 6 WHERE id = 2;
ALTER TABLE t RENAME c TO d;
UPDATE t SET d = NULL WHERE id = 3;
ALTER TABLE t DROP a;
INSERT INTO t VALUES (21, 'b', 21, 8);
ALTER TABLE t RENAME id TO key;
DELETE FROM t WHERE key = 4;

UPDATE traded SET a = 'before' WHERE id = 1;
ALTER TABLE traded RENAME a TO spare;
ALTER TABLE traded RENAME b TO a;
ALTER TABLE traded RENAME spare TO b;
UPDATE traded SET a = 'after' WHERE id = 2;

ALTER TABLE traded_back RENAME a TO spare;
ALTER TABLE traded_back RENAME b TO a;
ALTER TABLE traded_back RENAME spare TO b;
UPDATE traded_back SET a = 'traded' WHERE id = 1;
ALTER TABLE traded_back RENAME a TO spare;
ALTER TABLE traded_back RENAME b TO a;
ALTER TABLE traded_back RENAME spare TO b;

UPDATE readded SET n = 100 WHERE id = 1;
ALTER TABLE readded DROP n;
UPDATE readded SET a = 'without' WHERE id = 2;
ALTER TABLE readded ADD n int;
UPDATE readded SET n = 300 WHERE id = 3;

UPDATE retyped SET n = 2, a = 'no number' WHERE id = 1;
ALTER TABLE retyped ALTER n TYPE int USING n * 100, ALTER a TYPE int USING length(a);
UPDATE retyped SET n = n + 1 WHERE id = 2;

ALTER TABLE retyped_back ALTER n TYPE text;
UPDATE retyped_back SET n = 'seven' WHERE id = 1;
ALTER TABLE retyped_back ALTER n TYPE int USING length(n);

UPDATE large SET n = 0 WHERE id = 1;
ALTER TABLE large DROP a;
UPDATE large SET id = 102 WHERE id = 2;
ALTER TABLE large RENAME b TO a;
UPDATE large SET n = 0 WHERE id = 3;

ALTER TABLE emptied ADD c int DEFAULT 5;
INSERT INTO emptied (id) VALUES (21);
TRUNCATE emptied;
ALTER TABLE emptied DROP b;
INSERT INTO emptied (id) VALUES (1);

-- Every name moves one place to the left, so the stream describes both shapes alike.
ALTER TABLE shifted DROP n;
UPDATE shifted SET a = 'first', b = 'second' WHERE id = 1;
ALTER TABLE shifted DROP a;
ALTER TABLE shifted RENAME b TO a;
ALTER TABLE shifted ADD b text;
UPDATE shifted SET b = 'third' WHERE id = 2;
-- @start
