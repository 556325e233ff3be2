-- What someone does to a sink table by hand is noticed, and mended or named.
CREATE TABLE truncated (id int PRIMARY KEY, n int, note text);
INSERT INTO truncated SELECT g, g, 'note' FROM generate_series(1, 20) g;
DO $$ DECLARE name text; BEGIN
    FOREACH name IN ARRAY '{dropped, renamed, lost_column, renamed_column, retyped, extended, replaced, other_model}'::text[] LOOP
        EXECUTE format('CREATE TABLE %I (LIKE truncated INCLUDING ALL); INSERT INTO %1$I TABLE truncated', name);
    END LOOP;
END $$;
-- @start
-- @equal
-- @mark extended
-- @freeze
-- @sink
--   TRUNCATE TABLE truncated;
--   DROP TABLE dropped;
--   ALTER TABLE renamed RENAME put_away;
--   ALTER TABLE lost_column DROP COLUMN note;
--   ALTER TABLE renamed_column RENAME COLUMN note TO remark;
--   ALTER TABLE retyped MODIFY COLUMN n bigint;
--   ALTER TABLE extended ADD COLUMN origin varchar(10) DEFAULT "by hand";
--   DROP TABLE replaced;
--   CREATE TABLE replaced (id int NOT NULL, n bigint, note varchar(100)) PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1");
--   DROP TABLE other_model;
--   CREATE TABLE other_model (id int, n int, note varchar(100)) DUPLICATE KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1");
-- @thaw
UPDATE truncated SET n = 0 WHERE id = 1;
UPDATE dropped SET n = 0 WHERE id = 1;
UPDATE lost_column SET n = 0 WHERE id = 1;
INSERT INTO extended VALUES (21, 21, 'new');
-- @state public.other_model stopped
--   is not a primary-key table
-- @equal
-- @sink-returns SELECT count(*) FROM extended WHERE origin = 'by hand'
--   21
-- @loaded extended 1
-- @sink DROP TABLE other_model
-- @state public.other_model live
