package batch

import (
	"maps"
	"slices"

	"walrock/internal/change"
	"walrock/internal/keys"
	"walrock/internal/lane"
	"walrock/internal/mapping"
	"walrock/internal/postgres"
)

// Finder reads rows by key. Rows are valid only during the calls.
type Finder interface {
	// InSource reads the given slots of the rows with these handles into row, and calls each
	// with the index of every handle that it finds. It must see all of the batch's commits.
	InSource(p *mapping.Program, handles []change.Row, slots []int, row change.Row, each func(int) error) error
	// InSink reads the program's SinkColumns of the rows with these keys.
	InSink(p *mapping.Program, keys []change.Row, each func(change.Row) error) error
}

// wanting are the keys of one flow that cannot be written from the batch alone.
type wanting struct {
	program *mapping.Program
	// The source is asked for the slots of these entries.
	entries []int
	handles []change.Row
	slots   []int
	// The sink is asked for these.
	kept []keptRow
}

type keptRow struct {
	entry int
	event mapping.Event
}

// Write gives the writer the last change of each key. It does not flush.
func (b *Builder) Write(w *Writer, find Finder) error {
	wants := map[uint32]*wanting{}
	want := func(l *layout) *wanting {
		if wants[l.Table.OID] == nil {
			wants[l.Table.OID] = &wanting{program: l.Program}
		}
		return wants[l.Table.OID]
	}
	for entry := range b.merge.Len() {
		_, v := b.merge.At(entry)
		l := b.layouts[v.Source]
		p := l.Program
		// Under a deferrable key, a row may have moved in before this one left.
		doubtful := v.Op == change.Delete && l.Table.Deferrable && (v.Overwrites || b.midway)
		var err error
		if v.Op != change.Delete || doubtful || p.SoftDelete {
			err = b.fill(v)
		}
		switch {
		case err != nil:
		case doubtful || v.Op != change.Delete && !p.Knows(p.RowInputs):
			want(l).ask(entry, doubtful)
		case v.Op == change.Delete:
			err = b.remove(w, entry, want)
		default:
			err = b.put(w, entry, want)
		}
		if err != nil {
			return err
		}
	}
	for _, oid := range slices.Sorted(maps.Keys(wants)) {
		if err := b.readBack(w, find, wants[oid], want); err != nil {
			return err
		}
		if err := b.readKept(w, find, wants[oid]); err != nil {
			return err
		}
	}
	return nil
}

// decode reads a version's new row into its program's row. Values that it leaves
// unchanged, among the wanted slots, come from its old row if that has them.
func (b *Builder) decode(l *layout, v *lane.Version, slots, wanted []int) error {
	p := l.Program
	if err := postgres.DecodeTuple(v.After, slots, p.Row); err != nil || v.Before == nil || p.Knows(wanted) {
		return err
	}
	return b.borrow(p, v.Before, slots, false)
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
	if v.Op == change.Delete {
		forget(p, nil)
		err = b.borrow(p, v.Before, l.slots, l.complete)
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
		err = b.decode(l, v, l.slots, p.RowInputs)
	}
	// Under a deferrable key, the version before may be another row's.
	for v = b.merge.Previous(v); v != nil && err == nil && !l.Table.Deferrable && !p.Knows(p.RowInputs); v = b.merge.Previous(v) {
		earlier := b.layouts[v.Source]
		if earlier.Program != p {
			break
		}
		err = b.borrow(p, v.After, earlier.slots, true)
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

func (w *wanting) ask(entry int, whole bool) {
	p := w.program
	handle := make(change.Row, len(p.Handle))
	for i, slot := range p.Handle {
		handle[i] = p.Row[slot]
	}
	w.entries, w.handles = append(w.entries, entry), append(w.handles, handle)
	for _, slot := range p.RowInputs {
		if (whole || change.IsUnchanged(p.Row[slot])) && !slices.Contains(w.slots, slot) {
			w.slots = append(w.slots, slot)
		}
	}
}

func eventOf(v *lane.Version) mapping.Event {
	switch v.Op {
	case change.Insert:
		return mapping.Inserted
	case change.Delete:
		return mapping.Deleted
	}
	return mapping.Updated
}

// upsert writes the entry's row, which is in its program, unless the filter rejects it.
func (b *Builder) upsert(w *Writer, entry int, event mapping.Event) (passes bool, err error) {
	key, v := b.merge.At(entry)
	p := b.layouts[v.Source].Program
	p.Stamp(event, v.Micros)
	var badKey *mapping.Unfit
	if !mapping.KeyFits(key) {
		b.newKey, badKey = p.AppendKey(b.newKey[:0])
	}
	return w.upsert(p, key, badKey)
}

// put writes a row that exists in the source, or takes it out if the filter now rejects it.
func (b *Builder) put(w *Writer, entry int, want func(*layout) *wanting) error {
	key, v := b.merge.At(entry)
	l, event := b.layouts[v.Source], eventOf(v)
	if v.Op == change.Delete { // another row has the key
		event = mapping.Updated
	}
	passes, err := b.upsert(w, entry, event)
	switch {
	case passes || err != nil || v.Op == change.Insert && !v.Overwrites:
		return err
	case l.Program.SoftDelete:
		want(l).kept = append(want(l).kept, keptRow{entry, mapping.Left})
		return nil
	}
	return w.Delete(l.Program, key)
}

// remove writes a delete, or under a soft delete the row as it last was.
func (b *Builder) remove(w *Writer, entry int, want func(*layout) *wanting) error {
	key, v := b.merge.At(entry)
	l := b.layouts[v.Source]
	p := l.Program
	if !p.SoftDelete || !mapping.KeyFits(key) {
		return w.Delete(p, key)
	}
	event := mapping.Deleted
	if p.Knows(p.RowInputs) {
		if passes, err := b.upsert(w, entry, event); passes || err != nil || !v.Overwrites {
			return err
		}
		event = mapping.Left
	}
	want(l).kept = append(want(l).kept, keptRow{entry, event})
	return nil
}

// readBack completes rows from the source. That gives their present values, which a
// later change will confirm or replace.
func (b *Builder) readBack(w *Writer, find Finder, wanted *wanting, want func(*layout) *wanting) error {
	if len(wanted.entries) == 0 {
		return nil
	}
	p := wanted.program
	found := make([]bool, len(wanted.entries))
	read := make(change.Row, len(p.Row))
	err := find.InSource(p, wanted.handles, wanted.slots, read, func(i int) error {
		key, v := b.merge.At(wanted.entries[i])
		if err := b.fill(v); err != nil || found[i] {
			return err
		}
		for _, slot := range wanted.slots {
			if v.Op == change.Delete || change.IsUnchanged(p.Row[slot]) {
				p.Row[slot] = read[slot]
			}
		}
		if b.oldKey, _ = p.AppendKey(b.oldKey[:0]); string(b.oldKey) != string(key) {
			return nil
		}
		found[i] = true
		return b.put(w, wanted.entries[i], want)
	})
	for i, entry := range wanted.entries {
		_, v := b.merge.At(entry)
		switch {
		case err != nil:
			return err
		case found[i]:
		case v.Op == change.Delete:
			if err = b.fill(v); err == nil {
				err = b.remove(w, entry, want)
			}
		// The row has gone since, and its delete is on the way. Only a soft one needs this version.
		case p.SoftDelete:
			wanted.kept = append(wanted.kept, keptRow{entry, eventOf(v)})
		}
	}
	return err
}

// readKept completes soft-deleted rows from the sink. One that is not there was never loaded.
func (b *Builder) readKept(w *Writer, find Finder, wanted *wanting) error {
	p := wanted.program
	var index keys.Index
	var rows []keptRow
	var sought []change.Row
	for _, row := range wanted.kept {
		if key, _ := b.merge.At(row.entry); mapping.KeyFits(key) {
			values, err := p.KeyValues(key)
			if err != nil {
				return err
			}
			index.Add(key)
			rows, sought = append(rows, row), append(sought, values)
		}
	}
	if len(rows) == 0 {
		return nil
	}
	sinkKey := p.SinkKey()
	return find.InSink(p, sought, func(selected change.Row) error {
		b.oldKey = sinkKey(b.oldKey[:0], selected)
		id, unsought := index.Add(b.oldKey)
		if unsought {
			return nil
		}
		key, v := b.merge.At(rows[id].entry)
		if err := b.fill(v); err != nil {
			return err
		}
		// A row that has left the filter keeps the values that it had inside.
		if string(rows[id].event) == string(mapping.Left) {
			forget(p, p.StampInputs)
		}
		p.Stamp(rows[id].event, v.Micros)
		piece, bad := p.AppendKept(w.open(), key, selected)
		return w.finish(p, piece, key, bad)
	})
}
