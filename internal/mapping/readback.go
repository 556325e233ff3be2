package mapping

import (
	"encoding/binary"
	"encoding/json"
	"hash/maphash"
	"slices"

	"walrock/internal/change"
	"walrock/internal/convert"
)

// SinkColumns are the columns that the program writes, the key's first. The
// methods in this file take sink rows that were selected in this order.
func (p *Program) SinkColumns() (columns []change.SinkColumn, keyCount int) {
	for _, f := range slices.Concat(p.key, p.values) {
		columns = append(columns, f.column)
	}
	return columns, len(p.key)
}

// SinkKey returns a function that appends a sink row's key, as AppendKey would.
func (p *Program) SinkKey() func(dst []byte, selected change.Row) []byte {
	parts := make([]func(dst, selected []byte) []byte, len(p.key))
	for i, f := range p.key {
		parts[i] = convert.KeyFromSink(f.column.Type)
	}
	return func(dst []byte, selected change.Row) []byte {
		for i, part := range parts {
			dst = part(append(dst, p.key[i].prefix...), selected[i])
		}
		return dst
	}
}

// KeyValues spells the parts of a key from AppendKey as a SELECT would print them.
func (p *Program) KeyValues(key []byte) (change.Row, error) {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(slices.Concat([]byte("{"), key, []byte("}")), &members); err != nil {
		return nil, err
	}
	values := make(change.Row, len(p.key))
	for i, f := range p.key {
		raw := members[f.column.Name]
		switch values[i] = raw; {
		case raw[0] == '"':
			var text string
			if err := json.Unmarshal(raw, &text); err != nil {
				return nil, err
			}
			values[i] = []byte(text)
		case raw[0] == 't':
			values[i] = []byte("1")
		case raw[0] == 'f':
			values[i] = []byte("0")
		}
	}
	return values, nil
}

// Knows reports whether the row has a value in each of these slots.
func (p *Program) Knows(slots []int) bool {
	for _, slot := range slots {
		if change.IsUnchanged(p.Row[slot]) {
			return false
		}
	}
	return true
}

// AppendKept appends a row that the source no longer has and of which the stream
// sent only a part. What cannot be computed from that part is taken from the sink's row.
func (p *Program) AppendKept(dst, key []byte, selected change.Row) ([]byte, *Unfit) {
	for _, steps := range [][]step{p.filterSteps, p.valueSteps} {
		for _, s := range steps {
			if p.Knows(p.slots[s.slot].Inputs) {
				if bad := p.run([]step{s}); bad != nil {
					return dst, bad
				}
			}
		}
	}
	out := append(append(dst, '{'), key...)
	for i := range p.values {
		f, kept := &p.values[i], selected[len(p.key)+i]
		var bad *Unfit
		if f.Stamp || p.Knows(f.Inputs) {
			out, bad = p.appendField(out, f)
		} else if kept != nil {
			out = f.keep(append(out, f.prefix...), kept)
		}
		if bad != nil {
			return dst, bad
		}
	}
	return append(out, `,"__op":0}`...), nil
}

// Digester reduces a row to a number that is the same for a source row and for the
// sink row that it should become. Digests compare only within one process.
type Digester struct {
	// Columns are the sink columns that are compared.
	Columns []change.SinkColumn

	program          *Program
	fields           []*field // nil for a column that this source does not feed
	fromJSON, ofSink []convert.Canonical
	text, value      []byte
}

var digestSeed = maphash.MakeSeed()

// Comparable names the value columns that can be compared, given all that feed one sink table.
func Comparable(programs []*Program) (columns []change.SinkColumn) {
	listed := map[string]bool{}
	for _, p := range programs {
		for _, f := range p.values {
			listed[f.column.Name] = listed[f.column.Name] || f.Fleeting
		}
	}
	for _, p := range programs {
		for _, f := range p.values {
			if !listed[f.column.Name] {
				listed[f.column.Name], columns = true, append(columns, f.column)
			}
		}
	}
	return columns
}

// Digester compares the given columns, which come from Comparable.
func (p *Program) Digester(columns []change.SinkColumn) *Digester {
	d := &Digester{Columns: columns, program: p, fields: make([]*field, len(columns))}
	for i, column := range columns {
		if at := slices.IndexFunc(p.values, func(f field) bool { return f.column.Name == column.Name }); at >= 0 {
			d.fields[i] = &p.values[at]
		}
		d.fromJSON, d.ofSink = append(d.fromJSON, convert.CanonicalFromJSON(column.Type)), append(d.ofSink, convert.CanonicalFromSink(column.Type))
	}
	return d
}

func (d *Digester) add(column int, canonical convert.Canonical, value []byte) {
	d.text = canonical(d.text, value)
	d.text = binary.LittleEndian.AppendUint64(d.text, uint64(column)<<32|uint64(len(d.text)))
}

// Source digests the program's row, after Passes.
func (d *Digester) Source() (uint64, *Unfit) {
	p := d.program
	if bad := p.run(p.valueSteps); bad != nil {
		return 0, bad
	}
	d.text = d.text[:0]
	for i, f := range d.fields {
		if f == nil {
			continue
		}
		var bad *Unfit
		if d.value, bad = p.appendField(d.value[:0], f); bad != nil {
			return 0, bad
		}
		if len(d.value) > 0 && string(d.value[len(f.prefix):]) != "null" {
			d.add(i, d.fromJSON[i], d.value[len(f.prefix):])
		}
	}
	return maphash.Bytes(digestSeed, d.text), nil
}

// Sink digests a sink row's values for Columns.
func (d *Digester) Sink(selected change.Row) uint64 {
	d.text = d.text[:0]
	for i, value := range selected {
		if value != nil {
			d.add(i, d.ofSink[i], value)
		}
	}
	return maphash.Bytes(digestSeed, d.text)
}
