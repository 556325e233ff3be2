package compare

import (
	"strings"
	"testing"
	"time"

	"walrock/internal/testbed/pgtest"
)

func TestValuesCompareByMeaning(t *testing.T) {
	db := pgtest.NewDB(t)
	db.Exec(t, "CREATE DOMAIN price AS numeric(6,2); CREATE DOMAIN prices AS numeric[]")
	conn := db.Conn(t)
	for _, c := range []struct{ source, same, other string }{
		{`true`, `1`, `0`},
		{`9007199254740993`, `9007199254740993`, `9007199254740992`},
		{`1.50::price`, `1.5000`, `1.51`},
		{`100::numeric`, `100.00`, `1`},
		{`0.1::real`, `0.1`, `0.10000001`},
		{`'-Infinity'::float8`, `-inf`, `inf`},
		{`1e16::float8`, `1e+16`, `1.0000000000000002e+16`},
		{`'NULL'::text`, `NULL`, `NULL `},
		{`'a'::char(3)`, `a`, ` a`},
		{`'\x00ff'::bytea`, `AP8=`, `\x00ff`},
		{`'infinity'::date`, `9999-12-31`, `infinity`},
		{`'2026-01-02 03:04:05.12'::timestamp`, `2026-01-02 03:04:05.120000`, `2026-01-02 03:04:05`},
		{`'2026-01-01 20:00:00+00'::timestamptz`, `2026-01-02 04:00:00`, `2026-01-01 20:00:00`},
		{`'{"b":1e2,"a":[1.0,"x"]}'::json`, `{"a": [1, "x"], "b": 100}`, `{"a": [1, "x"], "b": "100"}`},
		{`'12345678901234567890123'::jsonb`, `12345678901234567890123`, `1.2345678901234568e22`},
		{`'{1.0,NULL}'::prices`, `[1.000,null]`, `[null,1]`},
		{`'{}'::int[]`, `[]`, `[null]`},
		{`ARRAY['a,"b"', E'\\\n', 'null', '']`, `["a,\"b\"","\\` + "\n" + `","null",""]`, `["a,\"b\"","\\` + "\n" + `",null,""]`},
		{`ARRAY['{"a":1}'::jsonb]`, `['{"a": 1}']`, `['{"a": 2}']`},
		{`'{{1},{2}}'::int[]`, `{{1},{2}}`, `[1,2]`},
	} {
		columns, rows, err := readSource(t.Context(), conn, Pair{Query: "SELECT " + c.source, Zone: time.FixedZone("", 8*3600)})
		if err != nil {
			t.Fatal(err)
		}
		equal := func(text []byte) bool { return makeRow(columns, [][]byte{text}, column.fromSink) == rows[0] }
		if !equal([]byte(c.same)) || equal([]byte(c.other)) || equal(nil) {
			t.Errorf("%s, spelled %s, should equal %s but not %s or NULL", c.source, rows[0], c.same, c.other)
		}
	}
}

func TestDifferenceShowsWhatDiffers(t *testing.T) {
	columns := []column{{name: "id"}, {name: "a"}, {name: "b"}}
	source := []row{"1\x00x\x00y", "2\x00x\x00y", "3\x00x\x00y"}
	if report := difference(columns, source, []row{source[2], source[0], source[1]}); report != "" {
		t.Errorf("order mattered: %s", report)
	}
	want := "\n  only in source: id=2 b=y\n  only in sink  : id=2 b=z\n  only in sink  : id=3 a=x b=y"
	if got := difference(columns, source, []row{source[0], "2\x00x\x00z", source[2], source[2]}); got != want {
		t.Errorf("got%s\nwant%s", got, want)
	}
}

func FuzzSinkArray(f *testing.F) {
	f.Add(`["a\"]",null,'{}',1]`)
	f.Fuzz(func(t *testing.T, text string) {
		parseSinkArray(text)
		text = strings.ToValidUTF8(text, "")
		quoted := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
		got, ok := parseSinkArray("[" + quoted + ",null]")
		if !ok || len(got) != 2 || *got[0] != text || got[1] != nil {
			t.Errorf("%q did not come back", text)
		}
	})
}
