-- Awkward names work, and those that cannot are named before anything is created.
-- @pipeline source: {debezium.publication.name: '"Odd ''pub'', ""x"""'}
CREATE TABLE "Mixed Case" ("Id" int PRIMARY KEY, "two words" text, "select" int, "a,b" int, "it's" int, "say ""hi""" int, "a.b" int, "名" text, "100%" int, "$.x" int, "a:b" int,
    " padded " int DEFAULT 9, "back\slash" int DEFAULT 10, U&"two\000Alines" int DEFAULT 11, "1" int DEFAULT 12, "a[0]" int DEFAULT 13);
CREATE TABLE "order" ("key" int PRIMARY KEY, "group" text, "table" text);
CREATE TABLE "Order" (id int PRIMARY KEY);
CREATE TABLE "it's-100%?" (id int PRIMARY KEY);
CREATE TABLE "or.der" (id int PRIMARY KEY);
CREATE TABLE "../a#b" (id int PRIMARY KEY);
CREATE TABLE "back`tick" (id int PRIMARY KEY);
CREATE TABLE twins (id int PRIMARY KEY, "ID" int);
CREATE TABLE reserved (id int PRIMARY KEY, __op int);
CREATE TABLE _walrock_state (id int PRIMARY KEY);
CREATE PUBLICATION "Odd 'pub', ""x""" FOR ALL TABLES;
INSERT INTO "Mixed Case" VALUES (1, 'a', 1, 2, 3, 4, 5, '名', 6, 7, 8);
INSERT INTO "order" VALUES (1, 'g', (SELECT string_agg(md5(g::text), '') FROM generate_series(1, 200) g));
INSERT INTO "Order" VALUES (2);
INSERT INTO "it's-100%?" VALUES (1);
INSERT INTO "or.der" VALUES (1);
INSERT INTO "../a#b" VALUES (1);
INSERT INTO twins VALUES (1, 2);
-- @start
-- @state public.twins stopped
--   StarRocks ignores case
-- @state public.back`tick stopped
--   add a route
-- @state public.reserved stopped
--   __op
-- @state public._walrock_state stopped
--   add a route
-- @equal
-- @sink-returns SELECT count(*) FROM information_schema.tables WHERE table_schema = '${sink}' AND table_name IN ('twins', 'reserved')
--   0
ALTER TABLE "Mixed Case" ADD "new; --" int DEFAULT 1;
ALTER TABLE "Mixed Case" RENAME "a,b" TO "b, a";
UPDATE "Mixed Case" SET "Id" = 2;
UPDATE "order" SET "key" = 2;
UPDATE "it's-100%?" SET id = 2;
UPDATE "or.der" SET id = 2;
