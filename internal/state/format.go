package state

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"walrock/internal/change"
)

const (
	// TableName is the state table's name in its database.
	TableName = "_walrock_state"
	// Format is the version of the records that this release writes.
	Format = 1

	// partSize keeps a part well inside the longest VARCHAR.
	partSize = 512 << 10
)

// Table is the state table of a database.
func Table(database string) change.SinkTable {
	text := func(length int) change.SinkType { return change.SinkType{Kind: change.SinkVarchar, Length: length} }
	number := change.SinkType{Kind: change.SinkInt}
	return change.SinkTable{
		Name:  change.TableName{Schema: database, Name: TableName},
		Model: change.PrimaryKeyModel,
		Key:   []string{"slot", "item", "part"},
		Columns: []change.SinkColumn{
			{Name: "slot", Type: text(64), NotNull: true},
			{Name: "item", Type: text(48), NotNull: true},
			{Name: "part", Type: number, NotNull: true},
			{Name: "kind", Type: text(16)},
			{Name: "format", Type: number},
			{Name: "body", Type: text(1 << 20)},
		},
	}
}

// Item names a record within a pipeline: its kind, and a hash of its name if it has one.
type Item string

// PipelineItem is where the Pipeline record is kept.
const PipelineItem Item = "pipeline"

const (
	laneKind    = "lane"
	ownerKind   = "owner"
	requestKind = "request"
)

func hashedItem(kind, name string) Item {
	sum := sha256.Sum256([]byte(name))
	return Item(fmt.Sprintf("%s-%x", kind, sum[:12]))
}

func (i Item) kind() string {
	kind, _, _ := strings.Cut(string(i), "-")
	return kind
}

// row is a row of the state table, as a load spells it.
type row struct {
	Slot   string `json:"slot"`
	Item   Item   `json:"item"`
	Part   int    `json:"part"`
	Kind   string `json:"kind,omitempty"`
	Format int    `json:"format,omitempty"`
	Body   string `json:"body,omitempty"`
	Op     int    `json:"__op"`
}

// Record is a *Pipeline, *Lane, *Owner or *Request.
type Record interface{ Item() Item }

// Item is where the record is kept.
func (*Pipeline) Item() Item { return PipelineItem }

// Equal reports whether two records would be saved as the same text.
func Equal(a, b Record) bool {
	if reflect.DeepEqual(a, b) {
		return true
	}
	first, err := json.Marshal(a)
	second, _ := json.Marshal(b) // nil, if it fails
	return err == nil && bytes.Equal(first, second)
}

// Ledger turns records into loads of the state table. It remembers how many rows
// each record may have there, so that a shorter version removes the rest.
type Ledger struct {
	slot  string
	parts map[Item]int
}

// NewLedger starts a ledger for a pipeline that has no records, or whose records are left alone.
func NewLedger(slot string) *Ledger { return &Ledger{slot: slot, parts: map[Item]int{}} }

// Load makes the body of one load, and counts its rows. A nil record is removed.
func (l *Ledger) Load(records map[Item]Record) (body [][]byte, count int, err error) {
	// A thousand lanes make megabytes, so each row is a piece of its own, which leaves the least garbage.
	var whole bytes.Buffer
	encoder := json.NewEncoder(&whole)
	add := func(r row) {
		encoded, _ := json.Marshal(r) // strings and numbers always encode
		body, count = append(body, []byte(","), encoded), count+1
	}
	for _, item := range slices.Sorted(maps.Keys(records)) {
		if whole.Reset(); records[item] != nil {
			if err := encoder.Encode(records[item]); err != nil {
				return nil, 0, err
			}
		}
		part := 0
		for text := bytes.TrimSpace(whole.Bytes()); len(text) > 0; part++ {
			end := min(len(text), partSize)
			for end < len(text) && !utf8.RuneStart(text[end]) {
				end--
			}
			add(row{Slot: l.slot, Item: item, Part: part, Kind: item.kind(), Format: Format, Body: string(text[:end])})
			text = text[end:]
		}
		// The count never falls, since this load may fail and leave the longer version.
		for l.parts[item] = max(l.parts[item], part, 1); part < l.parts[item]; part++ {
			add(row{Slot: l.slot, Item: item, Part: part, Op: 1})
		}
	}
	return slices.Concat([][]byte{[]byte("[")}, body[min(1, count):], [][]byte{[]byte("]")}), count, nil
}

// Removals are the records to give Load so that none is left.
func (l *Ledger) Removals() map[Item]Record {
	removals := map[Item]Record{}
	for item := range l.parts {
		removals[item] = nil
	}
	return removals
}

// Blank is the body of a load of one row that changes nothing: it deletes a key that no slot can have.
func Blank() [][]byte { return [][]byte{[]byte(`[{"slot":"-","item":"-","part":0,"__op":1}]`)} }

// Saved is all of a pipeline's records.
type Saved struct {
	// Pipeline is nil for a pipeline that has never run.
	Pipeline *Pipeline
	Lanes    map[change.TableName]*Lane
	Owners   []*Owner
	Requests []*Request
	// Ledger writes over these records.
	Ledger *Ledger
}

func decode(slot string, rows []row) (*Saved, error) {
	saved := &Saved{Lanes: map[change.TableName]*Lane{}, Ledger: NewLedger(slot)}
	slices.SortFunc(rows, func(a, b row) int { return a.Part - b.Part })
	texts := map[Item]string{}
	for _, r := range rows {
		if r.Format != Format {
			return nil, change.Problemf("%s has records of format %d for slot %s, and this walrock reads format %d", TableName, r.Format, slot, Format).
				Fixf("run the newer walrock that wrote them")
		}
		texts[r.Item] += r.Body
		saved.Ledger.parts[r.Item] = r.Part + 1
	}
	for _, item := range slices.Sorted(maps.Keys(texts)) {
		if err := saved.add(item, texts[item]); err != nil {
			return nil, change.Problemf("record %s of slot %s in %s is damaged: %v", item, slot, TableName, err).
				Fixf("DELETE FROM %s WHERE slot = '%s'; walrock then compares the tables and mends them", TableName, slot)
		}
	}
	return saved, nil
}

// inOnePass reads what encoding/json writes, without first checking all of the text.
var inOnePass = jsonv2.JoinOptions(json.DefaultOptionsV1(), json.ReportErrorsWithLegacySemantics(false))

func (s *Saved) add(item Item, text string) error {
	read := func(r Record) error {
		return jsonv2.UnmarshalDecode(jsontext.NewDecoder(bytes.NewBufferString(text)), r, inOnePass)
	}
	switch item.kind() {
	case string(PipelineItem):
		s.Pipeline = &Pipeline{}
		return read(s.Pipeline)
	case ownerKind:
		s.Owners = append(s.Owners, &Owner{})
		return read(s.Owners[len(s.Owners)-1])
	case requestKind:
		s.Requests = append(s.Requests, &Request{})
		return read(s.Requests[len(s.Requests)-1])
	case laneKind:
		lane := &Lane{}
		if err := read(lane); err != nil {
			return err
		}
		if slices.ContainsFunc(lane.Flows, func(f *Flow) bool { return f == nil || f.Table == nil }) {
			return fmt.Errorf("a flow of %s has no table", lane.Name)
		}
		s.Lanes[lane.Name] = lane
		return nil
	}
	return fmt.Errorf("no record is of kind %q", item)
}
