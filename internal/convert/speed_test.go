package convert

import (
	"strings"
	"testing"
)

// ordersRow is a row of the benchmark's table.
var ordersRow = [][2]string{
	{"key int8", "1234567"}, {"int4", "34567"}, {"varchar(64)", "customer-34567"}, {"numeric(12,2)", "346.75"},
	{"varchar(16)", "shipped"}, {"bool", "f"}, {"float8", "70.875"}, {"uuid", "fcea920f-7412-b5da-7be0-cf42b8c93759"},
	{"text", "0cc175b9c0f1b6a831c399e26977266192eb5ffee6ae2fec3ad71c777531578f"},
	{"timestamp", "2026-01-15 06:56:10.703701"}, {"date", "2026-05-18"}, {"jsonb", `{"items": 5, "channel": "web"}`},
}

var speedCases = []struct {
	name, column string
	opts         Options
	text         string
}{
	{"ascii", "text", Options{}, strings.Repeat("plain words here", 256)},
	{"chinese", "text", Options{}, strings.Repeat("上海市浦东新区，", 170)},
	{"escapes", "text", Options{}, strings.Repeat("{\"a\":\"C:\\\\x\"}\r\n\t", 256)},
	{"jsonb", "jsonb", Options{}, "[" + strings.Repeat(`{"id": 12345, "name": "a product's name", "tags": ["上海", "b"], "price": 19.99}, `, 800) + "1]"},
	{"json", "json", Options{}, `{"id": 12345, "name": "a \"product\"", "tags": {"a": 1}, "ratio": 0.30000000000000004}`},
	{"bytea", "bytea", Options{}, `\x` + strings.Repeat("00ff10a7", 512)},
	{"array", "text[]", Options{}, `{red,"dark green",NULL,"a \"b\""}`},
	{"utc", "timestamptz", Options{}, "2026-01-15 06:56:10.703701+00"},
	{"zone", "timestamptz", zone("Asia/Shanghai"), "2026-01-15 06:56:10.703701+00"},
	{"summer time", "timestamptz", zone("America/New_York"), "2044-07-15 06:56:10.703701+00"},
	{"zone key", "key timestamptz", zone("America/New_York"), "2026-01-15 06:56:10.703701+00"},
	{"rounding", "numeric", Options{Round: true}, "0.333333333333333333333333"},
	{"double", "numeric", Options{Decimal: DecimalDouble}, "1234567890123456789012345678901234567890.5"},
	{"interval", "interval > BIGINT", Options{}, "1 year 2 mons 3 days 04:05:06.789"},
	{"money", "money > DECIMAL(38,2)", Options{}, "-$1,234,567.89"},
	{"hstore", "hstore", Options{Flink: true}, `"a"=>"1", "bb"=>NULL`},
	{"null", "numeric", Options{Null: true}, "NaN"},
}

func rowEncoder(t testing.TB, opts Options, row ...[2]string) func() {
	t.Helper()
	encoders, values := make([]Encoder, len(row)), make([][]byte, len(row))
	for i, c := range row {
		encoders[i], values[i] = encoderFor(t, c[0], opts), []byte(c[1])
	}
	var buf []byte
	return func() {
		out := buf[:0]
		for i, encode := range encoders {
			var err error
			if out, err = encode(out, values[i]); IsMisfit(err) {
				t.Fatal(err)
			}
		}
		buf = out
	}
}

func TestEncodersDoNotAllocate(t *testing.T) {
	if n := testing.AllocsPerRun(20, rowEncoder(t, Options{}, ordersRow...)); n > 0 {
		t.Errorf("a row takes %v allocations", n)
	}
	for _, c := range speedCases {
		encode := rowEncoder(t, c.opts, [2]string{c.column, c.text})
		// The race detector makes a sync.Pool drop some of what it is given, so take the best run.
		fewest := 1.0
		for i := 0; i < 50 && fewest > 0; i++ {
			fewest = testing.AllocsPerRun(1, encode)
		}
		if fewest > 0 {
			t.Errorf("%s takes %v allocations", c.name, fewest)
		}
	}
}

func BenchmarkOrdersRow(b *testing.B) {
	encode := rowEncoder(b, Options{}, ordersRow...)
	for b.Loop() {
		encode()
	}
}

// BenchmarkOrdersRowFloor is what the same calls cost when they check nothing.
func BenchmarkOrdersRowFloor(b *testing.B) {
	kinds := []Encoder{
		func(dst, v []byte) ([]byte, error) { return append(dst, v...), nil },
		func(dst, v []byte) ([]byte, error) { return appendPlain(dst, v), nil },
	}
	values := make([][]byte, len(ordersRow))
	for i, c := range ordersRow {
		values[i] = []byte(c[1])
	}
	var buf []byte
	for b.Loop() {
		buf = buf[:0]
		for i, v := range values {
			buf, _ = kinds[i%2](buf, v)
		}
	}
}

func BenchmarkValue(b *testing.B) {
	for _, c := range speedCases {
		b.Run(c.name, func(b *testing.B) {
			encode := rowEncoder(b, c.opts, [2]string{c.column, c.text})
			b.SetBytes(int64(len(c.text)))
			for b.Loop() {
				encode()
			}
		})
	}
}
