-- A renamed column no longer matches its rule. What was hidden must not start to flow.
-- @pipeline source: {debezium.column.mask.with.3.chars: public.masked.card, debezium.column.exclude.list: "public.excluded.card,public.log_.*.card"}
CREATE TABLE masked (id int PRIMARY KEY, card text);
CREATE TABLE excluded (id int PRIMARY KEY, card text);
CREATE TABLE log_1 (id int PRIMARY KEY, card text);
CREATE TABLE log_2 (id int PRIMARY KEY, card text);
INSERT INTO masked VALUES (1, '4111');
INSERT INTO excluded VALUES (1, '4111');
-- @start
-- @state public.masked live
-- @state public.excluded live
BEGIN;
ALTER TABLE masked RENAME card TO pan;
ALTER TABLE excluded RENAME card TO pan;
INSERT INTO masked VALUES (2, '5500');
INSERT INTO excluded VALUES (2, '5500');
COMMIT;
-- @state public.masked stopped
--   pan, which the rule at
-- @state public.excluded stopped
--   pan, which the rule at
-- @logs msg=stopped table=${sink}.masked
--   msg=stopped table=${sink}.excluded
-- @sink-returns SELECT * FROM masked WHERE id = 1 OR card <> '***'
--   1 | ***
-- @sink-returns SELECT * FROM excluded WHERE id = 1
--   1
-- @stop
-- @pipeline source: {debezium.column.mask.with.3.chars: public.masked.pan, debezium.column.exclude.list: "public.excluded.pan,public.log_.*.card"}
-- @compare masked
--   SELECT id, '***' AS pan FROM masked
-- @compare excluded
--   SELECT id FROM excluded
-- @ignore log_1
-- @ignore log_2
-- @start
-- @state public.masked live
-- @state public.excluded live
-- @equal
-- A table that leaves a wildcard rule is stopped too, though the rule still matches another.
ALTER TABLE log_2 RENAME TO archive;
-- @logs which the rule at
-- @state public.archive stopped
--   which the rule at
-- @sink-returns SELECT count(*) FROM information_schema.tables WHERE table_schema = '${sink}' AND table_name = 'archive'
--   0
-- Nor does a renamed table start afresh with nothing hidden.
ALTER TABLE masked RENAME TO cards;
INSERT INTO cards VALUES (3, '4111');
-- @state public.cards stopped
--   debezium.column.mask.with.3.chars
-- @logs msg=stopped table=${sink}.cards
-- @sink-returns SELECT count(*) FROM information_schema.tables WHERE table_schema = '${sink}' AND table_name = 'cards'
--   0
-- @no-final-check
