-- No default or NOT NULL in the source gets in the way, not even of a delete, which carries only the key.
CREATE TABLE t (
    id      bigserial PRIMARY KEY,
    at      timestamp NOT NULL DEFAULT now(),
    chance  float8 NOT NULL DEFAULT random(),
    label   text NOT NULL DEFAULT 'it''s "new"',
    doc     jsonb NOT NULL DEFAULT '{}',
    numbers int[] DEFAULT '{1}'
);
INSERT INTO t DEFAULT VALUES;
-- @start
-- @equal
INSERT INTO t DEFAULT VALUES;
INSERT INTO t (numbers) VALUES (NULL);
DELETE FROM t WHERE id = 1;
