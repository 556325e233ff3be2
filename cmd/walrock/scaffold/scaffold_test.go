package scaffold

import (
	"strings"
	"testing"

	"walrock/internal/change"
	"walrock/internal/config"
)

func TestTablesOfSeveralSchemasStayApart(t *testing.T) {
	t.Setenv("WALROCK_SOURCE_PASSWORD", "a")
	t.Setenv("WALROCK_SINK_PASSWORD", "b")
	file, _, err := Write(Options{Postgres: "[::1]:5433/shop?sslmode=require", StarRocks: "jdbc:mysql://fe/dw", Tables: []string{"orders", "sales.orders"}})
	if err != nil {
		t.Fatal(err)
	}
	cfg, err := config.Parse("made.yaml", []byte(file))
	if err != nil {
		t.Fatal(err)
	}
	if s := cfg.Source; s.Host != "::1" || s.Port != 5433 || s.TLS.Mode != config.SSLRequire || cfg.Sink.LoadURLs[0] != "http://fe:8030" {
		t.Errorf("the addresses are wrong in:\n%s", file)
	}
	for schema, want := range map[string]string{"public": "dw.orders", "sales": "dw.sales_orders"} {
		table := change.TableName{Schema: schema, Name: "orders"}
		if targets, _ := cfg.Targets(table); !cfg.Source.Selects(table) || len(targets) != 1 || targets[0].String() != want {
			t.Errorf("%s goes to %v, not %s", table, targets, want)
		}
	}
}

func TestBadAddressesAreRefusedWithoutBeingRepeated(t *testing.T) {
	for _, pair := range [][2]string{
		{"postgres://u:hunter2@db/shop", "fe"}, {"postgres://u:hunter2%@db/shop", "fe"}, {"postgres://u:1/hunter2@db/shop", "fe"},
		{"db/shop?password=hunter2", "fe"}, {"db", "fe"}, {"mysql://db/shop", "fe"}, {"db/shop", "9030"}, {"db/shop", "o'x@fe"},
	} {
		if _, _, err := Write(Options{Postgres: pair[0], StarRocks: pair[1]}); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v", pair, err)
		}
	}
}

// Whatever is accepted makes a file that selects the table.
func FuzzWrite(f *testing.F) {
	for _, seed := range []string{"orders", "a b", "x: #y", "订单", "a$b", "${env:HOME}", "a\nb", `a\b`, "a,b"} {
		f.Add("postgres://"+seed+"@db/shop", seed)
		f.Add("db/shop", seed)
	}
	f.Setenv("WALROCK_SOURCE_PASSWORD", "a")
	f.Setenv("WALROCK_SINK_PASSWORD", "b")
	f.Fuzz(func(t *testing.T, source, table string) {
		file, _, err := Write(Options{Postgres: source, StarRocks: "fe/dw", Tables: []string{"public." + table}})
		if err != nil {
			return
		}
		cfg, err := config.Parse("made.yaml", []byte(file))
		if err != nil || !cfg.Source.Selects(change.TableName{Schema: "public", Name: strings.TrimSpace("." + table)[1:]}) {
			t.Errorf("%q and %q: %v\n%s", source, table, err, file)
		}
	})
}
