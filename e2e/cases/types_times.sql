-- Dates and timestamps keep their microseconds, and the infinities become the ends of the range.
CREATE TABLE t (id int PRIMARY KEY, d date, ts timestamp, tz timestamptz);
INSERT INTO t VALUES
    (1, '2024-02-29', '2024-02-29 23:59:59.999999', '2024-03-01 00:30:00.000001+05:45'),
    (2, '0001-01-01', '1969-12-31 23:59:59.5', '1900-01-01 00:00:00-08'),
    (3, 'infinity', 'infinity', 'infinity'),
    (4, '-infinity', '-infinity', '-infinity'),
    (5, NULL, NULL, NULL);
-- @start
-- @equal
-- @sink-returns SELECT column_name, data_type FROM information_schema.columns WHERE table_schema = '${sink}' AND table_name = 't' ORDER BY ordinal_position
--   id | int
--   d | date
--   ts | datetime
--   tz | datetime
-- @sink-returns SELECT tz FROM t WHERE id = 1
--   2024-02-29 18:45:00.000001
-- The same values by the stream, as updates and under new keys.
UPDATE t SET id = id + 100;
