-- A changed key deletes the old row and inserts the new one.
CREATE TABLE plain (id int PRIMARY KEY, note text);
CREATE TABLE whole (id int PRIMARY KEY, note text);
ALTER TABLE whole REPLICA IDENTITY FULL;
-- StarRocks wants key columns first and in key order.
CREATE TABLE pair (note text, b text, a int, PRIMARY KEY (a, b));
INSERT INTO plain SELECT g, 'row ' || g FROM generate_series(1, 10) g;
INSERT INTO whole SELECT * FROM plain;
INSERT INTO pair VALUES ('x', 'bc', 1), ('y', 'c', 1), ('z', '', 11), ('w', '1', 1);
-- @start
-- @equal
UPDATE plain SET id = id + 100 WHERE id > 5;
UPDATE whole SET id = id + 100 WHERE id > 5;
UPDATE pair SET b = 'moved' WHERE b = 'c';
DELETE FROM pair WHERE b = '';
-- @equal

-- Two rows trade keys, and a third goes away and back.
BEGIN;
UPDATE plain SET id = -1 WHERE id = 1;
UPDATE plain SET id = 1 WHERE id = 2;
UPDATE plain SET id = 2 WHERE id = -1;
UPDATE plain SET id = -3 WHERE id = 3;
UPDATE plain SET id = 3 WHERE id = -3;
UPDATE whole SET id = -1 WHERE id = 1;
INSERT INTO whole VALUES (1, 'takes the freed key');
COMMIT;
