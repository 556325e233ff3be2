-- check sees what run would: a partition's own table, a found table's narrower key, and a rename that unhides a column.
-- @requires 11
CREATE TABLE events (id int PRIMARY KEY) PARTITION BY RANGE (id);
CREATE TABLE events_1 PARTITION OF events FOR VALUES FROM (0) TO (10);
CREATE TABLE shop_a (id int PRIMARY KEY);
CREATE TABLE shop_b (id int PRIMARY KEY);
CREATE TABLE masked (id int PRIMARY KEY, card text);
-- @sink
--   CREATE TABLE events_1 (id INT NOT NULL) PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1");
--   CREATE TABLE shops (id INT NOT NULL, origin VARCHAR(40) NULL) PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1");
-- @pipeline
--   source: {debezium.column.mask.with.3.chars: public.masked.card}
--   pipeline: {route-mode: FIRST_MATCH}
--   route:
--     - {source-table: public.shop_\.*, sink-table: "${sink}.shops"}
--     - {source-table: public.\.*, sink-table: "${sink}.<>", replace-symbol: <>}
--   transform:
--     - {source-table: public.shop_a, projection: "id, 'a' AS origin", partition-keys: origin}
--     - {source-table: public.shop_b, projection: "id, 'b' AS origin", partition-keys: origin}
-- @run 1 check
--   ${sink}.events_1 holds partition public.events_1 alone
--   rows of public.shop_a, public.shop_b overwrite and delete each other
-- @sink DROP TABLE events_1;
-- @run 0 check
-- @start
-- @state public.masked live
-- @stop
ALTER TABLE masked RENAME TO cards;
-- @run 1 check
--   public.masked.card is now public.cards.card
-- @no-final-check
