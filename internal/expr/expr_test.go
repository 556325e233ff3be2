package expr

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"walrock/internal/change"
	"walrock/internal/expr/syntax"
)

func TestProjection(t *testing.T) {
	for text, want := range map[string]string{
		" ":                                   "*",
		`\*, qty, name AS n, (big) b`:         "* qty<`qty` n<`name` b<`big`",
		`'\\*' s`:                             `s<'\*'`,
		"UPPER(name) `a``b`,\r\n`value` -- x": "a`b<UPPER(`name`) value<`value`",
	} {
		items, err := ParseProjection(text)
		var got []string
		for _, item := range items {
			if item.Star {
				got = append(got, "*")
			} else {
				got = append(got, item.Name+"<"+item.Expr.String())
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{"qty + 1": "needs a name", "a,": "expected a value", "a，b": "full-width", "a b c": "character 5"} {
		if _, err := ParseProjection(text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

// Saved fingerprints hold this form.
func TestCanonicalFormIsStable(t *testing.T) {
	e, err := Parse("not a!=-1.50 and ((b)) not between 1 and 2e3 or case x when 'it''s' then trim(leading from a) end like 'a%' escape '!' " +
		"or cast(t+interval '1' day as decimal(5,2)) is not null or array[1][1] in (now(), current_date)")
	const want = "((NOT (`a` <> (-1.50))) AND (`b` NOT BETWEEN 1 AND 2E3)) OR " +
		"(CASE `x` WHEN 'it''s' THEN TRIM(`a`, ' ', 'LEADING') ELSE NULL END LIKE 'a%' ESCAPE '!') OR " +
		"(CAST(`t` + INTERVAL '1' DAY AS DECIMAL(5, 2)) IS NOT NULL) OR (ARRAY[1][1] IN (NOW(), CURRENT_DATE()))"
	if err != nil || e.String() != want || !slices.Equal(e.Columns(), []string{"a", "b", "x", "t"}) {
		t.Errorf("got %v, %v", e, err)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"UPER(name)": "no function UPER (did you mean UPPER?)", "GET_EMBEDDING(name)": "models cannot run", "pirce": "did you mean price",
		"CAST(qty AS VARCHR)": "did you mean VARCHAR", "UPPER()": "takes 1 argument", "qty = 'x'": "not a value of type INT",
		"born > '2023-02-30'": "not a date", "active = 1": "cannot be compared", "name LIKE note": "REGEXP", "1 / 0": "division by zero",
		"name REGEXP 'a(?=b)'": "look-around", `name REGEXP '(a)\1'`: "back-reference", "name REGEXP '[a-z&&[^b]]'": "not supported",
		"DATE_FORMAT_TZ(created, 'Mars/Base')": "time zone", "DATE_FORMAT(created, 'yyyyTHH')": "letter T", "TIMESTAMPADD(AGE, 1, born)": "unit",
		strings.Repeat("(", 100_000):                "levels deep",
		"1" + strings.Repeat("+1", 1000):            "levels deep",
		"1" + strings.Repeat(" ", syntax.MaxLength): "limit",
	} {
		if _, err := compileText(text, sampleScope(t), Compile); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.40s: got %v, want %q", text, err, want)
		}
	}
}

func TestOneValue(t *testing.T) {
	named := func(kind change.Kind, name string) change.Type { return change.Type{Kind: kind, Name: name} }
	for _, c := range []struct {
		typ            change.Type
		in, text, want string
	}{
		{named(change.Text, "money"), "-$1,234.50", "v * 2", "-2469.00"},
		{named(change.Text, "money"), "¥1,234", "v * 2", failed},
		{named(change.Text, "hstore"), `"a"=>NULL, "b\""=>"x, y"`, `CONCAT_WS('|', v['a'], v['b"'], v['c'])`, "x, y"},
		{named(change.JSON, "jsonb"), `{"a": [1, {"b": "x\ny"}], "n": 7}`, "v['a'][2]['b'] || (v['n'] + 1)", "x\ny8"},
		{arrayOf(int32Type), "{{1},{2}}", "v[1]", failed},
		{arrayOf(int32Type), "[0:1]={4,NULL}", "MAP['k', v, 'j', v[1]]", `{"k":[4,null],"j":4}`},
		{decimalColumn(0, 0), "-Infinity", "v * -2 + 1", "Infinity"},
		{decimalColumn(0, 0), "2", "v / 3", "0.66666666666666666667"},
		{decimalColumn(38, 0), strings.Repeat("9", 38), "v + 1", failed},
		{dateType, "5874897-12-31", "YEAR(v)", "5874897"},
		{instantType, "2024-02-29 05:45:56.1+00", "DATE_FORMAT(v, 'EEEE D HH.SSS Z')", "Thursday 60 13.100 +0800"},
		{bytesType, `\x00ff`, "TO_BASE64(v)", "AP8="},
		{textType, "/w==", "FROM_BASE64(v)", failed},
		{textType, "6 may 24 1:05 pm", "TO_TIMESTAMP(v, 'd MMM yy h:mm a')", "2024-05-06 13:05:00"},
		{textType, "2024-11-03 01:30:00", "TO_TIMESTAMP_LTZ(v, 'yyyy-MM-dd HH:mm:ss', 'America/New_York')", "2024-11-03 05:30:00+00"},
		{textType, "é\rb", `REGEXP_REPLACE(v, '\u00e9.|\p{Alpha}', '-')`, "é\r-"},
		{textType, "\xa0", "LPAD('a', 3, v)", failed}, // a SQL_ASCII database can hold such text
		{textType, " ", "REGEXP_EXTRACT_ALL(TRIM(v), '(a*)')", `{""}`},
		{textType, "b", "REGEXP_EXTRACT_ALL(v, '(a)|b')", "{NULL}"},
		{textType, "x", "REPEAT(v, 9000000000000000000)", failed},
		{textType, "x", "LPAD(v, 2000000000, 'ab')", failed},
		{textType, "x", "REPLACE(REPEAT(v, 99999), v, REPEAT(v, 99999))", failed},
		{textType, "x", "REGEXP_REPLACE(REPEAT(v, 9999), v, REPEAT(v, 99999))", failed},
	} {
		scope := Scope{Columns: []Column{{"v", boolType}, {"v", c.typ}}, Zone: sampleScope(t).Zone}
		if got := answer(mustCompile(t, c.text, scope).Eval(change.Row{nil, []byte(c.in)})); got != c.want {
			t.Errorf("%s of %q: got %.80q, want %q", c.text, c.in, got, c.want)
		}
	}
}

func TestErrorsDoNotQuoteTheRow(t *testing.T) {
	scope := Scope{Columns: []Column{{"s", textType}, {"n", int32Type}}}
	for _, text := range []string{"n + 1", "CAST(s AS TIMESTAMP)", "TO_TIMESTAMP(s)", "PARSE_JSON(s)", "s REGEXP s", "DATE_FORMAT_TZ(NOW(), s)", "FROM_BASE64(s)"} {
		if _, err := mustCompile(t, text, scope).Eval(rowOf("(secret|secret")); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", text, err)
		}
	}
	if _, err := mustCompile(t, "UPPER(s)", scope).Eval(change.Row{change.Unchanged(), nil}); err == nil {
		t.Error("a value that was not sent was read")
	}
}

func TestFacts(t *testing.T) {
	for text, want := range map[string]string{
		"CAST(created AS TIMESTAMP(6))": "[14] passthrough", "CAST(name AS VARCHAR(2))": "[9] passthrough",
		"CAST(qty AS BIGINT)": "[2] passthrough", "CAST(price AS DECIMAL(12, 2))": "[6] passthrough",
		"CAST(price AS DECIMAL(12, 3))": "[6]", "CAST(created AS VARCHAR)": "[14]", "big + qty": "[2 3] departs",
		"CURRENT_DATE": "[] volatile zone", "FROM_UNIXTIME(1)": "[] zone", "CAST(note AS TIMESTAMP)": "[10] zone",
		"CAST('2024-01-01T00:00Z' AS TIMESTAMP)": "[] zone", "IF(name = 'a' AND qty > 0 AND born > '2024-01-01' IS NULL, 1, 0)": "[2 9 12] departs",
		"IF(name = 'a' AND qty > 0, 1, 0)": "[2 9]",
	} {
		p := mustCompile(t, text, sampleScope(t))
		_, passthrough := p.Passthrough()
		got := fmt.Sprint(p.Inputs())
		for i, holds := range []bool{passthrough, p.Volatile(), p.UsesZone(), len(p.Departures()) > 0} {
			if holds {
				got += []string{" passthrough", " volatile", " zone", " departs"}[i]
			}
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestManualHasEveryFunction(t *testing.T) {
	manual, err := os.ReadFile("../../docs/transforms.md")
	if err != nil {
		t.Fatal(err)
	}
	for name := range functions {
		if !strings.Contains(string(manual), "`"+name) {
			t.Errorf("%s is missing", name)
		}
	}
}

var commonCases = []string{
	"qty > 0 AND name <> 'x'", "name IN ('a', 'b', 'Alice')", "qty * 2 + 1", "price * qty", "ROUND(price / 3, 2)", "UPPER(name)", "LOWER(note)",
	"CONCAT(name, '-', qty)", "SUBSTR(name, 2, 3)", "COALESCE(name, 'none')", "CASE WHEN price > 10 THEN 'high' ELSE 'low' END", "name LIKE 'A%'",
	"CAST(created AS DATE)", "CAST(born AS TIMESTAMP)", "created > '2024-01-01 00:00:00'", "DATE_FORMAT(created, 'yyyy-MM-dd')",
}

func TestCommonCasesDoNotAllocate(t *testing.T) {
	for _, text := range commonCases {
		p := mustCompile(t, text, sampleScope(t))
		allocations := testing.AllocsPerRun(20, func() {
			if _, err := p.Eval(sampleRows[0]); err != nil {
				t.Fatal(err)
			}
		})
		if allocations > 0 {
			t.Errorf("%s allocates %v times a row", text, allocations)
		}
	}
}

func BenchmarkEval(b *testing.B) {
	for _, text := range commonCases {
		b.Run(text, func(b *testing.B) {
			p := mustCompile(b, text, sampleScope(b))
			for b.Loop() {
				if _, err := p.Eval(sampleRows[0]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
