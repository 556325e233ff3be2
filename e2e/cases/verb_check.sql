-- check names every fault at once, even several of one table, and changes nothing. run names them all too.
CREATE TABLE fine (id int PRIMARY KEY, amount numeric(5, 2), secret text);
CREATE TABLE other (id int PRIMARY KEY, n int);
CREATE TABLE keyless (n int);
INSERT INTO fine VALUES (1, 1.5), (2, 'NaN');
-- @prepare
REVOKE SELECT ON keyless FROM ${user};
DROP PUBLICATION flink_pub;
-- @sink CREATE TABLE other (id int, n int) DUPLICATE KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ('replication_num' = '1');
-- @pipeline
--   transform:
--     - {source-table: public.fine, projection: "id, amount"}
--     - {source-table: public.fin, filter: id > 0}
-- @run 1 check
--   GRANT SELECT ON "public"."keyless"
--   public.keyless has no primary key
--   CREATE PUBLICATION "flink_pub" FOR TABLE ONLY "public"."fine", ONLY "public"."other"
--   ${sink}.other exists and is not a primary-key table
--   1 of 2 sampled rows of public.fine would be set aside; column amount
--   the projection for public.fine leaves out secret
--   did you mean `public.fine`?
--   ALTER DEFAULT PRIVILEGES
--   nothing limits the WAL
--   4 errors
-- @run 1 run --listen off
--   CREATE PUBLICATION "flink_pub"
--   public.keyless has no primary key
--   ${sink}.other exists and is not a primary-key table
DROP TABLE keyless;
DELETE FROM fine WHERE id = 2;
CREATE PUBLICATION flink_pub FOR TABLE fine, other;
-- @sink DROP TABLE other;
-- @pipeline transform: null
-- @run 0 check --ddl
--   CREATE TABLE IF NOT EXISTS `${sink}`.`fine`
--   DECIMAL(5,2)
--   Ready to run
-- A mask that misses its column would let the values through.
-- @pipeline source: {debezium.column.mask.with.3.chars: public.fine.secrets}
-- @run 2 check
--   did you mean `public.fine.secret`?
-- @run 2 run --listen off
--   did you mean `public.fine.secret`?
-- @source-returns SELECT count(*) FROM pg_replication_slots WHERE slot_name = '${slot}'
--   0
-- @sink-returns SELECT count(*) FROM information_schema.tables WHERE table_schema = '${sink}'
--   0
-- @pipeline source: {debezium.column.mask.with.3.chars: null}
-- @start
-- @logs nothing limits the WAL
-- @equal
-- @run 0 check --json
--   "sink":"${sink}.fine","action":"follow"
