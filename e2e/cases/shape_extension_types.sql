-- Extension types, and domains, enums and composites inside each other.
CREATE EXTENSION hstore;
CREATE EXTENSION citext;
CREATE EXTENSION ltree;
CREATE TYPE mood AS ENUM ('', 'NULL', 'a "b", {c}');
CREATE TYPE place AS (city text, tags text[], at timestamptz);
CREATE DOMAIN code AS varchar(3);
CREATE DOMAIN strict_code AS code NOT NULL DEFAULT '名名名';
CREATE DOMAIN numbers AS numeric(5, 2)[];
CREATE DOMAIN document AS jsonb;
CREATE DOMAIN moment AS timestamptz;
CREATE TABLE t (path ltree PRIMARY KEY, pairs hstore, name citext, names citext[], all_pairs hstore[], moods mood[], places place[], home place,
    c strict_code, ns numbers, doc document, at moment, cash money, markup xml, lsn pg_lsn, query tsquery, class regclass, letter "char", label name);
INSERT INTO t VALUES ('a.b', 'k=>"v \"q\"", n=>NULL', 'MiXed', '{A,NULL,"NULL"}', ARRAY['a=>1'::hstore, ''], enum_range(NULL::mood),
    ARRAY[ROW('a,"b"', '{x,"y z"}', '2020-01-01 00:00+08')::place, NULL], ROW(NULL, NULL, NULL), DEFAULT, '{1.5,NULL}', '{"a": null}', '2020-01-01 00:00+08',
    -1234.5, E'<a b="c">\n</a>', '1/2', 'a & !b', 'pg_class', 'x', 'name');
INSERT INTO t (path) VALUES ('');
-- @start
-- @equal
UPDATE t SET path = path || 'moved';
