package testbed

import (
	"slices"
	"strings"
	"testing"
)

func TestStatements(t *testing.T) {
	got := Statements("-- a; comment;\nBEGIN;\r\n\nSELECT 1; SELECT\n2;\nDO $$ BEGIN\n  NULL;\nEND $$;\nCOMMIT")
	want := []string{"BEGIN;", "SELECT 1; SELECT\n2;", "DO $$ BEGIN\n  NULL;\nEND $$;", "COMMIT"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzStatementsLoseNothing(f *testing.F) {
	f.Add("a;\n$$b;\n$$;c")
	f.Fuzz(func(t *testing.T, script string) {
		got := Statements(script)
		if !strings.Contains(script, "--") && !slices.Equal(strings.Fields(strings.Join(got, " ")), strings.Fields(script)) {
			t.Errorf("%q became %q", script, got)
		}
	})
}

func TestOverlaysReplaceAndRemove(t *testing.T) {
	site := &Site{Names: UniqueNames("db"), SourceAddr: "127.0.0.1:1", QueryAddr: "127.0.0.1:2", LoadAddr: "127.0.0.1:3"}
	file, err := site.File("source: {tables: '${db}.public.a'}", "pipeline: {parallelism: null}")
	if err != nil {
		t.Fatal(err)
	}
	if err := site.Contains("the file", file, []string{"tables: db.public.a\n", "port: 1\n", "slot.name: db_slot", "${sink}.<>"}); err != nil {
		t.Error(err)
	}
	if strings.Contains(file, "parallelism") || strings.Contains(file, "transform") {
		t.Errorf("null removed nothing:\n%s", file)
	}
}
