package starrocks

import (
	"regexp"
	"strings"
	"testing"

	"walrock/internal/change"
)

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
	for _, seed := range []string{"id", "date_trunc('month', `at`)", "date_trunc('day', at) --"} {
		f.Add(seed)
	}
	safe := regexp.MustCompile("^(\\(|date_trunc\\('\\pL+', )`(id|at)`\\)$")
	f.Fuzz(func(t *testing.T, text string) {
		table := events()
		if got, err := partitionExpression(&table, []string{"id", "at"}, []string{text}); err == nil && !safe.MatchString(got) {
			t.Fatalf("%q became %q", text, got)
		}
	})
}
