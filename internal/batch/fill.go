package batch

import (
	"slices"

	"walrock/internal/change"
	"walrock/internal/lane"
	"walrock/internal/mapping"
	"walrock/internal/postgres"
)

// decode reads a new row into the program's row. Values that it leaves
// unchanged, among the wanted slots, come from the old row if that has them.
func (b *Builder) decode(p *mapping.Program, before, after []byte, slots, wanted []int) error {
	if err := postgres.DecodeTuple(after, slots, p.Row); err != nil || before == nil || p.Knows(wanted) {
		return err
	}
	return b.borrow(p, before, slots, false)
}

// tuples are a version's old and new row.
func (b *Builder) tuples(v *lane.Version) (before, after []byte) {
	before, after, _ = postgres.SplitChange(b.batch.At(v.Place)) // Merge has seen that it splits
	return before, after
}

// borrow fills the unchanged values of the program's row from another tuple. In an
// old row, NULL may mean only that the value was not sent.
func (b *Builder) borrow(p *mapping.Program, tuple []byte, slots []int, takeNull bool) error {
	b.scratch = slices.Grow(b.scratch[:0], len(p.Row))[:len(p.Row)]
	if err := postgres.DecodeTuple(tuple, slots, b.scratch); err != nil {
		return err
	}
	for _, slot := range slots {
		if slot >= 0 && change.IsUnchanged(p.Row[slot]) && (takeNull || b.scratch[slot] != nil) {
			p.Row[slot] = b.scratch[slot]
		}
	}
	return nil
}

// fill puts all that the batch knows of a version's row into its program's row.
func (b *Builder) fill(v *lane.Version) (err error) {
	l := b.layouts[v.Source]
	p := l.Program
	before, after := b.tuples(v)
	if v.Op == change.Delete {
		forget(p, nil)
		err = b.borrow(p, before, l.slots, l.complete)
	}
	for _, slot := range l.absent {
		// A change from before a column was added has what all older rows have.
		switch c := &l.Table.Columns[slot]; {
		case l.Earlier == nil || l.Earlier.LastNum >= c.Num || c.Unsent || l.Table.Partitioned:
			p.Row[slot] = change.Unchanged()
		case c.Missing != nil:
			p.Row[slot] = []byte(*c.Missing)
		default:
			p.Row[slot] = nil
		}
	}
	if v.Op != change.Delete {
		err = b.decode(p, before, after, l.slots, p.RowInputs)
	}
	// Under a loose key, the version before may be another row's.
	for v = b.merge.Previous(v); v != nil && err == nil && !p.Loose && !p.Knows(p.RowInputs); v = b.merge.Previous(v) {
		earlier := b.layouts[v.Source]
		if earlier.Program != p {
			break
		}
		_, after = b.tuples(v)
		err = b.borrow(p, after, earlier.slots, true)
	}
	return err
}

// forget marks the row's values as not known, but for some slots.
func forget(p *mapping.Program, except []int) {
	for slot := range p.Table.Columns {
		if !slices.Contains(except, slot) {
			p.Row[slot] = change.Unchanged()
		}
	}
}
