-- A changed key gets a new table, which is swapped in.
CREATE TABLE widened (id int PRIMARY KEY, tenant int NOT NULL, note text);
INSERT INTO widened SELECT g, g + 100, 'old' FROM generate_series(1, 20) g;
DO $$ DECLARE name text; BEGIN
    FOREACH name IN ARRAY '{to_text, extended, moved, moved_full, renumbered, replaced, reindexed}'::text[] LOOP
        EXECUTE format('CREATE TABLE %I (LIKE widened INCLUDING ALL); INSERT INTO %1$I TABLE widened', name);
    END LOOP;
END $$;
ALTER TABLE moved_full REPLICA IDENTITY FULL;
-- @start
-- @equal
-- @mark reindexed
BEGIN;
DELETE FROM widened WHERE id = 1;
ALTER TABLE widened ALTER id TYPE bigint;
INSERT INTO widened VALUES (10000000000, 1, 'large');
ALTER TABLE to_text ALTER id TYPE text USING 'k' || id;
ALTER TABLE extended DROP CONSTRAINT extended_pkey, ADD PRIMARY KEY (tenant, id);
INSERT INTO extended VALUES (1, 2, 'same id');
DELETE FROM moved WHERE id = 1;
ALTER TABLE moved DROP CONSTRAINT moved_pkey, ADD PRIMARY KEY (tenant);
UPDATE moved SET id = 0;
ALTER TABLE moved_full DROP CONSTRAINT moved_full_pkey, ADD PRIMARY KEY (tenant);
UPDATE moved_full SET id = 0;
ALTER TABLE renumbered ALTER id TYPE int USING id + 10;
ALTER TABLE replaced DROP id, ADD id serial PRIMARY KEY;
ALTER TABLE reindexed DROP CONSTRAINT reindexed_pkey, ADD PRIMARY KEY (id);
DELETE FROM reindexed WHERE id = 1;
COMMIT;
-- @equal
-- @loaded reindexed 1
-- A second change, and the stream under the new keys.
ALTER TABLE widened ALTER id TYPE numeric(20);
DELETE FROM widened WHERE id = 2;
DELETE FROM extended WHERE tenant = 2;
UPDATE moved SET tenant = 1 WHERE tenant = 105;
-- @equal
-- While the key is away, rows that share an id come and go.
-- @stop
ALTER TABLE reindexed REPLICA IDENTITY FULL, DROP CONSTRAINT reindexed_pkey;
INSERT INTO reindexed VALUES (2, 0, 'twin');
DELETE FROM reindexed WHERE note = 'twin';
ALTER TABLE reindexed ADD PRIMARY KEY (id), REPLICA IDENTITY DEFAULT;
CREATE UNIQUE INDEX by_tenant ON renumbered (tenant);
ALTER TABLE renumbered REPLICA IDENTITY USING INDEX by_tenant;
DELETE FROM renumbered WHERE id = 11;
UPDATE renumbered SET id = 1000 WHERE id = 12;
ALTER TABLE renumbered REPLICA IDENTITY DEFAULT;
-- @start
