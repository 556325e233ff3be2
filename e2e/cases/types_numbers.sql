-- Booleans and numbers, at their limits.
CREATE TABLE t (id int PRIMARY KEY, b bool, i2 smallint, i4 int, i8 bigint, f4 real, f8 float8, money numeric(12, 4), widest numeric(38, 0), bare numeric);
INSERT INTO t VALUES
    (1, true, 32767, 2147483647, 9223372036854775807, 3.4028235e38, 1.7976931348623157e308, 99999999.9999, 99999999999999999999999999999999999999, 123456789012345678.12345678901234567891),
    (2, false, -32768, -2147483648, -9223372036854775808, -1.1754944e-38, 2.2250738585072014e-308, -0.0001, -1, -0.00000000000000000001),
    (3, NULL, 0, 0, 9007199254740993, 0.1, 0.30000000000000004, 0, 0, 1e10);
INSERT INTO t (id) VALUES (4);
-- @start
-- @equal
-- @sink-returns SELECT column_name, column_type FROM information_schema.columns WHERE table_schema = '${sink}' AND table_name = 't' ORDER BY ordinal_position
--   id | int(11)
--   b | tinyint(1)
--   i2 | smallint(6)
--   i4 | int(11)
--   i8 | bigint(20)
--   f4 | float
--   f8 | double
--   money | decimal(12, 4)
--   widest | decimal(38, 0)
--   bare | decimal(38, 20)
-- The same values by the stream, as updates and under new keys.
UPDATE t SET id = id + 100;
