package convert

import (
	"errors"
	"strings"
	"testing"
)

// errTooLong stands for the misfit that each string column words for itself.
var errTooLong = errors.New("longer than the column")

type edge struct {
	column string
	text   string
	want   string
	err    error
}

func checkEdges(t *testing.T, opts Options, edges []edge) {
	t.Helper()
	for _, e := range edges {
		got, err := run(t, encoderFor(t, e.column, opts), e.text)
		if err != nil && strings.Contains(err.Error(), errTooLong.Error()) {
			err = errTooLong
		}
		if got != e.want || !errors.Is(err, e.err) {
			t.Errorf("%s: %.80q gave %.80s, %v; want %.80s, %v", e.column, e.text, got, err, e.want, e.err)
		}
		if got != "" && got != "null" {
			checkReadBack(t, e.column, opts, got)
		}
	}
}

func TestNumbers(t *testing.T) {
	checkEdges(t, Options{}, []edge{
		{"bool", "t", "true", nil},
		{"bool > TINYINT", "f", "0", nil},
		{"bool > VARCHAR(5)", "f", `"false"`, nil},
		{"int4 > BOOLEAN", "1", "true", nil},
		{"int4 > BOOLEAN", "2", "", errNotBoolean},
		{"int8", "-9223372036854775808", "-9223372036854775808", nil},
		{"int8 > INT", "2147483647", "2147483647", nil},
		{"int8 > INT", "2147483648", "", errTooLarge},
		{"int2 > TINYINT", "-128", "-128", nil},
		{"int2 > TINYINT", "-129", "", errTooLarge},
		{"int4", `1,"x":2`, "", errMalformed},
		{"int4", "", "", errMalformed},
		{"int8 > LARGEINT", "7", `"7"`, nil},
		{"int8 > DOUBLE", "9007199254740992", `"9.007199254740992e+15"`, nil},
		{"int8 > DOUBLE", "9007199254740993", "", errDigits},
		{"int4 > DECIMAL(4,2)", "100", "", errTooLarge},
		{"numeric > INT", "-5.00", "-5", nil},
		{"numeric > INT", "1.9", "", errDigits},
		{"numeric > LARGEINT", "170141183460469231731687303715884105728", "", errTooLarge},
		{"numeric(10,2)", "-0.01", `"-0.01"`, nil},
		{"numeric(10,2)", "NaN", "", errNotFinite},
		{"numeric(2,4)", "0.0099", `"0.0099"`, nil},
		{"numeric(3,-2)", "99900", `"99900"`, nil},
		{"numeric(50,2)", "NaN", `"NaN"`, nil},
		{"numeric", "-Infinity", "", errNotFinite},
		{"numeric", "999999999999999999.00000000000000000001", `"999999999999999999.00000000000000000001"`, nil},
		{"numeric", "1000000000000000000", "", errTooLarge},
		{"numeric", "0.000000000000000000001", "", errDigits},
		{"numeric > DECIMAL(3,1)", "12.5000", `"12.5"`, nil},
		{"numeric > DOUBLE", "0.10", `"0.1"`, nil},
		{"numeric > DOUBLE", "0.10000000000000001", "", errDigits},
		{"numeric > FLOAT", "1" + strings.Repeat("0", 39), "", errTooLarge},
		{"float8", "-0", `"-0"`, nil},
		{"float8", "NaN", `"NaN"`, nil},
		{"float8", "-Infinity", `"-Infinity"`, nil},
		{"float8", `1"`, "", errMalformed},
		{"float4", "3.4028235e+38", `"3.4028235e+38"`, nil},
		{"float4 > DOUBLE", "0.1", `"0.10000000149011612"`, nil},
		{"float4 > DOUBLE", "Infinity", `"Infinity"`, nil},
		{"float8 > FLOAT", "0.1", `"0.1"`, nil},
		{"float8 > FLOAT", "0.123456789", "", errDigits},
		{"float8 > FLOAT", "1e-60", "", errDigits},
		{"float8 > FLOAT", "1e+39", "", errTooLarge},
		{"float8 > DECIMAL(10,6)", "1.5e-05", `"0.000015"`, nil},
		{"float8 > DECIMAL(10,6)", "NaN", "", errNotFinite},
		{"float8 > BIGINT", "-0", "0", nil},
		{"money", "$1,234.50", `"$1,234.50"`, nil},
		{"money > DECIMAL(38,2)", "-$1,234.50", `"-1234.50"`, nil},
		{"money > DECIMAL(38,2)", "1.234,50 €", `"1234.50"`, nil},
		{"money > DECIMAL(38,2)", "($0.05)", `"-0.05"`, nil},
		{"money > DECIMAL(38,2)", "￥1,234", "", errMoney},
		{"interval > BIGINT", "-1 mons +1 day -00:00:00.5", "-2543400500000", nil},
		{"interval > BIGINT", "2562047788:00:54.775807", "9223372036854775807", nil},
		{"interval > BIGINT", "1 day 2562047788:00:54.775807", "", errTooLarge},
		{"interval > BIGINT", "178000000 years", "", errTooLarge},
		{"interval > BIGINT", "infinity", "", errNotFinite},
	})
}

func TestText(t *testing.T) {
	checkEdges(t, Options{}, []edge{
		{"text", "", `""`, nil},
		{"text", "say \"hi\"\\\n\t\r\x01\x7f上海", `"say \"hi\"\\\n\t\r\u0001` + "\x7f上海\"", nil},
		{"text", "caf\xe9", "", errEncoding},
		{"text", "a long run of ASCII, then \xff", "", errEncoding},
		{"text", "\xed\xa0\x80 is a surrogate", "", errEncoding},
		{"text", strings.Repeat("a", maxVarchar), `"` + strings.Repeat("a", maxVarchar) + `"`, nil},
		{"text", strings.Repeat("a", maxVarchar+1), "", errTooLong},
		{"varchar(2)", "🎉🎉", `"🎉🎉"`, nil},
		{"varchar(2) > VARCHAR(6)", "🎉🎉", "", errTooLong},
		{"text > CHAR(2)", "\n\n", `"\n\n"`, nil},
		{"text > JSON", "{}", `"{}"`, nil},
		{"bytea", `\x00ff10`, `"AP8Q"`, nil},
		{"bytea > VARCHAR(3)", `\x00ff10`, "", errTooLong},
		{"bytea", `\x0`, "", errMalformed},
		{"bit(3)", "101", `"101"`, nil},
		{"time", "24:00:00", `"24:00:00"`, nil},
		{"int4[] > VARCHAR(20)", "{{1},{2}}", `"{{1},{2}}"`, nil},
	})
}

func TestCalendar(t *testing.T) {
	checkEdges(t, Options{}, []edge{
		{"date", "0001-01-01", `"0001-01-01"`, nil},
		{"date", "0044-03-15 BC", "", errYear},
		{"date", "10000-01-01", "", errYear},
		{"date", "infinity", `"9999-12-31"`, nil},
		{"date", "-infinity", `"0000-01-01"`, nil},
		{"date", "15/03/2024", "", errMalformed},
		{"date > DATETIME", "2024-02-29", `"2024-02-29 00:00:00"`, nil},
		{"timestamp", "2024-02-29 13:45:56.000001", `"2024-02-29 13:45:56.000001"`, nil},
		{"timestamp", "2024-02-29 13:45:56.100", `"2024-02-29 13:45:56.1"`, nil},
		{"timestamp", "0001-12-31 23:59:59.5 BC", "", errYear},
		{"timestamp", "infinity", `"9999-12-31 23:59:59.999999"`, nil},
		{"timestamp > DATE", "2024-02-29 00:00:00", `"2024-02-29"`, nil},
		{"timestamp > DATE", "2024-02-29 00:00:00.1", "", errTimeOfDay},
		{"timestamptz", "2024-02-29 13:45:56.5+00", `"2024-02-29 13:45:56.5"`, nil},
		{"timestamptz", "2024-02-29 13:45:56+08", "", errMalformed},
	})
	checkEdges(t, zone("Asia/Shanghai"), []edge{
		{"timestamptz", "2023-12-31 16:00:00.25+00", `"2024-01-01 00:00:00.25"`, nil},
		{"timestamptz", "0001-12-31 16:00:00+00 BC", `"0001-01-01 00:05:43"`, nil},
		{"timestamptz", "9999-12-31 16:00:00+00", "", errYear},
		{"timestamptz", "infinity", `"9999-12-31 23:59:59.999999"`, nil},
		{"timestamp", "2023-12-31 16:00:00", `"2023-12-31 16:00:00"`, nil},
	})
	checkEdges(t, zone("America/New_York"), []edge{
		{"timestamptz", "10000-01-01 04:00:00+00", `"9999-12-31 23:00:00"`, nil},
		{"timestamptz", "0001-01-01 00:00:00+00", "", errYear},
		{"timestamptz", "2024-11-03 06:30:00+00", `"2024-11-03 01:30:00"`, nil},
		{"key timestamptz", "2024-11-03 04:59:59.999999+00", `"2024-11-03 00:59:59.999999"`, nil},
		{"key timestamptz", "2024-11-03 05:00:00+00", "", errAmbiguousKey},
		{"key timestamptz", "2024-11-03 06:59:59.999999+00", "", errAmbiguousKey},
		{"key timestamptz", "2024-11-03 07:00:00+00", `"2024-11-03 02:00:00"`, nil},
		{"key timestamptz", "2024-03-10 07:00:00+00", `"2024-03-10 03:00:00"`, nil},
	})
}

func TestJSON(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	checkEdges(t, Options{}, []edge{
		{"jsonb", `{"a": [0.1, null, "上海"], "b": true}`, `{"a": [0.1, null, "上海"], "b": true}`, nil},
		{"jsonb", `"null"`, `"null"`, nil},
		{"json", " null\n", "", errJSONNull},
		{"jsonb", `[18446744073709551615, -9223372036854775808]`, `[18446744073709551615, -9223372036854775808]`, nil},
		{"jsonb", `18446744073709551617`, "", errJSONNumber},
		{"jsonb", `-9223372036854775809`, "", errJSONNumber},
		{"jsonb", `[1, 100000000000000000000, 2]`, `[1, 1e+20, 2]`, nil},
		{"jsonb", `0.30000000000000004`, `3.0000000000000004e-01`, nil},
		{"jsonb", `0.30000000000000005`, "", errJSONNumber},
		{"jsonb", `9007199254740993.0`, "", errJSONNumber},
		{"json", `1e400`, "", errJSONRange},
		{"json", `1e-400`, "", errJSONNumber},
		{"json", `{"a":1,"b":{"a":2},"c":{"a":3}}`, `{"a":1,"b":{"a":2},"c":{"a":3}}`, nil},
		{"json", `{"a":1,"b":{"c":2},"\u0061":3}`, "", errJSONRepeat},
		{"jsonb", `{"": 1}`, "", errJSONEmptyKey},
		{"json", `"\ud83c\udf89\u0000"`, `"\ud83c\udf89\u0000"`, nil},
		{"json", `"\ud83c"`, "", errJSONSurrogate},
		{"json", `"\udf89\ud83c"`, "", errJSONSurrogate},
		{"json", "\"caf\xe9\"", "", errEncoding},
		{"json", `1},{"id":2`, "", errMalformed},
		{"jsonb", nested(1000), nested(1000), nil},
		{"jsonb", nested(1001), "", errJSONDepth},
		{"jsonb > VARCHAR(9)", "null", `"null"`, nil},
	})
	if _, err := encoderFor(t, "jsonb", Options{})(nil, []byte(`"`+strings.Repeat("a", maxJSONSize)+`"`)); !errors.Is(err, errJSONSize) {
		t.Errorf("an oversized document gave %v", err)
	}
}

func TestArrays(t *testing.T) {
	checkEdges(t, Options{}, []edge{
		{"int4[]", "{}", "[]", nil},
		{"int4[]", "{1,NULL,-3}", "[1,null,-3]", nil},
		{"int4[]", "{{1,2},{3,4}}", "", errDimensions},
		{"int4[]", "[0:1]={1,2}", "", errLowerBound},
		{"int4[]", "{1,}", "", errMalformed},
		{"text[]", `{"NULL",NULL,"","a,b","q\"\\",上海}`, `["NULL",null,"","a,b","q\"\\","上海"]`, nil},
		{"box[]", "{(1,1),(0,0);(2,2),(1,1)}", `["(1,1),(0,0)","(2,2),(1,1)"]`, nil},
		{"bytea[]", `{"\\x00ff10"}`, `["AP8Q"]`, nil},
		{"jsonb[]", `{"{\"a\": 1}",2}`, `[{"a": 1},2]`, nil},
		{"jsonb[]", `{"null"}`, "", errJSONNull},
		{"date[]", `{2024-01-01,"0044-03-15 BC"}`, "", errYear},
		{"numeric(5,2)[]", "{1.50,NaN}", "", errNotFinite},
		{"timestamptz[]", `{"2024-01-01 00:00:00+00"}`, `["2024-01-01 00:00:00"]`, nil},
	})
}

func TestKeysAreNeverAltered(t *testing.T) {
	checkEdges(t, Options{Null: true, Round: true, Truncate: true, Time: TimeMillis, Decimal: DecimalDouble}, []edge{
		{"key numeric", "1.00", `"1"`, nil},
		{"key numeric", "100", `"100"`, nil},
		{"key numeric", "100.50", `"100.5"`, nil},
		{"key numeric(20,2)", "123456789012345678.90", `"123456789012345678.90"`, nil},
		{"key numeric > INT", "1.5", "", errDigits},
		{"key float8", "-0", `"0"`, nil},
		{"key text", strings.Repeat("k", 129), "", errTooLong},
		{"key date", "infinity", "", errInfiniteKey},
		{"key date", "-infinity", `"0000-01-01"`, nil},
		{"key date", "0001-01-01 BC", "", errYear},
		{"key timestamp", "2024-01-01 00:00:00.000001", `"2024-01-01 00:00:00.000001"`, nil},
		{"key timestamp > DATE", "2024-01-01 00:00:01", "", errTimeOfDay},
		{"key time", "00:00:00.000001", `"00:00:00.000001"`, nil},
	})
}

func TestChoices(t *testing.T) {
	checkEdges(t, Options{Round: true}, []edge{
		{"numeric > DECIMAL(4,2)", "1.005", `"1.01"`, ErrAltered},
		{"numeric > DECIMAL(4,2)", "-9.995", `"-10.00"`, ErrAltered},
		{"numeric > DECIMAL(4,2)", "-0.004", `"0.00"`, ErrAltered},
		{"numeric > DECIMAL(4,2)", "99.995", "", errTooLarge},
		{"numeric > DECIMAL(2,2)", "0.995", "", errTooLarge},
		{"numeric > TINYINT", "-0.5", "-1", ErrAltered},
		{"numeric > TINYINT", "127.5", "", errTooLarge},
		{"numeric > DOUBLE", "0.10000000000000001", `"0.1"`, ErrAltered},
		{"float8 > FLOAT", "0.123456789", `"0.12345679"`, ErrAltered},
		{"numeric[] > ARRAY<DECIMAL(2,1)>", "{1.25,2}", `["1.3","2"]`, ErrAltered},
		{"jsonb", "[0.30000000000000005]", "[3.0000000000000004e-01]", ErrAltered},
	})
	checkEdges(t, Options{Truncate: true}, []edge{
		{"text > VARCHAR(5)", "上海", `"上"`, ErrAltered},
		{"text > VARCHAR(3)", "🎉", `""`, ErrAltered},
		{"text > VARCHAR(6)", "上海", `"上海"`, nil},
		{"numeric > VARCHAR(3)", "12345", "", errTooLong},
		{"bytea > VARCHAR(3)", `\x00ff10`, "", errTooLong},
		{"timestamp > DATE", "2024-02-29 23:59:59", `"2024-02-29"`, ErrAltered},
	})
	checkEdges(t, Options{Null: true, Round: true}, []edge{
		{"numeric", "NaN", "null", ErrAltered},
		{"numeric > INT", "1.5", "2", ErrAltered},
		{"jsonb", "null", "null", ErrAltered},
		{"numeric[]", "{1,NaN}", "null", ErrAltered},
	})
}

func TestModes(t *testing.T) {
	checkEdges(t, Options{Time: TimeMillis, Binary: BinaryHex, Interval: IntervalISO, Decimal: DecimalString}, []edge{
		{"timestamp", "2024-02-29 13:45:56.120999", `"2024-02-29 13:45:56.12"`, nil},
		{"time", "13:45:50.000999", `"13:45:50"`, nil},
		{"bytea", `\x00ff`, `"00ff"`, nil},
		{"interval", "1 year 2 mons 3 days 04:05:06.789", `"P1Y2M3DT4H5M6.789S"`, nil},
		{"interval", "-01:02:00.000001", `"P0Y0M0DT-1H-2M-0.000001S"`, nil},
		{"numeric", "19.90", `"19.90"`, nil},
		{"money", "$20.00", `"20.0"`, nil},
	})
	checkEdges(t, Options{MoneyDigits: new(0)}, []edge{{"money", "￥1,234", `"1234"`, nil}})
	checkEdges(t, Options{MoneyDigits: new(3)}, []edge{{"money", "KD 1,234.567", `"1234.567"`, nil}})
	checkEdges(t, Options{Flink: true}, []edge{
		{"timestamp", "2024-02-29 13:45:56.5", `"2024-02-29 13:45:56.5"`, nil},
		{"key timestamp", "2024-02-29 13:45:50.5", `"2024-02-29 13:45:50"`, nil},
		{"time", "13:45:56.12345", `"13:45:56.123450"`, nil},
		{"key numeric(18,8)", "0.00000000", `"0E-8"`, nil},
		{"key numeric(18,8)", "-0.00000012", `"-1.2E-7"`, nil},
		{"key numeric(18,8)", "0.00000100", `"0.00000100"`, nil},
		{"key money", "$19.90", `"19.90"`, nil},
		{"point", "(10000000,1.5e-05)", `"{\"coordinates\":\"[[1.0E7,1.5E-5]]\",\"type\":\"Point\",\"srid\":0}"`, nil},
	})
}

func TestImpossibleColumns(t *testing.T) {
	for _, spec := range []string{
		"text > INT", "text > DATETIME", "uuid > VARBINARY", "date > BIGINT", "int4 > DATE", "jsonb > BOOLEAN", "int4 > JSON",
		"int4 > ARRAY<INT>", "int4[] > INT", "text[] > ARRAY<INT>", "int4 > BITMAP", "key float8 > DOUBLE",
	} {
		from, to, key := columnFor(spec, Options{})
		if _, err := New(from, to, key, Options{}); err == nil || !strings.Contains(err.Error(), to.String()) {
			t.Errorf("%s gave %v", spec, err)
		}
		if got := Signature(from, to, key, Options{}); got != "" {
			t.Errorf("%s has the signature %q", spec, got)
		}
	}
}
