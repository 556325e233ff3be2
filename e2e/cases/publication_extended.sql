-- A selected table that the publication lacks is added when the account may.
CREATE TABLE published (id int PRIMARY KEY);
CREATE TABLE forgotten (id int PRIMARY KEY);
INSERT INTO forgotten VALUES (1);
CREATE PUBLICATION flink_pub FOR TABLE published;
ALTER PUBLICATION flink_pub OWNER TO ${user};
ALTER TABLE forgotten OWNER TO ${user};
-- @start
-- @equal
INSERT INTO published VALUES (1);
INSERT INTO forgotten VALUES (2);
