-- A table that cannot be added to the publication is named with the statement to run. It is not copied and left to
-- freeze, and the others flow.
CREATE TABLE published (id int PRIMARY KEY);
CREATE TABLE forgotten (id int PRIMARY KEY);
INSERT INTO forgotten VALUES (1);
CREATE PUBLICATION flink_pub FOR TABLE published;
-- @start
-- @state public.forgotten stopped
--   ALTER PUBLICATION
--   ADD TABLE
--   forgotten
INSERT INTO published VALUES (1);
-- @equal
DELETE FROM forgotten;
INSERT INTO forgotten VALUES (2);
ALTER PUBLICATION flink_pub ADD TABLE forgotten;
-- @state public.forgotten live
-- @equal
INSERT INTO forgotten VALUES (3);
