-- An update does not carry the large values that it leaves alone. They must stay.
CREATE TABLE plain (id int PRIMARY KEY, n int, body text, doc jsonb);
CREATE TABLE whole (LIKE plain INCLUDING ALL);
ALTER TABLE plain ALTER body SET STORAGE EXTERNAL, ALTER doc SET STORAGE EXTERNAL;
ALTER TABLE whole ALTER body SET STORAGE EXTERNAL, ALTER doc SET STORAGE EXTERNAL, REPLICA IDENTITY FULL;
INSERT INTO plain SELECT g, 0, repeat(md5(g::text), 400), jsonb_build_object('text', repeat(g::text, 9000)) FROM generate_series(1, 6) g;
INSERT INTO whole SELECT * FROM plain;
-- @start
-- @equal
UPDATE plain SET n = 1;
UPDATE whole SET n = 1;
-- @equal

-- Each row leaves other columns alone.
BEGIN;
UPDATE plain SET body = repeat('new', 5000) WHERE id = 1;
UPDATE plain SET doc = NULL WHERE id = 2;
UPDATE plain SET n = 2 WHERE id = 3;
COMMIT;
-- @equal

-- The value is earlier in the same batch.
BEGIN;
INSERT INTO plain VALUES (7, 0, repeat('fresh', 5000), NULL);
UPDATE plain SET n = 3 WHERE id IN (7, 1);
COMMIT;
-- @equal

-- The sink has no row under the new key to keep the value from.
UPDATE plain SET id = 104 WHERE id = 4;
UPDATE whole SET id = 104 WHERE id = 4;
-- @equal

-- By the time that the value is wanted, its row has moved or gone.
-- @stop
UPDATE plain SET n = 4 WHERE id IN (5, 6);
UPDATE plain SET id = 105 WHERE id = 5;
DELETE FROM plain WHERE id = 6;
-- @start
