// Package batch turns a lane's raw changes into the body of a load: it reads each
// by the shape that its table had then, keeps the last for each sink key, fills in
// the values that the stream left out, and sets aside the rows that do not fit.
//
// It does no I/O of its own. Call Merge, act on its Outcome, then call Write.
package batch

import (
	"bytes"
	"errors"
	"slices"
	"sync"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/lane"
	"walrock/internal/mapping"
	"walrock/internal/postgres"
	"walrock/internal/state"
)

// Flow is a flow whose changes are loaded.
type Flow struct {
	*state.Flow
	Program *mapping.Program
}

// Rules are what a Builder needs to know of its lane.
type Rules struct {
	Flows map[uint32]Flow
	Skip  config.Skipped
	// Cataloged reports whether a transaction was visible when the flows' tables were read.
	Cataloged func(xid uint32) bool
	// From is the first commit that is wanted.
	From change.LSN
	// MayEmpty lets a TRUNCATE of all flows empty the sink table.
	MayEmpty bool
}

// ErrNewShape means that a change is newer than the catalog, and may be of a shape that it does not show.
var ErrNewShape = errors.New("a change is newer than the catalog")

// Outcome is what a batch calls for beside a load.
type Outcome struct {
	// Empty means that the sink table is to be emptied first. Truncated means that
	// a source was truncated and its rows are still in the sink.
	Empty, Truncated bool
	// Unreadable are the flows of which a change was passed over. They must be copied again.
	Unreadable []uint32
	// Strays means that rows came from a partition that no flow knows, and that may have gone again.
	Strays bool
	// Several means that the batch has more than one transaction.
	Several bool
}

// Builder builds one lane's batches, one after another. The zero Builder is ready.
type Builder struct {
	rules   Rules
	batch   *lane.Batch
	merge   *lane.Merge
	layouts []*layout
	wants   map[uint32]*wanting
	// vetted has each table's latest Relation that a catalog is known to be newer than.
	vetted map[uint32]*change.Relation

	oldKey, newKey []byte
	scratch        change.Row
}

// layout is how to read the tuples of one Relation.
type layout struct {
	Flow
	relation *change.Relation
	early    bool  // it holds for commits before the flow's Since
	slots    []int // nil if the Relation cannot be read
	keySlots []int // the same, with only the key's inputs
	absent   []int // the table's slots that the tuples lack
	// addressed means that an old row has the key's inputs, and complete that it has everything.
	addressed, complete bool
}

// merges are shared, since each grows as large as its largest batch and few lanes load at once.
var merges = sync.Pool{New: func() any { return &lane.Merge{} }}

// Reset lets go of the last batch.
func (b *Builder) Reset() {
	if b.merge != nil {
		b.merge.Reset()
		merges.Put(b.merge)
	}
	for _, l := range b.layouts {
		l.Program.Release()
	}
	clear(b.scratch)
	b.batch, b.merge, b.layouts, b.wants = nil, nil, nil, nil
}

// Merge reads a batch, which must have been fetched.
func (b *Builder) Merge(batch *lane.Batch, rules Rules) (outcome Outcome, err error) {
	b.Reset()
	b.rules, b.batch, b.merge = rules, batch, merges.Get().(*lane.Merge)
	var first change.LSN
	var current int32
	places := map[*change.Relation]int32{}
	truncated := map[uint32]bool{}
	err = batch.Each(func(c *lane.Change) error {
		if first == 0 {
			first = c.Transaction.Commit
		}
		if outcome.Several = c.Transaction.Commit != first; c.Transaction.Commit < rules.From {
			return nil
		}
		if len(b.layouts) == 0 || !b.layouts[current].holds(c) {
			flow, followed := rules.Flows[c.Relation.OID]
			if !followed {
				return nil
			}
			var known bool
			if current, known = places[c.Relation]; !known || !b.layouts[current].holds(c) {
				if err := b.addLayout(flow, c); err != nil {
					return err
				}
				current = int32(len(b.layouts) - 1)
				places[c.Relation] = current
				if _, known := rules.Flows[c.Relation.Partition]; flow.Table.Partitioned && c.Relation.Partition != 0 && !known {
					outcome.Strays = true
				}
			}
		}
		l := b.layouts[current]
		if c.Op == change.Truncate {
			b.truncate(l, truncated, &outcome)
			return nil
		}
		if len(truncated) > 0 {
			clear(truncated)
		}
		readable, err := b.add(l, current, c)
		if !readable && !slices.Contains(outcome.Unreadable, l.Table.OID) {
			outcome.Unreadable = append(outcome.Unreadable, l.Table.OID)
		}
		return err
	})
	return outcome, err
}

func (l *layout) holds(c *lane.Change) bool {
	return l.relation == c.Relation && l.early == (c.Transaction.Commit < l.Since)
}

func (b *Builder) addLayout(flow Flow, c *lane.Change) error {
	// PostgreSQL sends a Relation again after any DDL, so only a new one can hide a new shape.
	if relation := c.Relation; b.vetted[relation.OID] != relation {
		if !b.rules.Cataloged(c.Transaction.XID) {
			return ErrNewShape
		}
		if b.vetted == nil {
			b.vetted = map[uint32]*change.Relation{}
		}
		b.vetted[relation.OID] = relation
	}
	l := &layout{Flow: flow, relation: c.Relation, early: c.Transaction.Commit < flow.Since}
	b.layouts = append(b.layouts, l)
	slots, ok := resolve(c.Relation, flow.Flow, c.Transaction.Commit)
	if !ok {
		return nil
	}
	l.slots, l.addressed, l.complete = slots, true, !flow.Table.Partitioned
	present := make([]bool, len(flow.Table.Columns))
	for i, slot := range slots {
		identity := c.Relation.Columns[i].Identity
		l.complete = l.complete && identity
		if slot >= 0 {
			present[slot] = true
		}
		if !slices.Contains(flow.Program.KeyInputs, slot) {
			continue
		}
		for len(l.keySlots) < i {
			l.keySlots = append(l.keySlots, -1)
		}
		l.keySlots = append(l.keySlots, slot)
		// A partitioned table's own identity means nothing: each partition has its own.
		l.addressed = l.addressed && (identity || flow.Table.Partitioned)
	}
	for slot, there := range present {
		if !there {
			l.absent = append(l.absent, slot)
			if slices.Contains(flow.Program.KeyInputs, slot) {
				l.slots = nil
			}
		}
	}
	return nil
}

// truncate handles one table of a TRUNCATE. The sink can be emptied only once all flows are in it.
func (b *Builder) truncate(l *layout, truncated map[uint32]bool, outcome *Outcome) {
	truncated[l.Table.OID], outcome.Truncated = true, true
	for oid, flow := range b.rules.Flows {
		if !truncated[oid] && !flow.Table.Partitioned && flow.Table.SentAs != l.Table.Name {
			return
		}
	}
	if b.rules.MayEmpty {
		b.merge.Reset()
		outcome.Empty, outcome.Truncated = true, false
	}
}

// add merges a row change under its sink key, and reports whether it could tell the key.
func (b *Builder) add(l *layout, source int32, c *lane.Change) (readable bool, err error) {
	if l.slots == nil || c.Op != change.Insert && !l.addressed {
		return false, nil
	}
	v := lane.Version{Op: c.Op, Commit: c.Transaction.Commit, Micros: c.Transaction.Micros, Place: c.Place, Source: source}
	before, after, err := postgres.SplitChange(c.Op, c.Tuples)
	if err != nil {
		return true, err
	}
	p, skip := l.Program, b.rules.Skip
	if before != nil {
		if err := postgres.DecodeTuple(before, l.keySlots, p.Row); err != nil {
			return true, err
		}
		if !p.Knows(p.KeyInputs) || slices.ContainsFunc(p.KeyInputs, func(slot int) bool { return p.Row[slot] == nil && l.Table.Columns[slot].NotNull }) {
			return false, nil
		}
		b.oldKey, _ = p.AppendKey(b.oldKey[:0]) // one that does not fit is judged when it is written
	}
	if after != nil {
		if err := b.decode(p, before, after, l.keySlots, p.KeyInputs); err != nil || !p.Knows(p.KeyInputs) {
			return false, err
		}
		b.newKey, _ = p.AppendKey(b.newKey[:0])
	}
	switch moved := before != nil && after != nil && !bytes.Equal(b.oldKey, b.newKey); {
	case moved && !skip.Delete && !skip.Insert:
		b.merge.Move(b.oldKey, b.newKey, v)
	case (moved || c.Op == change.Delete) && !skip.Delete:
		v.Op = change.Delete
		b.merge.Add(b.oldKey, v)
	case (moved || c.Op == change.Insert) && !skip.Insert:
		v.Op = change.Insert
		b.merge.Add(b.newKey, v)
	case !moved && c.Op == change.Update && !skip.Update:
		b.merge.Add(b.newKey, v)
	}
	return true, nil
}
