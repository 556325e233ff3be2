-- A hashed key stays hidden when its row is set aside.
-- @pipeline source: {debezium.column.mask.hash.v2.MD5.with.salt.pepper: public.t.email}
CREATE TABLE t (email text, day date, PRIMARY KEY (email, day));
INSERT INTO t VALUES ('alice@example.com', 'infinity');
-- @start
-- @state public.t differs
-- @stop
-- @sink-returns SELECT count(*) FROM _walrock_state WHERE body LIKE '%7820564db1dfcc1818ea2e1cb5b41e7a%'
--   1
-- @sink-returns SELECT count(*) FROM _walrock_state WHERE body LIKE '%alice%'
--   0
-- @no-final-check
