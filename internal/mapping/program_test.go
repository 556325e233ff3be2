package mapping

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"walrock/internal/change"
)

// A term is a projection item or a filter, with its meaning written out in Go. A missing entry is NULL.
type term struct {
	text  string
	value func(row map[string]string) (string, bool)
}

func onColumn(text, name string, f func(string) string) term {
	return term{text, func(row map[string]string) (string, bool) {
		v, ok := row[name]
		return f(v), ok
	}}
}

func same(v string) string { return v }

func number(v string) int {
	n, _ := strconv.Atoi(v) // NULL is passed over by the caller
	return n
}

var terms = []term{
	onColumn("n", "n", same), onColumn("a", "a", same), onColumn("b", "b", same),
	onColumn("n + 1", "n", func(v string) string { return fmt.Sprint(number(v) + 1) }),
	onColumn("a || '!'", "a", func(v string) string { return v + "!" }),
	onColumn("CHAR_LENGTH(b)", "b", func(v string) string { return fmt.Sprint(len([]rune(v))) }),
	onColumn("__table_name__", "id", func(string) string { return "t" }),
	onColumn("__data_event_type__", "id", func(string) string { return "+I" }),
}

var columnOptions = map[string]term{
	"":                                    onColumn("", "a", same),
	"debezium.column.mask.with.2.chars":   onColumn("", "id", func(string) string { return "**" }),
	"debezium.column.truncate.to.2.chars": onColumn("", "a", func(v string) string { return string([]rune(v)[:min(2, len([]rune(v)))]) }),
	"debezium.column.mask.hash.v2.SHA-256.with.salt.s": onColumn("", "a", func(v string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte("s"+v))) }),
}

func randomRow(random *rand.Rand) map[string]string {
	text := func() string {
		letters := []rune("ab \"\\\n\x01海🎉")
		var word []rune
		for range random.IntN(5) {
			word = append(word, letters[random.IntN(len(letters))])
		}
		return string(word)
	}
	row := map[string]string{"id": fmt.Sprint(random.Int32()), "n": fmt.Sprint(random.IntN(7) - 3), "a": text(), "b": text()}
	for _, name := range []string{"n", "a", "b"} {
		if random.IntN(4) == 0 {
			delete(row, name)
		}
	}
	return row
}

func set(row map[string]string, name string, from term, source map[string]string) {
	value, ok := from.value(source)
	if row[name] = value; !ok {
		delete(row, name)
	}
}

// One program takes many rows, so that a value left over from the last row would show.
func TestRandomRulesAgreeWithAModel(t *testing.T) {
	table := tableOf("id integer", "n integer", "a text", "b text")
	for option, hide := range columnOptions {
		random := rand.New(rand.NewPCG(uint64(len(option)), 2))
		for range 100 {
			items, outputs := []string{"id"}, map[string]term{"id": onColumn("id", "id", same)}
			if random.IntN(2) == 0 {
				items, outputs["n"], outputs["a"], outputs["b"] = append(items, "*"), terms[0], terms[1], terms[2]
			}
			for range random.IntN(5) {
				name, chosen := []string{"a", "b", "x", "y"}[random.IntN(4)], terms[random.IntN(len(terms))]
				items, outputs[name] = append(items, chosen.text+" AS "+name), chosen
			}
			r, filtered := rules{transform: fmt.Sprintf("projection: %q", strings.Join(items, ", "))}, random.IntN(2) == 0
			if filtered {
				r.transform += ", filter: n > 0 AND a IS NOT NULL"
			}
			if option != "" {
				r.source = option + ": public.t.a"
			}
			p := compile(t, r, table)
			for range 20 {
				row, want := randomRow(random), map[string]string{"__op": "0"}
				for i, c := range table.Columns {
					if p.Row[i] = nil; hasKey(row, c.Name) {
						p.Row[i] = append([]byte{}, row[c.Name]...)
					}
				}
				set(row, "a", hide, row)
				for name, output := range outputs {
					set(want, name, output, row)
				}
				seen := row // in a filter, a projected name hides the source's
				if _, projected := outputs["a"]; projected {
					seen = want
				}
				body, bad := upsert(p, nil, nil)
				if passes := !filtered || number(row["n"]) > 0 && hasKey(seen, "a"); bad != nil || passes != (body != nil) {
					t.Fatalf("%+v on %q gave %s, %v", r, row, body, bad)
				}
				if got, err := members(body); body != nil && (err != nil || !maps.Equal(got, want)) {
					t.Fatalf("%+v on %q gave %s, want %q", r, row, body, want)
				}
			}
		}
	}
}

func hasKey(row map[string]string, name string) bool {
	_, ok := row[name]
	return ok
}

func TestNoAllocationPerRow(t *testing.T) {
	table := tableOf("id bigint", "name varchar(50)", "price numeric(10,2)", "at timestamptz", "tags text[]")
	for _, r := range []rules{
		{},
		{transform: `projection: "*, UPPER(name) AS loud, price * 2 AS twice, CAST(at AS TIMESTAMP(6)) AS at", filter: "price > 1 AND name <> ''"`},
		{source: "metadata.list: op_ts", transform: `projection: "*, op_ts, __data_event_type__, __table_name__", primary-keys: "id, __table_name__"`},
		{source: "debezium.column.mask.with.3.chars: public.t.name, debezium.column.truncate.to.2.chars: public.t.at"},
		{source: "debezium.column.mask.hash.v2.SHA-256.with.salt.s: public.t.name"},
		{source: "debezium.column.mask.hash.SHA-256.with.salt.s: public.t.name"},
	} {
		p := compile(t, r, table)
		copy(p.Row, change.Row{[]byte("7"), []byte(strings.Repeat("上海🎉 ", 10)), []byte("19.90"), []byte("2024-02-29 01:02:03.456+00"), []byte("{a,b}")})
		key, body := make([]byte, 0, 1024), make([]byte, 0, 4096)
		if n := testing.AllocsPerRun(100, func() {
			if out, bad := upsert(p, key, body); out == nil {
				t.Fatalf("%+v gave no row: %v", r, bad)
			}
			p.AppendDelete(body, key)
		}); n > 0 {
			t.Errorf("%+v allocates %v times a row", r, n)
		}
	}
}

func TestRulesThatDoNotSuit(t *testing.T) {
	for r, want := range map[rules]string{
		{transform: "projection: name"}:                                                         "leave out its key column id",
		{transform: "projection: 'id, nme'"}:                                                    "nme",
		{transform: "primary-keys: missing"}:                                                    "the result has no column missing",
		{transform: "primary-keys: name"}:                                                       "REPLICA IDENTITY FULL",
		{transform: "projection: 'id, UUID() AS u', primary-keys: u"}:                           "can differ each time",
		{transform: "projection: 'id, op_ts'"}:                                                  "op_ts",
		{source: "debezium.column.mask.with.1.chars: public.t.id"}:                              "would merge rows",
		{source: "debezium.column.exclude.list: public.t.name", transform: "filter: name > ''"}: "name",
	} {
		if _, err := r.apply(tableOf("id integer", "name text")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", r, err, want)
		}
	}
}
