-- Column changes under a transform, and under rules that hide a column.
-- @pipeline
--   source: {debezium.column.exclude.list: public.hidden.secret, debezium.column.mask.with.3.chars: public.masked.secret}
--   transform:
--     - {source-table: public.starred, projection: '\*, n + 1 AS next', filter: n > 1}
--     - {source-table: public.listed, projection: 'id, n'}
CREATE TABLE starred (id int PRIMARY KEY, n int, secret text);
INSERT INTO starred VALUES (1, 1, 'x'), (2, 2, 'y'), (3, 3, 'z');
DO $$ DECLARE name text; BEGIN
    FOREACH name IN ARRAY '{listed, hidden, masked}'::text[] LOOP
        EXECUTE format('CREATE TABLE %I (LIKE starred INCLUDING ALL); INSERT INTO %1$I TABLE starred', name);
    END LOOP;
END $$;
-- @compare starred
--   SELECT *, n + 1 AS next FROM starred WHERE n > 1
-- @compare listed
--   SELECT id, n FROM listed
-- @compare hidden
--   SELECT id, n FROM hidden
-- @compare masked
--   SELECT id, n, '***' AS secret FROM masked
-- @start
-- @equal
BEGIN;
ALTER TABLE starred ADD c int DEFAULT 5;
ALTER TABLE starred DROP n, ADD n int DEFAULT 7;
ALTER TABLE listed RENAME n TO m;
ALTER TABLE hidden RENAME secret TO private;
ALTER TABLE masked RENAME secret TO private;
DELETE FROM listed WHERE id = 1;
UPDATE hidden SET n = 0;
UPDATE masked SET n = 0;
COMMIT;
-- @state public.listed stopped
--   pipeline.yaml
-- A rename must not reveal what a rule hid.
-- @state public.hidden stopped
--   private
-- @state public.masked stopped
-- @logs msg=stopped table=${sink}.hidden
--   msg=stopped table=${sink}.masked
-- @sink-returns SELECT count(*) FROM information_schema.columns WHERE table_schema = '${sink}' AND column_name = 'private'
--   0
ALTER TABLE listed RENAME m TO n;
ALTER TABLE hidden RENAME private TO secret;
ALTER TABLE masked RENAME private TO secret;
-- @state public.listed live
-- @state public.hidden live
-- @state public.masked live
