-- verify finds each kind of difference under plain, compound and computed keys, and a repair loads only those rows.
CREATE TABLE plain (id int PRIMARY KEY, note text, at timestamptz DEFAULT now());
CREATE TABLE compound (code text, day date, n int, PRIMARY KEY (code, day));
CREATE TABLE computed (id int PRIMARY KEY, n int);
CREATE TABLE soft (id int PRIMARY KEY, n int);
INSERT INTO plain SELECT i, 'note ' || i FROM generate_series(1, 200) i;
INSERT INTO compound VALUES ('a"b', '2024-01-01', 1), ('c', '2024-01-02', 2);
INSERT INTO computed VALUES (1, 1), (2, 2);
INSERT INTO soft VALUES (1, 1), (2, 2);
-- @pipeline
--   transform:
--     - {source-table: public.computed, projection: "id * 10 AS k, n", primary-keys: k}
--     - {source-table: public.soft, projection: '\*, __data_event_type__ AS op', converter-after-transform: SOFT_DELETE}
-- @compare computed
--   SELECT id * 10 AS k, n FROM computed
-- @ignore soft
-- @run 1 verify
--   has not run yet
-- @start
-- @equal
DELETE FROM soft WHERE id = 1;
-- @run 0 wait
-- @run 0 verify
--   1 deleted row kept; not compared: op
--   4 tables: 4 equal
-- @sink
--   DELETE FROM plain WHERE id <= 12;
--   UPDATE plain SET note = NULL WHERE id = 50;
--   INSERT INTO plain (id) VALUES (999);
--   INSERT INTO compound VALUES ('gone', '2024-01-01', 1);
--   UPDATE compound SET n = 7 WHERE n = 1;
--   INSERT INTO computed VALUES (15, 1);
--   UPDATE soft SET n = 7 WHERE id = 2;
-- @mark plain
-- @run 1 verify
--   12 missing
--   and 2 more
--   id=50
--   id=999
--   code="gone", day=2024-01-01
--   code="a\"b", day=2024-01-01
--   k=15
--   0 equal, 4 differs
-- @run 0 verify --repair
--   14 rows repaired
-- @loaded plain 14
-- @equal
-- @run 2 verify absent
--   no table "absent"
-- @stop
UPDATE plain SET note = 'later' WHERE id = 7;
-- @run 1 verify plain --json
--   "different":{"count":1,"keys":["id=7"]}
--   "running":false
-- @run 1 verify --repair
--   only a running walrock can repair
-- A column that the policy keeps out of the sink is a difference, though every row is there.
-- @pipeline pipeline: {schema.change.behavior: ignore}
ALTER TABLE compound ADD late int;
-- @start
-- @state public.compound differs
-- @run 1 verify compound
--   the sink lacks: late
