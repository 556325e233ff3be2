package e2e

import (
	"strings"
	"testing"

	"walrock/internal/testbed"
)

func TestConformanceOfValues(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{})
	longest, deepest := strings.Repeat("x", 1<<20), strings.Repeat("[", 1000)+strings.Repeat("]", 1000)
	for _, c := range []struct {
		table, columns, key string
		rows, want          []string
	}{
		{"special_floats", "id INT, f FLOAT, d DOUBLE", "id",
			[]string{`"id":1,"f":"NaN","d":"NaN"`, `"id":2,"f":"Infinity","d":"-Infinity"`, `"id":3,"f":"-0","d":"-0"`},
			[]string{"1 | NaN | NaN", "2 | +Inf | -Inf", "3 | -0 | -0"}},
		{"extreme_floats", "id INT, f FLOAT, d DOUBLE", "id",
			[]string{`"id":1,"f":"3.4028235e+38","d":"1.7976931348623157e+308"`, `"id":2,"f":"1e-45","d":"5e-324"`, `"id":3,"f":"0.1","d":"0.30000000000000004"`},
			[]string{"1 | 3.4028235e+38 | 1.7976931348623157e+308", "2 | 1e-45 | 5e-324", "3 | 0.1 | 0.30000000000000004"}},
		{"microseconds_in_keys", "id DATETIME, v DATETIME", "id",
			[]string{`"id":"2026-01-01 00:00:00.000001","v":"9999-12-31 23:59:59.999999"`, `"id":"2026-01-01 00:00:00.000002","v":"0000-01-01 00:00:00"`},
			[]string{"2026-01-01 00:00:00.000001 | 9999-12-31 23:59:59.999999", "2026-01-01 00:00:00.000002 | 0000-01-01 00:00:00"}},
		{"text_keys_differ_by_case_and_spaces", "id VARCHAR(128)", "id",
			[]string{`"id":""`, `"id":"A"`, `"id":"a"`, `"id":"a "`, `"id":"` + longest[:128] + `"`},
			[]string{"", "A", "a", "a ", longest[:128]}},
		{"text_is_literal", "id INT, v VARCHAR(1048576)", "id",
			[]string{`"id":1,"v":"\\N"`, `"id":2,"v":"null"`, `"id":3,"v":"\"\t\u0001😀"`, `"id":4,"v":"` + longest + `"`},
			[]string{`1 | \N`, "2 | null", "3 | \"\t\x01😀", "4 | " + longest}},
		{"widest_numbers", "id BIGINT, v DECIMAL(38,20)", "id",
			[]string{`"id":-9223372036854775808,"v":"999999999999999999.99999999999999999999"`},
			[]string{"-9223372036854775808 | 999999999999999999.99999999999999999999"}},
		{"omitted_is_null_and_not_the_default", "id INT, v INT DEFAULT '7'", "id",
			[]string{`"id":1`, `"id":2,"v":null`},
			[]string{"1 | NULL", "2 | NULL"}},
		{"json_text", "id INT, v JSON", "id",
			[]string{`"id":1,"v":{"b":[1,null,0.1],"a":"é\n\""}`, `"id":2,"v":[18446744073709551615,-9223372036854775808]`, `"id":3,"v":{}`},
			[]string{`1 | {"a": "é\n\"", "b": [1, null, 0.1]}`, "2 | [18446744073709551615, -9223372036854775808]", "3 | {}"}},
		{"deepest_json", "id INT, v JSON", "id", []string{`"id":1,"v":` + deepest}, []string{"1 | " + deepest}},
		{"array_text", "id INT, n ARRAY<BIGINT>, s ARRAY<VARCHAR(20)>, d ARRAY<DECIMAL(5,2)>, t ARRAY<DATETIME>", "id",
			[]string{`"id":1,"n":[1,null],"s":["a\"\\,","",null,"null"],"d":["1.50"],"t":["2026-01-01 00:00:00.000001"]`, `"id":2,"n":[]`},
			[]string{`1 | [1,null] | ["a\"\\,","",null,"null"] | [1.50] | ["2026-01-01 00:00:00.000001"]`, "2 | [] | NULL | NULL | NULL"}},
		{"订单", "`编号` INT, `Größe` INT, `a b` INT, `order` INT", "`编号`",
			[]string{`"编号":1,"Größe":2,"a b":3,"order":4`},
			[]string{"1 | 2 | 3 | 4"}},
	} {
		t.Run(c.table, func(t *testing.T) {
			s := newSpecimen(t, bed, c.table, c.columns, c.key)
			for i, row := range c.rows {
				c.rows[i] = "{" + row + `,"__op":0}`
			}
			s.load(c.rows...)
			s.holds(c.want...)
		})
	}
}
