package convert

import "testing"

// Every encoder test also sends its value round through the simulator; see checkReadBack.
// These are the spellings that a SELECT may print and the simulator does not.
func TestJSONFromSink(t *testing.T) {
	for _, c := range [][3]string{
		{"BOOLEAN", "1", "1"},
		{"DOUBLE", "nan", `"NaN"`}, {"DOUBLE", "+Inf", `"Infinity"`}, {"FLOAT", "-inf", `"-Infinity"`}, {"DOUBLE", "1e+15", `"1e+15"`},
		{"VARCHAR(9)", "nan", `"nan"`}, {"VARCHAR(9)", "", `""`}, {"VARCHAR(9)", "a\"\\\n海", `"a\"\\\n海"`},
		{"JSON", `{"a": [1, null]}`, `{"a": [1, null]}`},
		{"ARRAY<INT>", "[]", "[]"}, {"ARRAY<DOUBLE>", "[nan,null,-inf]", `["NaN",null,"-Infinity"]`},
		{"ARRAY<VARCHAR(9)>", `["null",null,"","a,\"]"]`, `["null",null,"","a,\"]"]`},
		{"ARRAY<JSON>", `['{"b": "it\'s"}',null]`, `[{"b": "it's"},null]`},
	} {
		if got := JSONFromSink(sink(c[0]))([]byte("x"), []byte(c[1])); string(got) != "x"+c[2] {
			t.Errorf("%s: %s is written back as %s, want x%s", c[0], c[1], got, c[2])
		}
	}
}

func TestKeyFromSink(t *testing.T) {
	for _, c := range [][3]string{
		{"key bool", "t", "1"}, {"key bool", "f", "0"}, {"key int8", "-7", "-7"}, {"key int8 > LARGEINT", "7", "7"},
		{"key date", "2020-10-10", "2020-10-10"},
		{"key timestamp", "2020-10-10 10:10:10", "2020-10-10 10:10:10"},
		{"key timestamp", "2020-10-10 10:10:10.12", "2020-10-10 10:10:10.120000"},
		{"key text", "a\"\n\x01上海 ", "a\"\n\x01上海 "}, {"key numeric(5,2)", "1.50", "1.50"},
	} {
		_, to, _ := columnFor(c[0], Options{})
		want, _ := run(t, encoderFor(t, c[0], Options{}), c[1])
		if got := KeyFromSink(to)([]byte("x"), []byte(c[2])); string(got) != "x"+want {
			t.Errorf("%s: %q reads back as %s, want x%s", c[0], c[2], got, want)
		}
	}
}
