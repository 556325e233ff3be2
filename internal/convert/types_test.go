package convert

import (
	"testing"

	"walrock/internal/change"
)

func TestSinkType(t *testing.T) {
	for spec, want := range map[string]string{
		"bool": "BOOLEAN", "int2": "SMALLINT", "oid": "BIGINT", "float4": "FLOAT", "timestamptz": "DATETIME", "jsonb": "JSON",
		"numeric": "DECIMAL(38,20)", "numeric(38,2)": "DECIMAL(38,2)", "numeric(39,2)": "VARCHAR(42)",
		"numeric(3,-2)": "DECIMAL(5,0)", "numeric(2,4)": "DECIMAL(4,4)", "numeric(2,40)": "VARCHAR(43)",
		"varchar(10)": "VARCHAR(40)", "varchar(10000000)": "VARCHAR(1048576)", "text": "VARCHAR(1048576)",
		"uuid": "VARCHAR(36)", "bit(8)": "VARCHAR(8)", "time": "VARCHAR(15)", "bytea": "VARCHAR(1048576)",
		"int4[]": "ARRAY<INT>", "varchar(10)[]": "ARRAY<VARCHAR(1048576)>", "int4[][]": "VARCHAR(1048576)",
		"key int8": "BIGINT", "key bool": "BOOLEAN", "key date": "DATE", "key timestamp": "DATETIME",
		"key uuid": "VARCHAR(128)", "key text": "VARCHAR(128)", "key numeric(5,2)": "VARCHAR(128)",
		"key float8": "VARCHAR(128)", "key jsonb": "VARCHAR(128)", "key int4[]": "VARCHAR(128)",
	} {
		if _, got, _ := columnFor(spec, Options{}); got.String() != want {
			t.Errorf("%s is %s, want %s", spec, got, want)
		}
	}
	for spec, want := range map[string]bool{"numeric": true, "json": true, "int4[]": true, "numeric(5,2)": false, "date": false} {
		if to, ok := TextFallback(source(spec)); ok != want || ok && to.String() != "VARCHAR(1048576)" {
			t.Errorf("%s falls back to %s, %v", spec, to, ok)
		}
	}
}

var sampleTypes = []string{
	"bool", "int2", "int4", "int8", "float4", "float8", "numeric", "numeric(10,2)", "numeric(38,0)", "numeric(60,5)",
	"date", "time", "timestamp", "timestamptz", "json", "jsonb", "bytea", "text", "varchar(3)", "uuid", "money",
	"interval", "bit(4)", "hstore", "point", "int4[]", "text[]", "numeric[]", "jsonb[]", "timestamptz[]",
}

var sampleOptions = []Options{
	{},
	{Null: true, Round: true, Truncate: true},
	{Flink: true, Interval: IntervalMicros, MoneyDigits: new(2)},
	{Decimal: DecimalDouble, Binary: BinaryHex, Time: TimeMillis},
	{Decimal: DecimalString, Interval: IntervalISO},
	zone("Europe/Berlin"),
}

func TestEveryChosenAndMergedTypeCanBeWritten(t *testing.T) {
	for _, opts := range sampleOptions {
		for _, key := range []bool{false, true} {
			for _, first := range sampleTypes {
				for _, second := range sampleTypes {
					a, b := SinkType(source(first), key, opts), SinkType(source(second), key, opts)
					merged := Merge(a, b)
					if !Holds(merged, a) || !merged.Equal(Merge(b, a)) {
						t.Errorf("%s and %s merge to %s, or else %s", a, b, merged, Merge(b, a))
					}
					if _, err := New(source(first), merged, key, opts); err != nil {
						t.Errorf("%s beside %s: %v", first, second, err)
					}
				}
			}
		}
	}
}

func TestMerge(t *testing.T) {
	for _, c := range [][3]string{
		{"INT", "BIGINT", "BIGINT"},
		{"SMALLINT", "FLOAT", "FLOAT"},
		{"INT", "FLOAT", "DOUBLE"},
		{"BIGINT", "DOUBLE", "VARCHAR(128)"},
		{"DECIMAL(10,2)", "DECIMAL(6,4)", "DECIMAL(12,4)"},
		{"DECIMAL(5,0)", "INT", "DECIMAL(10,0)"},
		{"DECIMAL(38,20)", "BIGINT", "VARCHAR(128)"},
		{"DECIMAL(5,2)", "DOUBLE", "VARCHAR(128)"},
		{"DATE", "DATETIME", "DATETIME"},
		{"VARCHAR(40)", "VARCHAR(80)", "VARCHAR(80)"},
		{"JSON", "INT", "VARCHAR(1048576)"},
		{"ARRAY<INT>", "ARRAY<FLOAT>", "ARRAY<DOUBLE>"},
	} {
		if got := Merge(sink(c[0]), sink(c[1])); got.String() != c[2] {
			t.Errorf("%s and %s merge to %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestHoldsAndCanModify(t *testing.T) {
	for _, c := range []struct {
		from, to         string
		holds, canModify bool
	}{
		{"INT", "BIGINT", true, true},
		{"BIGINT", "INT", false, false},
		{"BIGINT", "DOUBLE", false, true},
		{"SMALLINT", "FLOAT", true, false},
		{"INT", "DECIMAL(12,2)", true, false},
		{"INT", "DATE", false, true},
		{"LARGEINT", "DOUBLE", false, false},
		{"DECIMAL(18,0)", "BIGINT", true, false},
		{"DECIMAL(19,0)", "BIGINT", false, false},
		{"FLOAT", "DOUBLE", true, true},
		{"DOUBLE", "FLOAT", false, false},
		{"DECIMAL(10,2)", "DECIMAL(12,4)", true, true},
		{"DECIMAL(10,2)", "DECIMAL(10,3)", false, false},
		{"DECIMAL(10,2)", "VARCHAR(13)", true, false},
		{"DECIMAL(10,2)", "VARCHAR(14)", true, true},
		{"VARCHAR(10)", "VARCHAR(9)", false, false},
		{"VARCHAR(10)", "CHAR(10)", true, false},
		{"CHAR(10)", "VARCHAR(10)", true, true},
		{"VARCHAR(10)", "JSON", false, true},
		{"VARCHAR(10)", "DATETIME", false, false},
		{"DATETIME", "DATE", false, true},
		{"DATE", "VARCHAR(100)", true, false},
		{"JSON", "VARCHAR(1024)", false, false},
		{"JSON", "VARCHAR(1048576)", true, true},
		{"BOOLEAN", "INT", false, false},
		{"VARBINARY", "VARBINARY(4)", false, true},
		{"ARRAY<INT>", "ARRAY<BIGINT>", true, false},
	} {
		from, to := sink(c.from), sink(c.to)
		if Holds(to, from) != c.holds || CanModify(from, to) != c.canModify {
			t.Errorf("%s to %s: holds %v, can modify %v", from, to, Holds(to, from), CanModify(from, to))
		}
	}
}

// Saved state holds these words. To change one is to copy users' tables again.
func TestSignaturesAreStable(t *testing.T) {
	choices := Options{Null: true, Round: true, Truncate: true}
	for _, c := range []struct {
		opts    Options
		want    string
		columns []string
	}{
		{Options{}, "text", []string{"varchar(10)", "varchar(20)", "text", "key uuid", "time", "key numeric(5,2)", "jsonb > VARCHAR(9)"}},
		{Options{}, "number", []string{"int4", "int8", "numeric(10,2)", "numeric(12,2)", "numeric", "int4 > DOUBLE"}},
		{Options{}, "trimmed number", []string{"key numeric"}},
		{Options{}, "float32", []string{"float4", "float4 > DOUBLE"}},
		{Options{}, "float64", []string{"float8"}},
		{Options{}, "boolean", []string{"bool"}},
		{Options{}, "JSON", []string{"json", "jsonb"}},
		{Options{}, "base64", []string{"bytea", "bytea > VARBINARY"}},
		{Options{}, "date", []string{"date"}},
		{Options{}, "array of number", []string{"int4[]", "int8[]"}},
		{Options{}, "datetime in UTC +00:00", []string{"timestamptz", "timestamptz(3)"}},
		{zone("Asia/Tokyo"), "datetime in Asia/Tokyo +09:00", []string{"timestamptz"}},
		{zone("Asia/Tokyo"), "datetime", []string{"timestamp", "key timestamp"}},
		{Options{Flink: true}, "datetime to the second", []string{"key timestamp"}},
		{Options{MoneyDigits: new(3)}, "money with 3 digits as number", []string{"money"}},
		{Options{Binary: BinaryHex}, "hex", []string{"bytea"}},
		{Options{Decimal: DecimalDouble}, "nearest float64", []string{"numeric"}},
		{choices, "number", []string{"int4", "int8", "key int4"}},
		{choices, "number or null or rounded", []string{"numeric(10,2)", "numeric"}},
		{choices, "number or null or rounded at DECIMAL(10,2)", []string{"numeric > DECIMAL(10,2)"}},
		{choices, "text or null or truncated", []string{"varchar(10)", "text"}},
		{choices, "text or null or truncated at VARCHAR(40)", []string{"text > VARCHAR(40)"}},
	} {
		for _, spec := range c.columns {
			from, to, key := columnFor(spec, c.opts)
			if got := Signature(from, to, key, c.opts); got != c.want {
				t.Errorf("%s has the signature %q, want %q", spec, got, c.want)
			}
		}
	}
}

func TestLossyKey(t *testing.T) {
	for spec, want := range map[string]bool{
		"timestamp": true, "timestamp(0)": false, "time": true, "time(3)": false, "key interval > BIGINT": true, "int8": false,
	} {
		from, to, _ := columnFor(spec, Options{})
		if got := LossyKey(from, to, Options{Flink: true}); got != want {
			t.Errorf("%s in Flink's table: %v", spec, got)
		}
	}
	for _, opts := range sampleOptions {
		for _, spec := range sampleTypes {
			if from := source(spec); !opts.Flink && LossyKey(from, SinkType(from, true, opts), opts) {
				t.Errorf("our own %s key is lossy under %+v", spec, opts)
			}
		}
	}
}

func TestDefault(t *testing.T) {
	const none = "(none)"
	for _, c := range [][3]string{
		{"bool", "t", "1"}, {"bool", "f", "0"}, {"int4", "-1", "-1"},
		{"numeric(5,2)", "9.90", "9.90"}, {"numeric > DECIMAL(5,2)", "1234.5", none}, {"numeric > DECIMAL(5,2)", "1.001", none},
		{"float8", "1e+100", "1e+100"}, {"float8", "NaN", none}, {"float8", "-0", none},
		{"float4", "1.5", "1.5"}, {"float4", "0", "0"}, {"float4", "1.2345679e+10", none},
		{"text", "say \"上海\"\n", "say \"上海\"\n"}, {"text", "", ""}, {"text", "NULL", none},
		{"timestamptz", "2024-01-01 00:00:00.5+00", "2024-01-01 00:00:00.5"}, {"date", "infinity", "9999-12-31"},
		{"jsonb", "{}", none}, {"int4[]", "{}", none}, {"bytea > VARBINARY", `\x`, none}, {"text > INT", "1", none},
	} {
		opts := Options{Round: true, Null: true}
		from, to, _ := columnFor(c[0], opts)
		got, ok := Default(from, to, opts, []byte(c[1]))
		if !ok {
			got = none
		}
		if got != c[2] {
			t.Errorf("%s %q has the default %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestKeySize(t *testing.T) {
	for spec, want := range map[string]int{"BOOLEAN": 1, "SMALLINT": 2, "INT": 4, "DATE": 4, "DATETIME": 8, "LARGEINT": 16} {
		if got, measure := KeySize(sink(spec), false); got != want || measure != nil {
			t.Errorf("%s takes %d bytes", spec, got)
		}
	}
	to := change.SinkType{Kind: change.SinkVarchar, Length: KeyLimit}
	_, inner := KeySize(to, false)
	_, last := KeySize(to, true)
	const text = "a\"\\\n\x01\x00上海"
	value := appendString(nil, []byte(text))
	if last(value) != len(text) || inner(value) != len(text)+2+1 {
		t.Errorf("%s takes %d bytes last and %d before", value, last(value), inner(value))
	}
}
