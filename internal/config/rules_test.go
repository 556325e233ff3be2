package config

import (
	"crypto"
	"fmt"
	"slices"
	"strings"
	"testing"

	"walrock/internal/change"
)

func targetsOf(t *testing.T, cfg *Config, names string) []change.TableName {
	t.Helper()
	targets, err := cfg.Targets(tables(names)...)
	if err != nil {
		t.Fatal(err)
	}
	return targets
}

func TestSelects(t *testing.T) {
	const all = "public.orders public.Orders public.order_1 public.order_1_old public.a public.a.b public.é public.É sales.a"
	for source, want := range map[string]string{
		`tables: shop.public.orders , shop.sales.a,`:                               "public.orders public.Orders sales.a",
		"tables.exclude: PUBLIC.ORDERS, a, x.public.a, public.É":                   "public.order_1 public.order_1_old public.a.b public.é",
		`tables: shop.\.*.\.*`:                                                     all,
		`tables: shop.public.order_[0-9]+`:                                         "public.order_1",
		`tables: shop.public.order_\d{1}`:                                          "public.order_1",
		`tables: shop.public.order|a`:                                              "public.a",
		`tables: shop.(public|sales).A, orders`:                                    "public.a sales.a",
		`tables: shop.public.a\.b, shop.public.é`:                                  "public.a.b public.é",
		"tables.exclude: public.o\\.*, other.public.[^A]":                          "public.a public.a.b",
		"tables.exclude: public.\\.{2}\\.*\ntable-id.include-database: true\n# id": "public.a public.é public.É",
	} {
		cfg := file{source: source}.load(t)
		equal(t, source, slices.DeleteFunc(tables(all), func(n change.TableName) bool { return !cfg.Source.Selects(n) }), tables(want))
	}
}

func TestBadPatterns(t *testing.T) {
	for pattern, want := range map[string]string{
		`shop.public.*`:           "did you mean `shop.public.\\.*`?",
		`shop.*.*`:                "did you mean `shop.\\.*.\\.*`?",
		`shop.public..*`:          "did you mean `shop.public.\\.*`?",
		`shop.public.order_.*`:    "did you mean `shop.public.order_\\.*`?",
		`public.orders`:           "needs three parts",
		`orders`:                  "three parts",
		`\.*.public.t`:            "plain name of a database",
		`a.s.t, b.s.t`:            "another database",
		`shop.public.t\d{1,3}`:    "a comma",
		`shop.public.(?!tmp)\.*`:  "look-ahead",
		`shop.public.[a-z&&[^b]]`: "not supported",
		`shop.public.a)|(b`:       "not a valid pattern",
	} {
		wantProblem(t, file{source: "tables: " + pattern}.String(), want)
	}
	for rule, want := range map[string]string{
		route(`public.t\d{1,3}`, "d.t"):                    "a comma",
		route(`public.t`, "t"):                             "must be database.table",
		route(`public.t`, "a.b.c.d"):                       "must be database.table",
		route(`public.t`, "<>", "replace-symbol: <>"):      "must be database.table",
		route(`public.(t)`, "d.$2"):                        "does not have",
		route(`public.(t)`, "d.${x}"):                      "does not have",
		route(`public.(t)`, "d.t$"):                        "lone $",
		route(`public.t`, "<db>.<>", "replace-symbol: <>"): "placeholder `<db>`",
	} {
		wantProblem(t, file{rest: "route:\n" + rule}.String(), want)
	}
}

func TestTargets(t *testing.T) {
	const symbol = "replace-symbol: <>"
	for _, c := range []struct{ source, pipeline, routes, names, want string }{
		{"", "", route(`\.*.\.*`, "ods.<>_<>", symbol), "a.t", "ods.t_t"},
		{"", "", route(`public.\.*`, "shop.<>", symbol), "public.a.b", "shop.a.b"},
		{"", "", route(`public.(\.*)`, "shop.$1<>", symbol), "public.$0", "shop.$1$0"},
		{"", "", route(`(\.*).(\.*)`, "dw.$1_$2"), "sales.orders", "dw.sales_orders"},
		{"", "", route(`(\.*).(\.*)`, "dw.$1_$2"), "sales.a.b", "dw.sales_a.b"},
		{"", "", route(`public.(a.b)`, "dw.$1"), "public.a.b", "dw.a.b"},
		{"", "", route(`public.(?<t>\.*)`, `dw.${t}\$$10`), "public.a", "dw.a$a0"},
		{"", "", route(`x.(a), y.(b)`, "dw.$1$2"), "y.b", "dw.b"},
		{"", "", route(`public.(a, b)`, "dw.$1"), "public.b", "dw.b"},
		{"", "", route(`\.*`, "$0_copy"), "public.a", "public.a_copy"},
		{"", "", route(`\.*`, "c.d.t"), "public.a", "d.t"},
		{"", "", route(`public.a, public.ab`, "d.t"), "public.ab", "d.t"},
		{"", "", route(`public.orders`, "d.t"), "public.Orders", "public.Orders"},
		{"", "", route(`public.a`, "d.t"), "publicxa.a", "publicxa.a"},
		{"", "", route(`shop.public.a`, "d.t"), "public.a", "public.a"},
		{"table-id.include-database: true", "", route(`shop.public.a`, "d.t") + route("public.a", "d.u"), "public.a", "d.t"},
		{"", "", route(`\.*`, "d.t") + route(`public.a`, "d.u") + route(`public.a`, "d.t"), "public.a", "d.t d.u"},
		{"", "route-mode: first_match", route(`public.b`, "d.v") + route(`\.*`, "d.t") + route(`public.a`, "d.u"), "public.a", "d.t"},
		{"", "", route(`p.\.*`, "d.<>", symbol) + route(`p.leaf`, "e.<>", symbol), "p.root p.leaf", "d.root e.leaf"},
		{"", "", route(`p.other`, "d.t"), "p.root p.leaf", "p.root"},
	} {
		cfg := file{source: c.source, pipeline: c.pipeline, rest: "route:\n" + c.routes}.load(t)
		equal(t, c.routes, targetsOf(t, cfg, c.names), tables(c.want))
	}
	_, err := file{rest: "route:\n" + route(`public.(\.*)`, "$1")}.load(t).Targets(table("public.a"))
	equal(t, "one part", fmt.Sprint(err), `p.yaml:17: route.sink-table: sends public.a to "a", which is not database.table`)
}

func TestTransformFor(t *testing.T) {
	const rules = "transform:\n  - {source-table: p.leaf, filter: two}\n  - {source-table: 'shop.p.\\.*', filter: three}\n"
	for _, c := range []struct{ source, names, want string }{
		{"", "p.LEAF", "two"},
		{"", "p.root", "three"},
		{"", "p.root p.leaf", "two"},
		{"table-id.include-database: true", "p.leaf", "three"},
	} {
		equal(t, c.names, file{source: c.source, rest: rules}.load(t).TransformFor(tables(c.names)...).Filter.Value, c.want)
	}
	equal(t, "no rule", file{rest: rules}.load(t).TransformFor(table("q.t")), nil)
}

func TestTransformSettings(t *testing.T) {
	f := transform(`projection: \*, a <b> 1`, "primary-keys: id , `a,b`", "partition-keys: DATE_TRUNC('Day', `at`)", "walrock.sort-key: at",
		"table-options: Bloom_filter_columns=a,b; x=2; comment=c; table.create.num-buckets=4", "table-options.delimiter: ;", "converter-after-transform: SOFT_DELETE")
	f.sink = "table.create.num-buckets: 2\ntable.create.properties.x: 1\ntable.create.properties.y: 1"
	cfg := f.load(t)
	rule := cfg.TransformFor(table("public.t"))
	equal(t, "rule", fmt.Sprintf("%q %q %v", rule.Projection.Value, rule.PrimaryKeys.Names, rule.SoftDelete), `"\\*, a <b> 1" ["id" "a,b"] true`)
	equal(t, "layout", cfg.Layout(rule), change.Layout{
		Buckets: 4, PartitionBy: []string{"date_trunc('day', `at`)"}, SortKey: []string{"at"},
		Properties: map[string]string{"bloom_filter_columns": "a,b", "x": "2", "y": "1"},
	})
	equal(t, "plain layout", cfg.Layout(nil), change.Layout{Buckets: 2, Properties: map[string]string{"x": "1", "y": "1"}})
	equal(t, "columns", transform("partition-keys: a, b").load(t).Transforms[0].PartitionKeys.Names, []string{"a", "b"})
}

func TestColumnRules(t *testing.T) {
	cfg := file{source: `debezium.column.include.list: public\.t\..*, public.leaf.extra
debezium.column.exclude.list: public.t.x{1,2}, public.leaf.secret
debezium.column.truncate.to.9.chars: public.t.(note|card)
debezium.column.truncate.to.5.chars: public.t.note
debezium.column.mask.with.0.chars: public.t.CARD
debezium.column.mask.hash.sha-256.with.salt.a.b: public.t.h1
debezium.column.mask.hash.v2.SHA-512/256.with.salt.c: public.t.h2`}.load(t)
	for column, want := range map[string]ColumnRule{
		"id": {}, "notes": {}, "secret": {}, "xx": {Action: ColumnExclude},
		"note": {Action: ColumnTruncate, Length: 5}, "card": {Action: ColumnMask},
		"h1": {Action: ColumnHash, Algorithm: crypto.SHA256, Salt: NewSecret("a.b"), Version: 1},
		"h2": {Action: ColumnHash, Algorithm: crypto.SHA512_256, Salt: NewSecret("c"), Version: 2},
	} {
		got := cfg.ColumnRule(table("public.t"), column)
		got.Position = Position{}
		equal(t, column, got, want)
	}
	equal(t, "not included", cfg.ColumnRule(table("public.u"), "id").Action, ColumnExclude)
	for column, want := range map[string]ColumnAction{"id": ColumnKeep, "card": ColumnMask, "secret": ColumnExclude} {
		equal(t, "partition's "+column, cfg.ColumnRule(table("public.leaf"), column, table("public.t")).Action, want)
	}
	for name, digest := range digests {
		equal(t, name+" is linked", digest.Available(), true)
	}
}

func TestUnmatched(t *testing.T) {
	cfg := file{
		source: "tables: shop.public.orders, shop.public.ordrs, shop.x.nothing_like_it\ntables.exclude: users\n" +
			"debezium.column.mask.with.1.chars: public.users.id, shop.public.users.email",
		rest: "route:\n" + route(`shop.public.\.*, public.orders, public.*, public.Users`, "d.t") + "transform:\n  - source-table: orders\n",
	}.load(t)
	var got []string
	for _, p := range append(cfg.Unmatched(tables("public.orders public.users")),
		cfg.UnmatchedColumns(map[change.TableName][]string{table("public.users"): {"id", "email"}})...) {
		got = append(got, fmt.Sprint(p.Line, " ", p.Suggestion))
	}
	equal(t, "unmatched", got, []string{
		"7 shop.public.orders", "7 ", "8 shop.public.users", `18 public.\.*`, `18 public.\.*`, "18 public.users", "22 public.orders", "9 public.users.email",
	})
}

func TestPartitionModes(t *testing.T) {
	for mode, want := range map[string]string{"": "dw.events", "walrock.partitions: merged": "dw.events", "walrock.partitions: separate": "dw.events_1"} {
		cfg := file{source: mode, rest: "route:\n" + route(`public.(\.*)`, "dw.$1")}.load(t)
		if got, err := cfg.Targets(table("public.events"), table("public.events_1")); err != nil || len(got) != 1 || got[0].String() != want {
			t.Errorf("with %q a partition goes to %v (%v), not %s", mode, got, err, want)
		}
	}
}

func TestRenameThatWouldUnhide(t *testing.T) {
	shape := func(name, column string) *change.Table {
		return &change.Table{Name: table(name), Columns: []change.Column{{Num: 1, Name: column}}}
	}
	for _, c := range []struct {
		rules, table, column string
		unhidden             bool
	}{
		{"debezium.column.exclude.list: public.t.card", "public.t", "card", false},
		{"debezium.column.exclude.list: public.t.card", "public.t", "pan", true},
		{"debezium.column.mask.with.3.chars: public.t.card", "public.u", "card", true},
		{"debezium.column.mask.with.3.chars: public.t.(card|pan)", "public.t", "pan", false},
		{"debezium.column.mask.with.3.chars: public.t.pan", "public.t", "pan", false},
		{"debezium.column.truncate.to.2.chars: public.t.card\ndebezium.column.truncate.to.9.chars: public.t.pan", "public.t", "pan", true},
		{"debezium.column.include.list: public.t.pan", "public.t", "pan", false},
	} {
		if got := (file{source: c.rules}).load(t).Unhidden(shape("public.t", "card"), shape(c.table, c.column)); (got != nil) != c.unhidden {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

// Every look at the catalog asks about every table, and a file may list them all.
func BenchmarkSelectsFromALongList(b *testing.B) {
	var names []change.TableName
	var entries []string
	for i := range 2000 {
		names = append(names, table(fmt.Sprint("public.orders_", i)))
		entries = append(entries, "shop."+names[i].String())
	}
	cfg := file{source: "tables: " + strings.Join(entries, ", ")}.load(b)
	for b.Loop() {
		for _, name := range names {
			if !cfg.Source.Selects(name) {
				b.Fatal(name, "is not selected")
			}
		}
	}
}
