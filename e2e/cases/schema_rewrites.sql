-- Migrations that change old rows and send none, each on a table that then stays quiet.
CREATE TABLE volatile (id int PRIMARY KEY, n int, body text);
INSERT INTO volatile SELECT g, g, g::text FROM generate_series(1, 20) g;
DO $$ DECLARE name text; BEGIN
    FOREACH name IN ARRAY '{serial, stamped, documents, same_type, wider, to_text, to_number, narrower, readded, readded_other, default_moved, to_array, zoned, numbers}'::text[] LOOP
        EXECUTE format('CREATE TABLE %I (LIKE volatile INCLUDING ALL); INSERT INTO %1$I TABLE volatile', name);
    END LOOP;
END $$;
ALTER TABLE narrower ADD price numeric(10, 3) DEFAULT 1.555, ADD at timestamp DEFAULT '2020-01-01 00:00:00.7';
ALTER TABLE zoned ADD at timestamp DEFAULT '2020-01-01', ADD padded char(5) DEFAULT 'a';
ALTER TABLE numbers ADD price numeric(6, 2) DEFAULT 1.5, ADD ratio float4 DEFAULT 0.1, ADD day date DEFAULT '2020-01-01';
-- @start
-- @equal
ALTER TABLE volatile ADD chance float8 DEFAULT random();
ALTER TABLE serial ADD position serial;
ALTER TABLE stamped ADD at timestamptz DEFAULT now(), ADD ratio float8 DEFAULT 0.1, ADD raw bytea DEFAULT '\x00ff', ADD span interval DEFAULT '1 day';
ALTER TABLE documents ADD doc jsonb DEFAULT '{"a": [1]}', ADD tags text[] DEFAULT '{a,"b c"}';
ALTER TABLE same_type ALTER n TYPE int USING n * 100;
ALTER TABLE wider ALTER n TYPE bigint USING n * 10000000000;
ALTER TABLE to_text ALTER n TYPE text USING 'n' || n;
ALTER TABLE to_number ALTER body TYPE int USING body::int + 1;
ALTER TABLE narrower ALTER n TYPE smallint, ALTER price TYPE numeric(5, 1), ALTER at TYPE timestamp(0), ALTER body TYPE varchar(1) USING left(body, 1);
ALTER TABLE readded DROP body, ADD body text;
ALTER TABLE readded_other DROP body, ADD body int DEFAULT 7;
BEGIN;
ALTER TABLE default_moved ADD c int DEFAULT 5;
ALTER TABLE default_moved ALTER c SET DEFAULT 6;
CLUSTER default_moved USING default_moved_pkey;
COMMIT;
ALTER TABLE to_array ALTER n TYPE int[] USING ARRAY[n, n], ALTER body TYPE jsonb USING to_jsonb(body);
ALTER TABLE numbers ALTER price TYPE numeric, ALTER ratio TYPE float8, ALTER day TYPE timestamp;
SET TimeZone = 'Asia/Shanghai';
ALTER TABLE zoned ALTER at TYPE timestamptz, ALTER padded TYPE text;
-- @equal
-- @sink-returns SELECT body__old, body FROM readded WHERE id = 3
--   3 | NULL
-- @sink-returns SELECT data_type FROM information_schema.columns WHERE table_schema = '${sink}' AND table_name = 'to_number' AND column_name = 'body'
--   int
