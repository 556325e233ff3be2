package convert

import (
	"bytes"
	"testing"
)

func TestCanonical(t *testing.T) {
	for _, c := range []struct {
		column, text string
		same         string   // as SELECT prints the value
		different    []string // as it prints others
	}{
		{"bool", "t", "1", []string{"0"}},
		{"int8", "100", "100", []string{"1", "-100"}},
		{"numeric", "100", "100.00000000000000000000", []string{"1.00000000000000000000", "100.00000000000000000001"}},
		{"numeric(5,0)", "100", "100", []string{"10"}},
		{"float8", "1e+15", "1000000000000000", []string{"1000000000000000.1"}},
		{"float8", "NaN", "nan", []string{"inf", "0"}},
		{"float8", "-Infinity", "-inf", []string{"+Inf"}},
		{"float8", "-0", "-0", []string{"0"}},
		{"float4", "0.1", "0.10000000149011612", []string{"0.10000001"}},
		{"timestamp", "2020-10-10 10:10:10.5", "2020-10-10 10:10:10.500000", []string{"2020-10-10 10:10:10"}},
		{"text", "1.50\n\"", "1.50\n\"", []string{"1.5\n\"", "1.50\n\" "}},
		{"bytea > VARBINARY", `\x00ff10`, "AP8Q", []string{"\x00\xff\x10"}},
		{"json", `{"b":1.0, "a":["\u4e2d\/",1e2,-0]}`, `{"a": ["中/", 100, 0], "b": 1}`, []string{
			`{"a": [100, "中/", 0], "b": 1}`, `{"a": ["中/", 100, 0], "b": "1"}`, `{"a": ["中/", 100, 0]}`, `{"a": [`, ``,
		}},
		{"jsonb", `9007199254740993`, `9007199254740993`, []string{`9007199254740992`}},
		{"jsonb", `100000000000000000000`, `1e+20`, []string{`1e+21`}},
		{"jsonb", `{"a": {}}`, `{"a": {}}`, []string{`{"a": []}`, `"{\"a\": {}}"`}},
		{"int4[]", "{}", "[]", []string{"[null]"}},
		{"bool[]", "{t,NULL,f}", "[1,null,0]", []string{"[1,0,0]", "[1,0,null]"}},
		{"numeric(5,3)[]", "{1.500}", "[1.500]", []string{"[1.000,5.000]"}},
		{"timestamp[]", `{"2020-10-10 10:10:10.5"}`, `["2020-10-10 10:10:10.500000"]`, nil},
		{"text[]", "{\"a\nb\",\"q\\\"\\\\\",it's,\"null\",\"[,\"}", "[\"a\nb\",\"q\\\"\\\\\",\"it's\",\"null\",\"[,\"]", []string{
			"[\"a\nb\",\"q\\\"\\\\\",\"it's\",null,\"[,\"]",
		}},
		{"text[]", `{"",ab}`, `["","ab"]`, []string{`["a","b"]`, `["ab"]`, `[null,"ab"]`}},
		{"jsonb[]", `{"{\"b\": \"it's\", \"aa\": [1, 2]}",NULL}`, `['{"aa": [1, 2], "b": "it\'s"}',null]`, []string{`['{"aa": [1, 2]}',null]`}},
	} {
		_, to, _ := columnFor(c.column, Options{})
		value, err := run(t, encoderFor(t, c.column, Options{}), c.text)
		if err != nil {
			t.Fatalf("%s %q: %v", c.column, c.text, err)
		}
		want := CanonicalFromJSON(to)([]byte("x"), []byte(value))
		if got := CanonicalFromSink(to)([]byte("x"), []byte(c.same)); !bytes.Equal(got, want) {
			t.Errorf("%s: %s is %q, but %s is %q", c.column, value, want, c.same, got)
		}
		for _, other := range c.different {
			if bytes.Equal(CanonicalFromSink(to)([]byte("x"), []byte(other)), want) {
				t.Errorf("%s: %s passes for %s", c.column, other, value)
			}
		}
	}
}
