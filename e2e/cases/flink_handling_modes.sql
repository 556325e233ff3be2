-- Debezium's handling modes choose the column and the spelling, in the copy and in the stream.
-- @pipeline
--   source:
--     debezium.decimal.handling.mode: double
--     debezium.binary.handling.mode: hex
--     debezium.interval.handling.mode: string
--     debezium.time.precision.mode: connect
CREATE TABLE t (id int PRIMARY KEY, price numeric, raw bytea, span interval, at timestamp);
INSERT INTO t VALUES (1, 19.90, '\x00ff', '1 year 2 months 3 days 04:05:06.78', '2024-02-29 01:02:03.456789');
-- @start
-- @state public.t live
INSERT INTO t SELECT 2, price, raw, span, at FROM t;
-- @sink-returns SELECT * FROM t ORDER BY id
--   1 | 19.9 | 00ff | P1Y2M3DT4H5M6.78S | 2024-02-29 01:02:03.456000
--   2 | 19.9 | 00ff | P1Y2M3DT4H5M6.78S | 2024-02-29 01:02:03.456000
-- @stop
-- Other modes apply to the rows that are there too. A month counts as 30.4375 days.
-- @pipeline
--   source:
--     debezium.decimal.handling.mode: string
--     debezium.binary.handling.mode: base64
--     debezium.interval.handling.mode: numeric
--     debezium.time.precision.mode: adaptive
-- @compare t
--   SELECT id, price::text, raw, 37091106780000 AS span, at FROM t
-- @start
