package starsim_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"walrock/internal/starsim"
)

const bad = "(bad)"

// A bad value fails a strict load, and silently becomes NULL in a lax one.
func TestLoadedValues(t *testing.T) {
	r := startWith(t, starsim.Options{}, "v INT")
	for i, c := range []struct{ column, json, want string }{
		{"BOOLEAN", `true`, "1"}, {"BOOLEAN", `0`, "0"}, {"BOOLEAN", `"t"`, bad},
		{"INT", `1.9`, "1"}, {"INT", `"-1.9"`, "-1"}, {"INT", `"007"`, "7"}, {"INT", `2147483648`, bad}, {"INT", `true`, bad}, {"INT", `"x"`, bad},
		{"BIGINT", `-9223372036854775808`, "-9223372036854775808"}, {"BIGINT", `9223372036854775808`, bad},
		{"LARGEINT", `"-170141183460469231731687303715884105728"`, "-170141183460469231731687303715884105728"},
		{"LARGEINT", `170141183460469231731687303715884105728`, bad},
		{"DECIMAL(38,20)", `123456789012345678.12345678901234567891`, "123456789012345678.12345678901234567891"},
		{"DECIMAL(5,2)", `"-1.005"`, "-1.01"}, {"DECIMAL(5,2)", `-0.001`, "0.00"}, {"DECIMAL(5,2)", `1e2`, "100.00"},
		{"DECIMAL(5,2)", `999.995`, bad}, {"DECIMAL(5,2)", `"NaN"`, bad}, {"DECIMAL(5,2)", `""`, bad},
		{"DOUBLE", `"NaN"`, "nan"}, {"DOUBLE", `"-Infinity"`, "-inf"}, {"DOUBLE", `-0`, "0"}, {"DOUBLE", `"-0"`, "-0"}, {"DOUBLE", `1e999`, bad},
		{"DOUBLE", `1e16`, "1e+16"}, {"DOUBLE", `1e15`, "1000000000000000"}, {"DOUBLE", `0.00001`, "1e-05"},
		{"FLOAT", `0.1`, "0.1"}, {"FLOAT", `1e8`, "1e+08"}, {"FLOAT", `3.4028235e38`, bad}, {"FLOAT", `"3.4028235e38"`, "3.4028235e+38"},
		{"DATE", `"2024-02-29 10:00:00"`, "2024-02-29"}, {"DATE", `"0044-03-15 BC"`, "0044-03-15"}, {"DATE", `"69-01-02"`, "2069-01-02"},
		{"DATE", `"70-01-02"`, "1970-01-02"}, {"DATE", `"2023-02-29"`, bad}, {"DATE", `"infinity"`, bad}, {"DATE", `"10000-01-01"`, bad},
		{"DATE", `"10101-01-01"`, bad}, {"DATE", `""`, bad},
		{"DATETIME", `"2024-01-02T03:04:05.1234569+08:00"`, "2024-01-02 03:04:05.123456"}, {"DATETIME", `"2024-01-02T03:04"`, "2024-01-02 03:04:00"},
		{"DATETIME", `"2024-01-02 03:04:05.5Z"`, "2024-01-02 03:04:05.500000"}, {"DATETIME", `"2024-01-02 24:00:00"`, bad}, {"DATETIME", `"2024-01-02 23:59:60"`, bad},
		{"VARCHAR(6)", `"上海"`, "上海"}, {"VARCHAR(5)", `"上海"`, bad}, {"VARCHAR(9)", `true`, "1"}, {"VARCHAR(9)", `{"a": [1]}`, `{"a":[1]}`},
		{"VARCHAR(9)", `"\\N"`, `\N`}, {"VARCHAR(9)", `"a\u0000b"`, "a\x00b"}, {"VARCHAR(9)", `""`, ""}, {"CHAR(9)", `"a\u0000b"`, "a"},
		{"VARBINARY", `"AQI="`, "AQI="},
		{"JSON", `"{\"a\":1}"`, `"{\"a\":1}"`}, {"JSON", `null`, "NULL"}, {"JSON", `{"b":1.10,"a":[true,null,"\n"]}`, `{"a": [true, null, "\n"], "b": 1.1}`},
		{"JSON", `[18446744073709551615,18446744073709551616]`, `[18446744073709551615, 1.8446744073709552e+19]`},
		{"ARRAY<INT>", `[1, null]`, "[1,null]"}, {"ARRAY<INT>", `"[1,2]"`, bad}, {"ARRAY<ARRAY<INT>>", `[1]`, bad},
		{"ARRAY<DATE>", `["2024-01-02","never"]`, `["2024-01-02",null]`}, {"ARRAY<DECIMAL(4,2)>", `["1.5",100]`, "[1.50,null]"},
		{"ARRAY<STRING>", `["a\"\\\n"]`, `["a\"\\` + "\n" + `"]`}, {"ARRAY<JSON>", `[{"a":1}]`, `['{"a": 1}']`},
	} {
		table, body, stored := fmt.Sprint("t", i), `[{"id":1,"v":`+c.json+`}]`, c.want
		r.create(table, "v "+c.column)
		if c.want == bad {
			r.wantLoad("Fail too many filtered rows", table, body, "table", table)
			stored = "NULL"
		}
		r.wantLoad("Success", table, body, "table", table, "strict_mode", fmt.Sprint(c.want != bad))
		// The first form is read straight from the store, and the second through SQLite.
		selected := "v"
		if c.column == "FLOAT" || c.column == "DOUBLE" {
			selected = "CAST(v AS VARCHAR)" // the driver would print the number anew
		}
		for _, tail := range []string{"", " WHERE id = 1"} {
			if got := r.rows("SELECT " + selected + " FROM d." + table + tail); got != stored {
				t.Errorf("%s into %s%s: got %q, want %q", c.json, c.column, tail, got, stored)
			}
		}
	}
}

// Each load meets a table that holds the row 1|1|old.
func TestLoadRules(t *testing.T) {
	const untouched = "1|1|old"
	csv := func(more ...string) []string {
		return append([]string{"format", "csv", "column_separator", ","}, more...)
	}
	partial := func(columns string) []string { return []string{"partial_update", "true", "columns", columns} }
	for name, c := range map[string]struct {
		body        string
		headers     []string
		reply, rows string
		mode        starsim.RepeatedKeys
	}{
		"a missing key is NULL, not the default": {body: `[{"id":1,"n":2}]`, rows: "1|2|NULL"},
		"an unlisted column gets its default":    {body: `[{"id":1,"n":2,"s":"x"}]`, headers: []string{"columns", "id,n"}, rows: "1|2|dflt"},
		"keys are matched with their case":       {body: `[{"id":1,"n":2,"S":"x"}]`, rows: "1|2|NULL"},
		"an unknown column is ignored":           {body: `[{"id":1,"n":2,"z":3}]`, headers: []string{"columns", "id,n,s,z"}, rows: "1|2|NULL"},
		"the first of a repeated key wins":       {body: `[{"id":1,"n":2,"n":3}]`, rows: "1|2|NULL"},
		"a delete":                               {body: `[{"id":1,"n":0,"__op":1},{"id":2,"n":2,"__op":0}]`, rows: "2|2|NULL"},
		"a delete is checked like an upsert":     {body: `[{"id":1,"__op":1}]`, reply: "Fail too many filtered", rows: untouched},
		"a delete by key in a partial update":    {body: `[{"id":1,"__op":1}]`, headers: partial("id,__op")},
		"a constant __op":                        {body: `[{"id":1,"n":0}]`, headers: []string{"columns", "id,n,__op='delete'"}},
		"another __op":                           {body: `[{"id":1,"n":2,"__op":2}]`, reply: "Fail too many filtered", rows: untouched},
		"one bad row fails all":                  {body: `[{"id":2,"n":2},{"id":3}]`, reply: "Fail too many filtered", rows: untouched},
		"a ratio drops rows":                     {body: `[{"id":1,"n":2},{"id":3}]`, headers: []string{"max_filter_ratio", "0.5"}, rows: "1|2|NULL"},
		"a partial update":                       {body: `[{"id":1,"s":"x"},{"id":2}]`, headers: partial("id,s"), rows: "1|1|x; 2|0|NULL"},
		"a merge condition":                      {body: `[{"id":1,"n":0},{"id":2,"n":0}]`, headers: []string{"merge_condition", "n"}, rows: untouched + "; 2|0|NULL"},
		"a merge condition with a delete":        {body: `[{"id":1,"n":5,"__op":1}]`, headers: []string{"merge_condition", "n"}, reply: "Fail memtable", rows: untouched},
		"an expression is not checked":           {body: `[{"id":1,"n":2,"x":"no"}]`, headers: []string{"columns", "id,n,x,s=cast(x as int)+1"}, rows: "1|2|NULL"},
		"the last repeat wins":                   {body: `[{"id":1,"n":0,"__op":1},{"id":1,"n":2}]`, rows: "1|2|NULL"},
		"deletes win":                            {body: `[{"id":1,"n":0,"__op":1},{"id":1,"n":2}]`, mode: starsim.DeletesWin},
		"repeats are rejected":                   {body: `[{"id":1,"n":0},{"id":1,"n":2}]`, mode: starsim.RejectRepeats, reply: "Fail the StarRocks simulator", rows: untouched},
		"no rows":                                {body: `[]`, reply: "Fail fail to execute commit task: No partitions", rows: untouched},
		"bare NaN":                               {body: `[{"id":1,"n":NaN}]`, reply: "Fail Failed to iterate", rows: untouched},
		"a raw control character":                {body: "[{\"id\":1,\"n\":2,\"s\":\"\n\"}]", reply: "Fail Failed to iterate", rows: untouched},
		"a trailing comma":                       {body: `[{"id":1,"n":2},]`, reply: "Fail Failed to iterate", rows: untouched},
		"deep nesting":                           {body: strings.Repeat("[", 5000) + strings.Repeat("]", 5000), reply: "Fail Failed to iterate", rows: untouched},
		"a BOM":                                  {body: "\uFEFF[]", reply: "Fail illegal json started with", rows: untouched},
		"an array that is not stripped":          {body: `[{"id":1,"n":2}]`, headers: []string{"strip_outer_array", "no"}, reply: "Fail The value is array", rows: untouched},
		"an incomplete last object is dropped":   {body: `{"id":1,"n":2}` + "\n" + `{"id":2,"n"`, headers: []string{"strip_outer_array", ""}, rows: "1|2|NULL"},
		"CSV":                                    {body: "1,2,\\N\n\n2,3,\n", headers: csv(), rows: "1|2|NULL; 2|3|"},
		"CSV with quotes":                        {body: `1,2,"a,""b"` + "\n" + `2,3,"\N"`, headers: csv("enclose", `"`), rows: `1|2|a,"b; 2|3|NULL`},
		"CSV with too few fields":                {body: "1,2\n", headers: csv(), reply: "Fail too many filtered", rows: untouched},
	} {
		t.Run(name, func(t *testing.T) {
			r := startWith(t, starsim.Options{RepeatedKeys: c.mode}, `n INT NOT NULL, s STRING DEFAULT "dflt"`)
			r.exec("INSERT INTO d.t VALUES (1, 1, 'old')")
			r.wantLoad(cmp.Or(c.reply, "Success"), "a", c.body, c.headers...)
			r.want("SELECT * FROM d.t ORDER BY id", c.rows)
		})
	}
}

func TestKeySizeLimit(t *testing.T) {
	r := startWith(t, starsim.Options{}, "v INT")
	r.exec("CREATE TABLE d.k (a STRING, b INT, c STRING) PRIMARY KEY (a, b, c)" + oneReplica)
	row := func(size int) string { return `[{"a":"\u0000","b":1,"c":"` + strings.Repeat("x", size) + `"}]` }
	r.wantLoad("Success", "fits", row(120), "table", "k")
	r.wantLoad("Fail primary key size exceed the limit", "over", row(121), "table", "k")
}

func TestDuplicateKeyTableLoadsADeleteAsARow(t *testing.T) {
	r := startWith(t, starsim.Options{}, "v INT")
	r.exec("CREATE TABLE d.dup (id INT) DUPLICATE KEY (id)" + oneReplica)
	r.wantLoad("Success", "a", `[{"id":1},{"id":1,"__op":1}]`, "table", "dup")
	r.want("SELECT count(*) FROM d.dup WHERE id = 1", "2")
}
