-- timestamptz is written in the pipeline's zone, whatever the database's own; timestamp is not shifted.
-- @zone America/New_York
ALTER DATABASE ${db} SET TimeZone = 'Asia/Tokyo';
CREATE TABLE t (id int PRIMARY KEY, ts timestamp, tz timestamptz, many timestamptz[]);
INSERT INTO t VALUES
    (1, '2026-01-15 12:00', '2026-01-15 12:00+00', '{"2026-01-15 12:00+00"}'),
    (2, '2026-07-15 12:00', '2026-07-15 12:00+00', '{"2026-07-15 12:00+00",NULL}');
-- @start
-- @equal
-- @sink-returns SELECT ts, tz FROM t ORDER BY id
--   2026-01-15 12:00:00 | 2026-01-15 07:00:00
--   2026-07-15 12:00:00 | 2026-07-15 08:00:00
-- The same values by the stream, as updates and under new keys.
UPDATE t SET id = id + 100;
