-- The front end's redirect damages a table name that is not ASCII.
CREATE TABLE "订单" ("编号" int PRIMARY KEY, "城市" text);
INSERT INTO "订单" VALUES (1, '上海');
-- @start
-- @equal
INSERT INTO "订单" VALUES (2, '北京');
DELETE FROM "订单" WHERE "编号" = 1;
