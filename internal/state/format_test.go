package state

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"walrock/internal/change"
)

// table plays a state table.
type table map[string]row

func (tb table) load(t testing.TB, ledger *Ledger, records map[Item]Record) {
	t.Helper()
	body, count, err := ledger.Load(records)
	var rows []row
	if err != nil || json.Unmarshal(bytes.Join(body, nil), &rows) != nil || len(rows) != count {
		t.Fatalf("%d rows of %d: %v", len(rows), count, err)
	}
	for _, r := range rows {
		if key := fmt.Sprint(r.Item, r.Part); r.Op == 1 {
			delete(tb, key)
		} else {
			tb[key] = r
		}
	}
}

func (tb table) read(t testing.TB) *Saved {
	t.Helper()
	saved, err := decode("slot", slices.Collect(maps.Values(tb)))
	if err != nil {
		t.Fatal(err)
	}
	return saved
}

func TestALongRecordIsSplitAndAShorterOneLeavesNothingBehind(t *testing.T) {
	tb, name := table{}, change.TableName{Schema: "shop", Name: "订单"}
	long := &Lane{Name: name, Waiting: strings.Repeat("界", partSize)}
	tb.load(t, NewLedger("slot"), map[Item]Record{long.Item(): long})
	saved := tb.read(t)
	if len(tb) != 4 || !Equal(saved.Lanes[name], long) {
		t.Fatalf("the record took %d rows, or came back changed", len(tb))
	}
	short := &Lane{Name: name}
	if tb.load(t, saved.Ledger, map[Item]Record{short.Item(): short}); len(tb) != 1 || !Equal(tb.read(t).Lanes[name], short) {
		t.Errorf("%d rows are left", len(tb))
	}
	if tb.load(t, saved.Ledger, saved.Ledger.Removals()); len(tb) != 0 {
		t.Errorf("%d rows are left after removing all", len(tb))
	}
}

// The file is what format 1 stores. It must open whole in every later release, so it is never edited.
func TestFormatOneOpensWhole(t *testing.T) {
	text, err := os.ReadFile("testdata/format-1.json")
	var stored map[Item]json.RawMessage
	if err != nil || json.Unmarshal(text, &stored) != nil {
		t.Fatal("cannot read the sample: ", err)
	}
	var rows []row
	for item, body := range stored {
		rows = append(rows, row{Item: item, Format: 1, Body: string(body)})
	}
	saved, err := decode("slot", rows)
	if err != nil {
		t.Fatal(err)
	}
	records := []Record{saved.Pipeline, saved.Owners[0], saved.Requests[0]}
	for _, l := range saved.Lanes {
		records = append(records, l)
	}
	for _, record := range records {
		if got, want := normal(t, record), normal(t, stored[record.Item()]); got != want {
			t.Errorf("%s reads as\n%s\nwant\n%s", record.Item(), got, want)
		}
	}
	if len(records) != len(stored) {
		t.Errorf("%d records of %d", len(records), len(stored))
	}
}

// normal spells a value as JSON with its members in order.
func normal(t *testing.T, value any) string {
	t.Helper()
	var tree any
	text, err := json.Marshal(value)
	if err != nil || json.Unmarshal(text, &tree) != nil {
		t.Fatal(err)
	}
	text, _ = json.Marshal(tree)
	return string(text)
}

func TestANewerFormatIsRefused(t *testing.T) {
	_, err := decode("slot", []row{{Item: PipelineItem, Format: Format + 1, Body: "{}"}})
	if err == nil || !strings.Contains(err.Error(), "newer walrock") {
		t.Errorf("got %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("lane-1", `{"name":{"schema":"a","name":"b"},"flows":[{"table":{"oid":1}}],"position":"0/10"}`)
	f.Add("pipeline", `{"reached":"1/0","behind":{"lane-1":"0/10"}}`)
	f.Fuzz(func(t *testing.T, item, body string) {
		saved, err := decode("slot", []row{{Item: Item(item), Format: Format, Body: body}})
		if err != nil {
			return
		}
		for _, l := range saved.Lanes {
			if !Equal(l, l.Clone()) {
				t.Error("a clone differs")
			}
		}
	})
}
