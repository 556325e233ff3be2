package batch

import (
	"slices"

	"walrock/internal/change"
	"walrock/internal/keys"
	"walrock/internal/lane"
	"walrock/internal/mapping"
)

// Finder reads rows by key. Rows are valid only during the calls.
type Finder interface {
	// InSource reads into row the given slots of the rows that have these handles in the slots by,
	// and calls each with the index of every handle that it finds. It must see all of the batch's commits.
	InSource(table *change.Table, by []int, handles []change.Row, slots []int, row change.Row, each func(int) error) error
	// InSink reads the program's SinkColumns of the rows with these keys.
	InSink(p *mapping.Program, keys []change.Row, each func(change.Row) error) error
}

// wanting are the keys of one flow that cannot be written from the batch alone.
type wanting struct {
	program *mapping.Program
	// The source is asked for the values that rows lack, and for the rows that hold some keys now.
	values, holders question
	// The sink is asked for these.
	kept []keptRow
}

// question asks the source for some slots of some rows.
type question struct {
	by, slots []int
	entries   []int // one for each handle
	handles   []change.Row
}

type keptRow struct {
	entry int
	event mapping.Event
}

func (b *Builder) wanted(l *layout) *wanting {
	if b.wants == nil {
		b.wants = map[uint32]*wanting{}
	}
	p, oid := l.Program, l.Table.OID
	if b.wants[oid] == nil {
		b.wants[oid] = &wanting{program: p, values: question{by: p.Handle}, holders: question{by: p.KeyInputs, slots: p.RowInputs}}
	}
	return b.wants[oid]
}

func (w *wanting) keep(entry int, event mapping.Event) {
	w.kept = append(w.kept, keptRow{entry, event})
}

func (q *question) add(entry int, row change.Row) {
	handle := make(change.Row, len(q.by))
	for i, slot := range q.by {
		handle[i] = row[slot]
	}
	q.entries, q.handles = append(q.entries, entry), append(q.handles, handle)
}

// askValues asks for what the entry's row, which is in its program, lacks.
func (b *Builder) askValues(entry int, l *layout) {
	p, q := l.Program, &b.wanted(l).values
	q.add(entry, p.Row)
	for _, slot := range p.RowInputs {
		if change.IsUnchanged(p.Row[slot]) && !slices.Contains(q.slots, slot) {
			q.slots = append(q.slots, slot)
		}
	}
}

// askHolder asks whether the source still has any of the rows that have had the entry's key.
func (b *Builder) askHolder(entry int, versions []*lane.Version) error {
	_, last := b.merge.At(entry)
	l := b.layouts[last.Source]
	for _, v := range versions {
		if b.layouts[v.Source].Program != l.Program {
			continue
		}
		if err := b.fill(v); err != nil {
			return err
		}
		b.wanted(l).holders.add(entry, l.Program.Row)
	}
	return nil
}

// readBack completes rows from the source. That gives their present values, which a
// later change will confirm or replace.
func (b *Builder) readBack(w *Writer, find Finder, p *mapping.Program, q *question) error {
	if len(q.entries) == 0 {
		return nil
	}
	done := make(map[int]bool, len(q.entries))
	read := make(change.Row, len(p.Row))
	err := find.InSource(p.Table, q.by, q.handles, q.slots, read, func(i int) error {
		entry := q.entries[i]
		key, v := b.merge.At(entry)
		if err := b.fill(v); err != nil || done[entry] {
			return err
		}
		for _, slot := range q.slots {
			if v.Op == change.Delete || change.IsUnchanged(p.Row[slot]) {
				p.Row[slot] = read[slot]
			}
		}
		if b.oldKey, _ = p.AppendKey(b.oldKey[:0]); string(b.oldKey) != string(key) {
			return nil
		}
		done[entry] = true
		return b.put(w, entry, key, v)
	})
	for _, entry := range q.entries {
		_, v := b.merge.At(entry)
		switch {
		case err != nil:
			return err
		case done[entry]:
		case v.Op == change.Delete:
			if err = b.fill(v); err == nil {
				err = b.remove(w, entry)
			}
		// The row has gone since, and its delete is on the way. Only a soft one needs this version.
		case p.SoftDelete:
			b.wanted(b.layouts[v.Source]).keep(entry, eventOf(v))
		}
		done[entry] = true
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
