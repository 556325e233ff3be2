package config

import (
	"errors"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"walrock/internal/change"
)

// exercise requires a usable Config or an *Error that explains itself.
func exercise(t *testing.T, text string, name change.TableName) {
	if strings.Contains(text, "file:") {
		return // it would read this machine's files
	}
	cfg, err := Parse("p.yaml", []byte(text))
	if err != nil {
		fileErr, ok := errors.AsType[*Error](err)
		if !ok || len(fileErr.Problems) == 0 || fileErr.Problems[0].Message == "" {
			t.Fatalf("unexplained error %#v", err)
		}
		return
	}
	if cfg.Source.Database == "" || cfg.Source.Slot == "" || len(cfg.Sink.QueryAddresses) == 0 || len(cfg.Sink.LoadURLs) == 0 {
		t.Fatalf("incomplete settings %+v", cfg)
	}
	if targets, err := cfg.Targets(name); (err == nil) == (len(targets) == 0) {
		t.Fatalf("targets %v, error %v", targets, err)
	}
	cfg.Layout(cfg.TransformFor(name))
	cfg.ColumnRule(name, "c")
	cfg.Unmatched([]change.TableName{name})
}

func FuzzParse(f *testing.F) {
	f.Add(tutorial(f))
	f.Add(transform("partition-keys: date_trunc('day', a)", "table-options: a=b", "primary-keys: `a`, b").String())
	f.Add(file{
		source:   "password: &a x\ndebezium.column.mask.hash.MD5.with.salt.s: a.(b|c)\nconnect.timeout: 1s",
		sink:     "password: *a\nexclude.schema.changes: [drop]\nwalrock.backend-address: a:1=b:2",
		pipeline: "local-time-zone: GMT+8\nmodel: []",
	}.String())
	f.Fuzz(func(t *testing.T, text string) { exercise(t, text, table("public.t")) })
}

func FuzzJDBCURL(f *testing.F) {
	f.Add("u:p@[a:1,(host=b,port=2)]/db?useSSL=true&x=%41")
	f.Fuzz(func(t *testing.T, url string) {
		exercise(t, file{sink: "jdbc-url: " + strconv.Quote("jdbc:mysql://"+url)}.String(), table("public.t"))
	})
}

// isName reports whether PostgreSQL could have such a name.
func isName(name string) bool {
	return name != "" && len(name) <= maxNameBytes && utf8.ValidString(name) && !strings.Contains(name, "\x00")
}

func FuzzSelector(f *testing.F) {
	f.Add(`shop.(a|b).t_[0-9]+\.*, x.\Qa\E`, "a", "t_1")
	f.Add(`\.*.\pL{2}`, "É", `a.b, c\`)
	f.Fuzz(func(t *testing.T, pattern, schema, name string) {
		if !isName(schema) || !isName(name) {
			return
		}
		table := change.TableName{Schema: schema, Name: name}
		exercise(t, file{source: "tables.exclude: " + strconv.Quote(pattern), rest: "transform:\n- source-table: " + strconv.Quote(pattern)}.String(), table)
		p, err := new(compiler).selector(Literal(schema)+"."+Literal(name), &Source{})
		var list selection
		if list.add(p); err != nil || !list.matches(table) || p.Matches(change.TableName{Schema: schema, Name: name + "x"}) {
			t.Fatalf("the spelling of %q does not select it alone: %v", table, err)
		}
	})
}

func FuzzRoute(f *testing.F) {
	f.Add(`(\.*).(?<t>\.*), a.b`, `d.$1_${t}\$`, "", "s", "a.b")
	f.Add(`\.*`, `d.<>`, "<>", "s.s", "$1")
	f.Fuzz(func(t *testing.T, pattern, sink, symbol, schema, name string) {
		if !isName(schema) || !isName(name) {
			return
		}
		table := change.TableName{Schema: schema, Name: name}
		exercise(t, file{rest: "route:\n" + route(strconv.Quote(pattern), strconv.Quote(sink), "replace-symbol: "+strconv.Quote(symbol))}.String(), table)
		cfg := file{rest: "route:\n" + route(`(\.*).(\.*)`, "$2.$1") + route(`\.*`, "$0")}.load(t)
		got, err := cfg.Targets(table)
		if err != nil || got[0] != (change.TableName{Schema: name, Name: schema}) || got[len(got)-1] != table {
			t.Fatalf("%q went to %q: %v", table, got, err)
		}
	})
}
