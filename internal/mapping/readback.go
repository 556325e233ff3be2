package mapping

import (
	"bytes"
	"encoding/json"
	"slices"

	"walrock/internal/change"
	"walrock/internal/convert"
)

// SinkColumns are the columns that the program writes, the key's first. The
// methods in this file take sink rows that were selected in this order.
func (p *Program) SinkColumns() (columns []change.SinkColumn, keyCount int) {
	for _, f := range slices.Concat(p.key, p.values) {
		columns = append(columns, *f.column)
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
		switch values[i] = raw; raw[0] {
		case '"':
			var text string
			if err := json.Unmarshal(raw, &text); err != nil {
				return nil, err
			}
			values[i] = []byte(text)
		case 't':
			values[i] = []byte("1")
		case 'f':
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
	if bad := p.runKnown(); bad != nil {
		return dst, bad
	}
	out := append(append(dst, '{'), key...)
	for i := range p.values {
		f, kept := &p.values[i], selected[len(p.key)+i]
		var bad *Unfit
		if f.Stamp || p.Knows(f.Inputs) {
			out, bad = p.appendField(out, f)
		} else {
			out = f.appendKept(out, kept)
		}
		if bad != nil {
			return dst, bad
		}
	}
	return append(out, `,"__op":0}`...), nil
}

// CanMark reports whether a row can be soft-deleted with nothing but its key.
func (p *Program) CanMark() bool { return p.SoftDelete && len(p.StampInputs) == 0 }

// AppendMarked appends a sink row as soft-deleted now, if it does not look so already. It needs CanMark.
func (p *Program) AppendMarked(dst, key []byte, selected change.Row, micros int64) (out []byte, needed bool, bad *Unfit) {
	for slot := range p.Table.Columns {
		p.Row[slot] = change.Unchanged()
	}
	for _, event := range []Event{Left, Deleted} {
		p.Stamp(event, micros)
		if bad := p.runKnown(); bad != nil {
			return dst, true, bad
		}
		out, needed = append(append(dst, '{'), key...), false
		for i := range p.values {
			f, kept, at := &p.values[i], selected[len(p.key)+i], len(out)
			if !f.Stamp {
				out = f.appendKept(out, kept)
				continue
			}
			if out, bad = p.appendField(out, f); bad != nil {
				return dst, true, bad
			}
			// The time of the change says nothing of its kind.
			needed = needed || !f.Timed && !f.sameAs(out[min(at+len(f.prefix), len(out)):], kept)
		}
		if !needed {
			return dst, false, nil
		}
	}
	return append(out, `,"__op":0}`...), true, nil
}

func (f *field) appendKept(dst, selected []byte) []byte {
	if selected == nil {
		return dst
	}
	return f.keep(append(dst, f.prefix...), selected)
}

func (f *field) sameAs(encoded, selected []byte) bool {
	if len(encoded) == 0 || selected == nil {
		return len(encoded) == 0 && selected == nil
	}
	return bytes.Equal(convert.CanonicalFromJSON(f.column.Type)(nil, encoded), convert.CanonicalFromSink(f.column.Type)(nil, selected))
}

// runKnown computes the derived values whose inputs the row has.
func (p *Program) runKnown() *Unfit {
	for _, s := range slices.Concat(p.filterSteps, p.valueSteps) {
		if p.Knows(p.slots[s.slot].Inputs) {
			if bad := p.run([]step{s}); bad != nil {
				return bad
			}
		}
	}
	return nil
}
