package batch

import (
	"maps"
	"slices"

	"walrock/internal/change"
	"walrock/internal/lane"
	"walrock/internal/mapping"
)

// Write gives the writer the last change of each key. It does not flush.
func (b *Builder) Write(w *Writer, find Finder) error {
	if b.care != merged {
		return b.writeInserts(w)
	}
	for entry := range b.merge.Len() {
		if err := b.write(w, entry); err != nil {
			return err
		}
	}
	for _, oid := range slices.Sorted(maps.Keys(b.wants)) {
		wanted := b.wants[oid]
		for _, asked := range []*question{&wanted.values, &wanted.holders} {
			if err := b.readBack(w, find, wanted.program, asked); err != nil {
				return err
			}
		}
		if err := b.readKept(w, find, wanted); err != nil {
			return err
		}
	}
	return nil
}

// write writes one key, or notes what must be read for it.
func (b *Builder) write(w *Writer, entry int) error {
	key, v := b.merge.At(entry)
	l := b.layouts[v.Source]
	p := l.Program
	if v.Op == change.Delete && p.Loose && mapping.KeyFits(key) {
		// Another row may have come to the key before this one left it.
		if arrivals := b.merge.Arrivals(v); len(arrivals) > 0 || b.batch.StartsMidway() {
			return b.askHolder(entry, append(arrivals, v))
		}
	}
	if v.Op == change.Delete && !p.SoftDelete {
		return w.Delete(p, key)
	}
	switch err := b.fill(v); {
	case err != nil:
		return err
	case v.Op == change.Delete:
		return b.remove(w, entry)
	case p.Knows(p.RowInputs):
		return b.put(w, entry, key, v)
	}
	b.askValues(entry, l)
	return nil
}

func eventOf(v *lane.Version) mapping.Event {
	switch {
	case v.Arrived:
		return mapping.Inserted
	case v.Op == change.Delete:
		return mapping.Deleted
	}
	return mapping.Updated
}

// upsert writes the program's row, unless the filter rejects it.
func (b *Builder) upsert(w *Writer, p *mapping.Program, key []byte) (passes bool, err error) {
	var badKey *mapping.Unfit
	if !mapping.KeyFits(key) {
		b.newKey, badKey = p.AppendKey(b.newKey[:0])
	}
	return w.upsert(p, append(append(w.open(), '{'), key...), key, badKey)
}

// put writes a row that exists in the source, or takes it out if the filter now rejects it.
func (b *Builder) put(w *Writer, entry int, key []byte, v *lane.Version) error {
	l, event := b.layouts[v.Source], eventOf(v)
	if v.Op == change.Delete { // another row has the key
		event = mapping.Updated
	}
	l.Program.Stamp(event, v.Micros)
	passes, err := b.upsert(w, l.Program, key)
	switch {
	case passes || err != nil || v.Op == change.Insert && !v.Overwrites:
		return err
	case l.Program.SoftDelete:
		b.wanted(l).keep(entry, mapping.Left)
		return nil
	}
	return w.Delete(l.Program, key)
}

// remove writes a delete, or under a soft delete the row as it last was.
func (b *Builder) remove(w *Writer, entry int) error {
	key, v := b.merge.At(entry)
	l := b.layouts[v.Source]
	p := l.Program
	if !p.SoftDelete || !mapping.KeyFits(key) {
		return w.Delete(p, key)
	}
	event := mapping.Deleted
	if p.Knows(p.RowInputs) {
		p.Stamp(event, v.Micros)
		if passes, err := b.upsert(w, p, key); passes || err != nil || !v.Overwrites {
			return err
		}
		event = mapping.Left
	}
	b.wanted(l).keep(entry, event)
	return nil
}
