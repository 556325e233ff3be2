package mapping

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	_ "time/tzdata"

	"walrock/internal/change"
)

// recorded is what Flink CDC 3.6.0 did with one value of column v, under a projection or a column option.
type recorded struct {
	Type, Column, Projection string
	Text                     *string
	StreamText               *string `json:"stream_text"`
	Key                      bool
	Options                  map[string]string
	Stream                   json.RawMessage // a string that holds the JSON sent, or null, or an error
}

// whereFlinkIsWrong gives our value, by "type|projection|text", where Flink fails or loses something.
var whereFlinkIsWrong = map[string]string{
	"timestamptz|CAST(v AS TIMESTAMP(6))|2024-02-29 05:45:56.123456+00":               "2024-02-29 13:45:56.123456",
	"timestamptz|CAST(v AS VARCHAR)|2024-02-29 05:45:56.123456+00":                    "2024-02-29T05:45:56.123456",
	"timestamptz|DATE_FORMAT(v, 'yyyy-MM-dd HH:mm:ss')|2024-02-29 05:45:56.123456+00": "2024-02-29 13:45:56",
	"timestamp|CAST(v AS TIMESTAMP(6))|2024-02-29 13:45:56.123456":                    "2024-02-29 13:45:56.123456",
	"timestamp|CAST(v AS TIMESTAMP(6))|1969-12-31 23:59:59.5":                         "1969-12-31 23:59:59.5",
	"timestamp|CAST(v AS TIMESTAMP(6))|2027-01-02 08:35:10.435151":                    "2027-01-02 08:35:10.435151",
	"timestamp|CAST(v AS TIMESTAMP(6))|infinity":                                      "9999-12-31 23:59:59.999999",
	"numeric|CAST(v AS VARCHAR)|19.9":                                                 "19.9",
	"numeric|CAST(v AS DECIMAL(18, 4))|19.9":                                          "19.9000",
	// Flink's column keeps 19 digits.
	"numeric(30,4)|CAST(v AS DECIMAL(30, 4))|1234567890123456789012.5000": "column v: the number is too large for the column",
}

func (r recorded) rules() (given rules) {
	if r.Projection != "" {
		given.transform = fmt.Sprintf("projection: %q", "id, "+r.Projection+" AS v")
	}
	for name, value := range r.Options {
		if key, ok := strings.CutPrefix(name, "pipeline."); ok {
			given.pipeline += key + ": " + value + ", "
		} else {
			given.source += name + ": " + value + ", "
		}
	}
	return given
}

func (r recorded) sink() *change.SinkTable {
	kind, modifiers, _ := strings.Cut(regexp.MustCompile(`^\w+(\(.*?\))?`).FindString(r.Column), "(")
	to := change.SinkType{Kind: change.SinkKind(kind)}
	if to.Kind == change.SinkDecimal {
		_, _ = fmt.Sscanf(modifiers, "%d, %d", &to.Precision, &to.Scale) // a zero would fail the test
	} else {
		_, _ = fmt.Sscanf(modifiers, "%d", &to.Length) // most types have none
	}
	return &change.SinkTable{Key: []string{map[bool]string{false: "id", true: "v"}[r.Key]},
		Columns: []change.SinkColumn{{Name: "id", Type: change.SinkType{Kind: change.SinkInt}}, {Name: "v", Type: to}}}
}

// ours is the text that walrock loads into Flink's column, or NULL, or why it does not.
func (r recorded) ours(t *testing.T, text *string) string {
	table := tableOf("id integer", "v "+r.Type)
	if r.Key {
		table.Key, table.Identity = []int16{2}, []int16{2}
	}
	m, err := r.rules().apply(table)
	if err != nil {
		return err.Error()
	}
	p, err := m.Bind(r.sink(), true)
	if err != nil {
		t.Fatal(err)
	}
	if p.Row[0] = []byte("1"); text != nil {
		p.Row[1] = []byte(*text)
	}
	body, bad := upsert(p, nil, nil)
	if bad != nil {
		return bad.Error()
	}
	return valueOf(t, body)
}

func valueOf(t *testing.T, object []byte) string {
	values, err := members(object)
	if err != nil {
		t.Fatalf("%s: %v", object, err)
	}
	if v, ok := values["v"]; ok {
		return v
	}
	return "NULL"
}

func TestFlinkRecordings(t *testing.T) {
	data, err := os.ReadFile("testdata/flink-rules.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	same, mended, refused := 0, map[string]bool{}, 0
	for line := range bytes.Lines(data) {
		var r recorded
		if err := json.Unmarshal(line, &r); err != nil {
			t.Fatal(err)
		}
		if r.Column == "" {
			continue // Flink fails at its start, so there is no table to take over
		}
		text, sent := cmp.Or(r.StreamText, r.Text), "null"
		got, theirs := r.ours(t, text), "an error"
		if json.Unmarshal(r.Stream, &sent) == nil {
			theirs = valueOf(t, []byte(`{"v":`+sent+`}`))
		}
		name := r.Type + "|" + r.Projection + "|" + *cmp.Or(text, new("NULL"))
		switch want, wrong := whereFlinkIsWrong[name]; {
		case got == theirs:
			same++
		case wrong && got == want:
			mended[name] = true
		case r.Type == "hstore" && strings.Contains(got, "debezium.hstore.handling.mode"):
			refused++
		default:
			t.Errorf("%s with %v: we write %s, Flink wrote %s", name, r.Options, got, theirs)
		}
	}
	if same != 55 || len(mended) != len(whereFlinkIsWrong) || refused != 3 { // so that no line is passed over unseen
		t.Errorf("%d values agree with Flink's, %d are better and %d are refused", same, len(mended), refused)
	}
}
