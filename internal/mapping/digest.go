package mapping

import (
	"encoding/binary"
	"hash/maphash"
	"slices"

	"walrock/internal/change"
	"walrock/internal/convert"
)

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
				listed[f.column.Name], columns = true, append(columns, *f.column)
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
