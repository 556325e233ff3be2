package load

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"walrock/internal/starsim/cluster"
	"walrock/internal/starsim/store"
	"walrock/internal/starsim/value"
)

// The count must not depend on where the body is cut into writes.
func FuzzOutline(f *testing.F) {
	f.Add(`"},{\"\\"`, uint8(3))
	f.Add(`{"long enough for whole words":[{"b":"]]\\\"{ and so is this | 上海"}]}`, uint8(200))
	f.Fuzz(func(t *testing.T, text string, chunk uint8) {
		quoted, _ := json.Marshal(text)
		row := `{"a":` + string(quoted) + `}`
		if len(text) < maxJSONDepth && json.Valid([]byte(text)) {
			row = `{"a":` + text + `}`
		}
		var shape outline
		for body := " [" + row + "," + row + ", " + row + "]"; body != ""; {
			n, _ := shape.Write([]byte(body[:min(len(body), int(chunk)+1)]))
			body = body[n:]
		}
		if err := shape.check(true); err != nil || shape.rows() != 3 {
			t.Errorf("counted %d of 3 rows like %s: %v", shape.rows(), row, err)
		}
	})
}

func FuzzBody(f *testing.F) {
	f.Add(`[{"a":1,"b":["x",null],"__op":1},{"a":"x"}]`, false, true)
	f.Add(`{"a":1} {"a":2,"b`, false, false)
	f.Add("1\t\"[\"\"x\"\"]\"\n\\\\N\t\\", true, false)
	f.Fuzz(func(t *testing.T, body string, csv, stripArray bool) {
		schema := &store.Schema{Keys: 1, Unique: true}
		schema.Insert(0, store.Column{Name: "a", Type: value.Type{Kind: value.Int}}, value.Cell{})
		schema.Insert(1, store.Column{Name: "b", Type: value.Type{Kind: value.Array, Elem: &value.Text}, Nullable: true}, value.Cell{})
		table := &cluster.Table{Model: "PRIMARY", Data: &cluster.Data{Rows: store.NewRows(schema)}}
		header := http.Header{"Enclose": {`"`}, "Escape": {`\`}}
		rows, err := (&Server{cluster: cluster.New(cluster.Config{})}).plan(table, options{header: header, csv: csv, strict: true, stripArray: stripArray})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := rows.read(strings.NewReader(body), false); err != nil {
			return
		}
		if rows.total != rows.filtered+len(rows.batch.Rows) {
			t.Errorf("of %d rows, %d were filtered and %d kept", rows.total, rows.filtered, len(rows.batch.Rows))
		}
		for decoder := json.NewDecoder(strings.NewReader(body)); stripArray && !csv && decoder.More(); {
			if err := decoder.Decode(new(json.RawMessage)); err != nil {
				t.Fatalf("loaded a body that is not JSON: %v", err)
			}
		}
	})
}

func BenchmarkOutline(b *testing.B) {
	row := `{"order_id":1234567,"customer":"customer 1234","amount":"1234.25","status":"shipped","created_at":"2024-01-02 03:04:05.123456","__op":0}`
	body := []byte("[" + strings.Repeat(row+",", 2000) + row + "]")
	b.SetBytes(int64(len(body)))
	for b.Loop() {
		var shape outline
		_, _ = shape.Write(body)
	}
}
