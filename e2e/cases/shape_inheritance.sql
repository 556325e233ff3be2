-- A parent and its children are separate tables.
CREATE TABLE parent (id int PRIMARY KEY, n int);
CREATE TABLE child (extra text, PRIMARY KEY (id)) INHERITS (parent);
CREATE TABLE keyless () INHERITS (parent);
INSERT INTO parent VALUES (1, 1), (2, 2);
INSERT INTO child VALUES (1, 10, 'x'), (3, 30, 'y');
INSERT INTO keyless VALUES (4, 40);
-- @start
-- @state public.keyless stopped
--   has no primary key
-- @equal
ALTER TABLE parent ADD c int DEFAULT 5;
UPDATE parent SET n = n + 1;
DELETE FROM ONLY parent WHERE id = 1;
-- @equal
TRUNCATE ONLY parent;
