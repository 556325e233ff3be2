-- A table that cannot be followed is named with its fix, is never published, and holds up no other.
CREATE TABLE good (id int PRIMARY KEY);
CREATE TABLE keyless (id int);
CREATE TABLE keyless_full (id int UNIQUE);
ALTER TABLE keyless_full REPLICA IDENTITY FULL;
CREATE TABLE no_identity (id int PRIMARY KEY);
ALTER TABLE no_identity REPLICA IDENTITY NOTHING;
CREATE TABLE deferred (id int PRIMARY KEY DEFERRABLE);
CREATE TABLE lost_index (id int PRIMARY KEY, code int NOT NULL);
CREATE UNIQUE INDEX by_code ON lost_index (code);
ALTER TABLE lost_index REPLICA IDENTITY USING INDEX by_code;
DROP INDEX by_code;
CREATE UNLOGGED TABLE unlogged (id int PRIMARY KEY);
CREATE TABLE other_key (id int PRIMARY KEY, code int DEFAULT 1);
-- @pipeline transform: [{source-table: public.other_key, primary-keys: code}]
CREATE PUBLICATION flink_pub;
-- Owning all of it, walrock could publish any table.
GRANT CREATE ON DATABASE ${db} TO ${user};
ALTER PUBLICATION flink_pub OWNER TO ${user};
DO $$ DECLARE name text; BEGIN
    FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = 'public' LOOP
        EXECUTE format('ALTER TABLE %I OWNER TO ${user}; INSERT INTO %1$I SELECT %s', name, CASE name WHEN 'lost_index' THEN '1, 1' ELSE '1' END);
    END LOOP;
END $$;
-- @pipeline source: {debezium.publication.autocreate.mode: filtered}
-- @start
-- @state public.keyless stopped
--   ADD PRIMARY KEY
-- @state public.keyless_full stopped
--   has no primary key
-- @state public.no_identity stopped
--   REPLICA IDENTITY
-- @state public.deferred stopped
--   REPLICA IDENTITY FULL
-- @state public.lost_index stopped
--   REPLICA IDENTITY
-- @state public.unlogged stopped
--   SET LOGGED
-- @state public.other_key stopped
--   REPLICA IDENTITY FULL
-- @equal
-- @source-returns SELECT tablename FROM pg_publication_tables
--   good
-- The fixes are all that it takes.
ALTER TABLE keyless ADD PRIMARY KEY (id);
ALTER TABLE keyless_full ALTER id SET NOT NULL;
ALTER TABLE no_identity REPLICA IDENTITY DEFAULT;
ALTER TABLE deferred REPLICA IDENTITY FULL;
ALTER TABLE lost_index REPLICA IDENTITY DEFAULT;
ALTER TABLE unlogged SET LOGGED;
ALTER TABLE other_key REPLICA IDENTITY FULL;
-- @state public.keyless live
-- @state public.keyless_full live
-- @state public.no_identity live
-- @state public.deferred live
-- @state public.lost_index live
-- @state public.unlogged live
-- @state public.other_key live
UPDATE other_key SET code = 2;
