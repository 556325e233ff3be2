package expr

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// recording is what Flink CDC 3.6.0, and where it differs PostgreSQL, made of an expression on the sample rows.
type recording struct {
	Projection, Filter, Type, Error string
	Values                          []json.RawMessage
	SQLValues                       []json.RawMessage `json:"sql_values"`
	Volatile                        bool
}

func (r recording) text() string { return r.Projection + r.Filter }

func recordings(t testing.TB) (all []recording) {
	data, err := os.ReadFile("testdata/flink-expressions.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var r recording
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		all = append(all, r)
	}
	return all
}

func recordedAnswers(values []json.RawMessage) []string {
	answers := slices.Repeat([]string{failed}, len(sampleRows))
	for i, raw := range values {
		if string(raw) == "null" {
			answers[i] = nullText
		} else if raw[0] != '{' && json.Unmarshal(raw, &answers[i]) != nil {
			answers[i] = string(raw)
		}
	}
	return answers
}

// Where the two recorded answers differ SQL's holds, but for these, which are Flink's dialect.
// A row that Flink fails on still has SQL's answer.
var flinkHolds = []string{
	"SUBSTR(name, 0, 2)", "TO_DATE('2023-02-30')", "TO_DATE('2024-05-06 07:08:09')", "TO_DATE(digits)",
	"TO_TIMESTAMP('2024-05-06 07:08:09.75')", "TO_TIMESTAMP('2023-02-30 25:00:00')", "TO_TIMESTAMP_LTZ('2024-05-06 07:08:09.250')",
	"TIMESTAMPDIFF(MONTH, created, shipped)", "TIMESTAMPDIFF(YEAR, created, shipped)",
	"CAST(ratio AS VARCHAR)", "CAST(weight AS VARCHAR)", "CAST(name AS VARCHAR(2))", "CAST(name AS CHAR(3))",
	"CAST(opens AS VARCHAR)", "CAST(created AS VARCHAR)", "CAST(TO_TIMESTAMP_LTZ(big, 0) AS VARCHAR)",
	"CAST(note AS BOOLEAN)", "CAST('1' AS BOOLEAN)", "CAST(price AS INT)", "CAST(digits AS INT)", "CAST(digits AS BIGINT)",
	"CAST(digits AS DOUBLE)", "CAST(price AS DECIMAL(3, 2))", "CAST(digits AS DECIMAL(8, 2))", "CAST(created AS TIMESTAMP(0))",
}

// refused are not compiled, with these words in the reason.
var refused = map[string]string{
	"QTY": "did you mean qty", "qty": "a condition is needed", `name = "Alice"`: "single quotes",
	"name LIKE 'lic'": "REGEXP 'lic'", "name LIKE 'Al_ce'": "ESCAPE", "name LIKE '^A.*e$'": "REGEXP", "name LIKE '*'": "REGEXP",
	"name IS NOT NULL AND name NOT LIKE 'lic'": "NOT REGEXP 'lic'",
	"REGEXP_REPLACE(name, '(', '')":            "missing closing )", "TO_TIMESTAMP_LTZ(big, 6)": "precision must be",
	"CAST(created AS BIGINT)": "cannot be converted", `PARSE_JSON('{"k": 1, "k": 2}')`: "key twice",
}

// ownAnswers are where no SQL was recorded, or the rows mix both rules, or a quotient has our scale.
var ownAnswers = map[string]string{
	"digits = 42":                       "t|f|∅|∅",
	"filter digits = 42":                "true|false|false|false",
	"digits + 1":                        "43|-2|∅|∅",
	"ratio % 2":                         "0.5|-0.5|0|∅",
	"price / rate":                      "241.212121212|-0.366666667|error|∅",
	"price / CAST(3 AS DECIMAL(10, 2))": "6.6333333333333|-0.1833333333333|33.3333333333333|∅",
	"SUBSTR(name, -2)":                  "ce|🎉x||∅",
	"UNIX_TIMESTAMP(digits)":            "∅|∅|∅|∅",
	"DATE_FORMAT('2024-05-06 07:08:09', 'yyyy')":             "2024|2024|2024|2024",
	"TO_TIMESTAMP_LTZ('2024-05-06 07:08:09')":                strings.Repeat("|2024-05-06 07:08:09+00", 4)[1:],
	"PARSE_JSON(digits)":                                     "42|-3.70|error|∅",
	"TRY_PARSE_JSON(digits)":                                 "42|-3.70|∅|∅",
	`CAST(PARSE_JSON('{"k": [1, "x"]}')['k'][2] AS VARCHAR)`: "x|x|x|x",
	"CAST(nums AS VARCHAR)":                                  "{10,20,30}|{5}|{}|∅",
	"CAST(qty AS TINYINT)":                                   "7|-7|error|∅",
	"CAST(name AS VARBINARY)":                                `\x416c696365|\xe4b88ae6b5b7f09f8e8978|\x|∅`,
	"FROM_BASE64_BINARY('AP8=')":                             `\x00ff|\x00ff|\x00ff|\x00ff`,
	"REGEXP_EXTRACT_ALL(note, '([a-z])')":                    "{a,b,c}|{e,i,l}|{t,r,u,e}|∅",
	"ROW(id, name)":                                          `{"f1":1,"f2":"Alice"}|{"f1":2,"f2":"上海🎉x"}|{"f1":3,"f2":""}|{"f1":4,"f2":null}`,
	"OVERLAY(name PLACING '**' FROM 2 FOR 2)":                "A**ce|上**x||∅", // after 3.6, Flink leaves text alone if the place is outside it
	"ELEMENT(nums)":                                          "error|5|∅|∅",
}

func (r recording) expected() (want []string, whose string) {
	key := r.text()
	if r.Filter != "" {
		key = "filter " + key
	}
	want = recordedAnswers(r.Values)
	switch sql := recordedAnswers(r.SQLValues); {
	case ownAnswers[key] != "":
		return strings.Split(ownAnswers[key], "|"), "our own"
	case r.SQLValues == nil:
	case !slices.Contains(flinkHolds, key):
		return sql, "SQL's"
	default:
		for i := range want {
			if want[i] == failed {
				want[i] = sql[i]
			}
		}
	}
	return want, "Flink's"
}

func TestRecordedExpressions(t *testing.T) {
	for _, r := range recordings(t) {
		t.Run(r.text(), func(t *testing.T) {
			compile := Compile
			if r.Filter != "" {
				compile = CompileFilter
			}
			p, err := compileText(r.text(), sampleScope(t), compile)
			if reason := refused[r.text()]; reason != "" || err != nil {
				if reason == "" || !strings.Contains(fmt.Sprint(err), reason) {
					t.Fatalf("got error %v, want %q", err, reason)
				}
				return
			}
			checkRecordedType(t, r, p)
			if r.Volatile && !p.Volatile() {
				t.Error("it is not marked volatile")
			}
			want, whose := r.expected()
			flink := recordedAnswers(r.Values)
			for i, row := range sampleRows {
				got := answer(p.Eval(row))
				if r.Filter != "" && got == nullText {
					got = "f"
				}
				switch {
				case r.Volatile:
					if got == failed || got == nullText {
						t.Errorf("row %d: got %s", i+1, got)
					}
				case !sameValue(p.Type(), got, want[i]):
					t.Errorf("row %d: got %q, want %q, which is %s answer", i+1, got, want[i], whose)
				case flink[i] != failed && !sameValue(p.Type(), got, flink[i]) && len(p.Departures()) == 0:
					t.Errorf("row %d: got %q where Flink gives %q, and no departure says so", i+1, got, flink[i])
				}
			}
		})
	}
}

// checkRecordedType holds a column to Flink's type, so that a table which Flink made still fits.
func checkRecordedType(t *testing.T, r recording, p *Program) {
	got := strings.NewReplacer("VARCHAR", "STRING", "JSON", "VARIANT").Replace(typeName(p.Type()))
	want, _, _ := strings.Cut(strings.TrimSuffix(r.Type, " NOT NULL"), "(")
	if strings.HasPrefix(r.text(), "TIMESTAMPDIFF(SECOND") {
		want = "BIGINT" // an INT holds only 68 years
	}
	if want == "DECIMAL" && !slices.Contains(p.Departures(), departsDecimal) {
		got, want = fmt.Sprintf("%s(%d, %d)", got, p.Type().Precision, p.Type().Scale), r.Type
	}
	if r.Type != "" && got != want {
		t.Errorf("the type is %s, and Flink's is %s", got, want)
	}
}
