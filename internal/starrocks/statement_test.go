package starrocks

import (
	"regexp"
	"strings"
	"testing"

	"walrock/internal/change"
)

func column(name, sinkType string) change.SinkColumn {
	return change.SinkColumn{Name: name, Type: parseType(sinkType)}
}

func events() change.SinkTable {
	note := column("Note", "varchar(40)")
	note.Default, note.Comment = new(`it's \`), `a "note"`
	return change.SinkTable{
		Name:    shop("events"),
		Columns: []change.SinkColumn{note, column("at", "datetime"), column("id", "bigint")},
		Key:     []string{"ID", "at"},
	}
}

func TestCreateStatement(t *testing.T) {
	statement, err := CreateStatement(events(), change.Layout{
		Buckets: 4, PartitionBy: []string{` DATE_TRUNC( "Day",AT )`}, SortKey: []string{"note"},
		Properties: map[string]string{"b": "');", "a": "1"},
	})
	must(t, err)
	equal(t, statement, strings.ReplaceAll(`CREATE TABLE IF NOT EXISTS ~shop~.~events~ (
  ~id~ BIGINT NOT NULL,
  ~at~ DATETIME NOT NULL,
  ~Note~ VARCHAR(40) NULL DEFAULT 'it\'s \\' COMMENT 'a \'note\''
)
PRIMARY KEY (~id~, ~at~)
PARTITION BY date_trunc('day', ~at~)
DISTRIBUTED BY HASH (~id~, ~at~) BUCKETS 4
ORDER BY (~Note~)
PROPERTIES ('a' = '1', 'b' = '\');')`, "~", "`"))
}

func TestCreateStatementRefusals(t *testing.T) {
	add := func(c change.SinkColumn) func(*change.SinkTable, *change.Layout) {
		return func(table *change.SinkTable, _ *change.Layout) { table.Columns = append(table.Columns, c) }
	}
	partition := func(by string) func(*change.SinkTable, *change.Layout) {
		return func(_ *change.SinkTable, layout *change.Layout) { layout.PartitionBy = []string{by} }
	}
	for mention, spoil := range map[string]func(*change.SinkTable, *change.Layout){
		"no primary key":         func(table *change.SinkTable, _ *change.Layout) { table.Key = nil },
		"twice":                  func(table *change.SinkTable, _ *change.Layout) { table.Key = []string{"id", "ID"} },
		"not a column":           func(_ *change.SinkTable, layout *change.Layout) { layout.SortKey = []string{"nope"} },
		"backtick":               func(table *change.SinkTable, _ *change.Layout) { table.Name.Name = "a`b" },
		"are the same":           add(column("NOTE", "int")),
		"reserved":               add(column("__OP", "int")),
		"not a StarRocks type":   add(change.SinkColumn{Name: "x", Type: change.SinkType{Kind: "INT, y INT"}}),
		"not in the primary key": partition("note"),
		"cannot partition by":    partition("date_trunc('day', at); DROP TABLE t"),
	} {
		table, layout := events(), change.Layout{}
		spoil(&table, &layout)
		_, err := CreateStatement(table, layout)
		failsAs(t, err, Invalid, mention)
	}
}

func FuzzPartitionExpression(f *testing.F) {
	for _, seed := range []string{"id", "date_trunc('month', `at`)", "time_slice(at, interval 7 DAY)", "date_trunc('day', at) --"} {
		f.Add(seed)
	}
	safe := regexp.MustCompile("^(\\(|date_trunc\\('\\pL+', |time_slice\\()`(id|at)`(, INTERVAL \\d+ \\pL+)?\\)$")
	f.Fuzz(func(t *testing.T, text string) {
		table := events()
		if got, err := partitionExpression(&table, []string{"id", "at"}, []string{text}); err == nil && !safe.MatchString(got) {
			t.Fatalf("%q became %q", text, got)
		}
	})
}

func TestNames(t *testing.T) {
	for _, c := range []struct {
		check     func(string) error
		good, bad []string
	}{
		{CheckDatabaseName, []string{"Shop", "_x", "my-db"}, []string{"", "库", "1db", "a.b", "a b", "__x", "a\n", strings.Repeat("d", 257)}},
		{CheckTableName, []string{"订单", "a/b", "it's", "a=b", strings.Repeat("订", 1024)}, []string{"", "a`b", "a\x00", "\xff", strings.Repeat("😀", 513)}},
		{CheckColumnName, []string{"select", " pad ", "名字", "__ops"}, []string{"", "a`", "a=b", "a<", ">", "a!", "*", "__op", "__ROW", "__starrocks_shadow_x", "__generated_partition_column_0"}},
	} {
		for _, name := range c.good {
			must(t, c.check(name))
		}
		for _, name := range c.bad {
			failsAs(t, c.check(name), Invalid, "another name")
		}
	}
}

func TestOpenRefusesBadOptions(t *testing.T) {
	header := func(name, value string) func(*Options) {
		return func(o *Options) { o.LoadHeaders = map[string]string{name: value} }
	}
	for mention, spoil := range map[string]func(*Options){
		"needs a query address": func(o *Options) { o.QueryAddresses = nil },
		"query address 1":       func(o *Options) { o.QueryAddresses = []string{"u:" + password + "@fe:9030"} },
		"load URL 1":            func(o *Options) { o.LoadURLs = []string{"http://u:" + password + "@fe:8030"} },
		"back end address":      func(o *Options) { o.BackendAddress = "ftp://be" },
		"unknown compression":   func(o *Options) { o.Compression = "lz4" },
		"load timeout":          func(o *Options) { o.LoadTimeout = 2 * longestTimeout },
		"strict_mode":           header("Strict_Mode", "false"),
		"enable_merge_commit":   header("enable_merge_commit", "true"),
		"does not allow":        header("warehouse", "w\r\nlabel: x"),
	} {
		options := Options{QueryAddresses: []string{"127.0.0.1:9030"}, LoadURLs: []string{"127.0.0.1:8030"}}
		spoil(&options)
		_, err := Open(options)
		failsAs(t, err, Invalid, mention)
		equal(t, strings.Contains(err.Error(), password), false)
	}
}
