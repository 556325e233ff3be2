-- A changed file copies only the tables whose result changes.
-- @pipeline
--   source: {tables.exclude: '${db}.public.later'}
--   transform:
--     - {source-table: public.computed, projection: 'id, n + 1 AS n'}
--     - {source-table: public.filtered, filter: n > 10}
--     - {source-table: public.respelled, projection: 'id, n * 2 AS n'}
CREATE TABLE steady (id int PRIMARY KEY, n int);
INSERT INTO steady SELECT g, g FROM generate_series(1, 20) g;
DO $$ DECLARE name text; BEGIN
    FOREACH name IN ARRAY '{later, computed, filtered, respelled, rerouted, paused, narrowed}'::text[] LOOP
        EXECUTE format('CREATE TABLE %I (LIKE steady INCLUDING ALL); INSERT INTO %1$I TABLE steady', name);
    END LOOP;
END $$;
-- @ignore later
-- @compare computed
--   SELECT id, n + 1 AS n FROM computed
-- @compare filtered
--   SELECT * FROM filtered WHERE n > 10
-- @compare respelled
--   SELECT id, n * 2 AS n FROM respelled
-- @start
-- @equal
-- @stop
-- @mark steady
-- @mark respelled
-- @pipeline
--   source: {tables.exclude: '${db}.public.paused'}
--   pipeline: {route-mode: FIRST_MATCH}
--   route:
--     - {source-table: public.rerouted, sink-table: "${sink}.elsewhere"}
--     - {source-table: 'public.\.*', sink-table: "${sink}.<>", replace-symbol: <>}
--   transform:
--     - {source-table: public.respelled, projection: 'id,  n*2  as n', description: the same}
--     - {source-table: public.computed, projection: 'id, n + 2 AS n, n AS original'}
--     - {source-table: public.filtered, filter: n < 15}
--     - {source-table: public.narrowed, projection: id}
DELETE FROM rerouted WHERE id = 1;
DELETE FROM paused WHERE id = 1;
-- @ignore paused
-- @ignore rerouted
-- @compare later
--   TABLE later
-- @compare elsewhere
--   TABLE rerouted
-- @compare computed
--   SELECT id, n + 2 AS n, n AS original FROM computed
-- @compare filtered
--   SELECT * FROM filtered WHERE n < 15
-- @compare narrowed
--   SELECT id FROM narrowed
-- @start
-- @equal
UPDATE narrowed SET n = 0 WHERE id < 5;
-- @loaded steady 0
-- @loaded respelled 0
-- @sink-returns SELECT count(*) FROM rerouted
--   20
-- Going back makes up for all that was missed.
-- @stop
-- @pipeline
--   source: {tables.exclude: null}
--   route: [{source-table: 'public.\.*', sink-table: "${sink}.<>", replace-symbol: <>}]
--   transform: null
-- @ignore elsewhere
-- @compare paused
--   TABLE paused
-- @compare rerouted
--   TABLE rerouted
-- @compare computed
--   TABLE computed
-- @compare filtered
--   TABLE filtered
-- @compare respelled
--   TABLE respelled
-- @compare narrowed
--   TABLE narrowed
-- @start
