-- Every other type arrives as PostgreSQL's text, and a domain as its base type.
CREATE TYPE mood AS ENUM ('sad', 'very happy');
CREATE TYPE place AS (city text, zip int);
CREATE DOMAIN price AS numeric(8, 2);
CREATE TABLE t (id int PRIMARY KEY, u uuid, m mood, clock time, zoned timetz, span interval, r int4range, net inet, mac macaddr,
    bits varbit, p point, words tsvector, home place, cost price);
INSERT INTO t VALUES (1, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 'very happy', '24:00', '01:02:03.456789+05:30', '1 year -2 days 03:04:05.6',
    '[1,5]', '192.0.2.1/24', '08:00:2b:01:02:03', '0101', '(1.5,-2)', 'fat cats', ROW('New "York"', NULL), 19.9);
INSERT INTO t (id) VALUES (2);
-- @start
-- @equal
-- @sink-returns SELECT column_name, data_type FROM information_schema.columns WHERE table_schema = '${sink}' AND table_name = 't' AND data_type <> 'varchar' ORDER BY ordinal_position
--   id | int
--   cost | decimal
-- The same values by the stream, as updates and under new keys.
UPDATE t SET id = id + 100;
