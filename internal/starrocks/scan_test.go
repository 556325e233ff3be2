package starrocks

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand"
	"strconv"
	"strings"
	"testing"

	"walrock/internal/change"
	"walrock/internal/starsim"
)

func TestScanGivesText(t *testing.T) {
	c := simulate(t, starsim.Options{})
	table := c.create("t", column("id", "bigint"), column("b", "boolean"), column("s", "varchar(9)"), column("f", "float"),
		column("n", "decimal(5,2)"), column("ts", "datetime"), column("a", "array<int>"), column("bin", "varbinary"))
	c.fill(table, "l", `{"id":1,"b":true,"s":"","f":"0.1","n":"1.5","ts":"2026-03-04 05:06:07.5","a":[1,null]}`, `{"id":2}`)
	c.admin("INSERT INTO shop.t (id, bin) VALUES (3, x'ff41'), (4, x'')")
	equal(t, c.rows(table.Name, Filter{}), "1|1||0.1|1.50|2026-03-04 05:06:07.500000|[1,null]|NULL; 2|NULL|NULL|NULL|NULL|NULL|NULL|NULL; "+
		"3|NULL|NULL|NULL|NULL|NULL|NULL|\xffA; 4|NULL|NULL|NULL|NULL|NULL|NULL|")

	enough, calls := errors.New("enough"), 0
	equal(t, c.Scan(t.Context(), table.Name, table.Columns, Filter{}, func(change.Row) error { calls++; return enough }), enough)
	equal(t, calls, 1)
	failsAs(t, c.Scan(t.Context(), table.Name, []change.SinkColumn{column("nope", "int")}, Filter{}, nil), Missing)
}

func TestTextStaysText(t *testing.T) {
	c := simulate(t, starsim.Options{})
	table := c.create("t", column("k", "varchar(100)"))
	random := rand.New(rand.NewSource(1))
	pieces := []string{"'", "''", `"`, `\`, `\_`, "%", "_", "?", ";", "`", "\n", "\x1a", "中", " ", "a", "-- "}
	texts := map[string]bool{"": true}
	for len(texts) < 100 {
		var text string
		for range 1 + random.Intn(4) {
			text += pieces[random.Intn(len(pieces))]
		}
		texts[text] = true
	}
	var rows []string
	for text := range texts {
		row, err := json.Marshal(map[string]string{"k": text})
		must(t, err)
		rows = append(rows, string(row))
	}
	c.fill(table, "l", rows...)
	for text := range texts {
		var found []string
		must(t, c.Scan(t.Context(), table.Name, table.Columns, Equals("k", text), func(row change.Row) error {
			found = append(found, string(row[0]))
			return nil
		}))
		equal(t, fmt.Sprintf("%q", found), fmt.Sprintf("[%q]", text))
	}
}

func TestKeyIn(t *testing.T) {
	c := simulate(t, starsim.Options{})
	key := []change.SinkColumn{column("id", "bigint"), column("on", "boolean"), column("day", "date")}
	table, err := c.CreateTable(t.Context(), change.SinkTable{Name: shop("t"), Columns: key, Key: []string{"id", "on", "day"}}, change.Layout{})
	must(t, err)
	const big = 1 << 53 // its neighbour is the same double
	c.fill(table, "l", `{"id":0,"on":true,"day":"2026-03-04"}`, `{"id":0,"on":false,"day":"2026-03-04"}`,
		fmt.Sprintf(`{"id":%d,"on":true,"day":"2026-03-04"}`, big), fmt.Sprintf(`{"id":%d,"on":true,"day":"2026-03-04"}`, big+1))
	keys := func(count, width int) (rows []change.Row) {
		for i := range count {
			id := -i
			if i == count-1 {
				id = big + 1
			}
			rows = append(rows, change.Row{[]byte(strconv.Itoa(id)), []byte("1"), []byte("2026-03-04")}[:width])
		}
		return rows
	}
	equal(t, c.rows(table.Name, KeyIn(key, keys(2*tuplesPerQuery+1, 3))), "0|1|2026-03-04; 9007199254740993|1|2026-03-04")
	equal(t, c.rows(table.Name, KeyIn(key[:1], keys(10001, 1))), "0|0|2026-03-04; 0|1|2026-03-04; 9007199254740993|1|2026-03-04")
	equal(t, c.rows(table.Name, KeyIn(key, nil)), "")
	for _, bad := range []change.Row{{[]byte("0 OR private")}, {nil}, {}} {
		err := c.Scan(t.Context(), table.Name, key, KeyIn(key[:1], []change.Row{bad}), nil)
		failsAs(t, err, Invalid)
		equal(t, strings.Contains(err.Error(), "private"), false)
	}
}
