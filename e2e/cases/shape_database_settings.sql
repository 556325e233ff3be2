-- The settings of the database and of the role change no value.
ALTER DATABASE ${db} SET DateStyle = 'SQL, DMY';
ALTER DATABASE ${db} SET TimeZone = 'Asia/Kathmandu';
ALTER DATABASE ${db} SET IntervalStyle = sql_standard;
ALTER DATABASE ${db} SET bytea_output = escape;
ALTER DATABASE ${db} SET extra_float_digits = -10;
ALTER ROLE ${user} SET client_encoding = LATIN1;
ALTER ROLE ${user} SET standard_conforming_strings = off;
ALTER ROLE ${user} SET array_nulls = off;
ALTER ROLE ${user} SET search_path = '';
ALTER ROLE ${user} SET quote_all_identifiers = on;
ALTER ROLE ${user} SET default_transaction_isolation = serializable;
ALTER ROLE ${user} SET default_transaction_read_only = on;
ALTER ROLE ${user} SET statement_timeout = 1;
ALTER ROLE ${user} SET idle_in_transaction_session_timeout = 1;
CREATE TABLE t (name text, day date, at timestamp, zoned timestamptz, span interval, raw bytea, f float8, during tstzrange, body text, PRIMARY KEY (name, day, zoned));
INSERT INTO t VALUES (E'名\\é''', '2020-02-03', '2020-02-03 04:05:06.7', '2020-02-03 04:05+08', '1 year -2 days 03:04', '\x00ff5c', 0.1::float8 + 0.2,
    '[2020-02-03 00:00+00,)', (SELECT string_agg(md5(g::text), '') FROM generate_series(1, 200) g));
-- @start
-- @equal
ALTER TABLE t ADD added date DEFAULT '2020-02-03', ADD path text DEFAULT E'a\\b';
-- The large value is read back by its key.
UPDATE t SET day = day + 1;
