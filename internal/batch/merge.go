// Package batch turns a lane's raw changes into the body of a load: it reads each
// by the shape that its table had then, keeps the last for each sink key, fills in
// the values that the stream left out, and sets aside the rows that do not fit.
//
// It does no I/O of its own. Call Follow, and for each batch call Merge, act on its Outcome, then call Write, and Done once it is loaded.
package batch

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/lane"
	"walrock/internal/postgres"
)

// Rules are what a Builder needs to know of its lane for one batch.
type Rules struct {
	Skip config.Skipped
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
	// Roots are the tables from which rows are deleted, each by its change.Table.Root. If one has
	// been renamed those rows may be history, and the stream does not show every rename.
	Roots map[uint32]change.TableName
	// Several means that the batch has more than one transaction.
	Several bool
}

// Builder builds one lane's batches, one after another. The zero Builder follows nothing.
type Builder struct {
	sources map[uint32]*source
	caution caution

	// These are of the batch at hand.
	rules   Rules
	outcome Outcome
	batch   *lane.Batch
	merge   *lane.Merge
	care    care
	layouts []*layout
	wants   map[uint32]*wanting
	// truncated are the tables of the TRUNCATE that is being read.
	truncated map[uint32]bool

	oldKey, newKey []byte
	scratch        change.Row
}

// Reset lets go of the last batch.
func (b *Builder) Reset() {
	if b.merge != nil {
		b.merge.Free()
	}
	for _, l := range b.layouts {
		l.Program.Release()
		l.number, l.deletes = -1, false
	}
	*b = Builder{sources: b.sources, caution: b.caution, oldKey: b.oldKey, newKey: b.newKey}
}

// Merge reads a batch, which must have been fetched.
func (b *Builder) Merge(batch *lane.Batch, rules Rules) (Outcome, error) {
	b.Reset()
	b.rules, b.batch, b.care = rules, batch, b.caution.next()
	versions := 0
	if b.care == merged || !batch.OnlyInserts || rules.Skip.Insert {
		b.care, versions = merged, batch.Len()
	}
	b.merge = lane.NewMerge(versions)
	b.outcome.Roots = map[uint32]change.TableName{}
	err := b.eachRun(func(s *source, r *lane.Run) error {
		if err := s.vet(r, rules.Cataloged); err != nil || s.GoneAt != 0 && s.sparesHistory(r) {
			return err
		}
		if l := b.layoutOf(s, r); b.care == merged {
			return b.take(l, r)
		}
		return nil
	})
	return b.outcome, err
}

// eachRun visits the runs that are wanted.
func (b *Builder) eachRun(visit func(*source, *lane.Run) error) error {
	var first change.LSN
	var s *source
	return b.batch.Runs(func(r *lane.Run) error {
		first = cmp.Or(first, r.Transaction.Commit)
		b.outcome.Several = r.Transaction.Commit != first
		if s == nil || s.vetted != r.Relation {
			s = b.sources[r.Relation.OID]
		}
		if s == nil || r.Transaction.Commit < b.rules.From {
			return nil
		}
		return visit(s, r)
	})
}

// layoutOf finds a change's layout, and counts it among the batch's.
func (b *Builder) layoutOf(s *source, r *lane.Run) *layout {
	if !s.layout.holds(r) {
		s.layout = newLayout(s.Flow, r)
	}
	l := s.layout
	if l.number < 0 {
		l.number, b.layouts = int32(len(b.layouts)), append(b.layouts, l)
		if partition := r.Relation.Partition; l.Table.Partitioned && partition != 0 && b.sources[partition] == nil {
			b.outcome.Strays = true
		}
	}
	return l
}

// take merges one run, and notes what it calls for.
func (b *Builder) take(l *layout, r *lane.Run) error {
	if r.Op == change.Truncate {
		b.truncate(l)
		return nil
	}
	b.truncated = nil
	if r.Op == change.Delete && l.GoneAt == 0 && !l.deletes {
		root, name := l.Table.Root()
		b.outcome.Roots[root], l.deletes = name, true
	}
	origin := lane.Origin{Commit: r.Transaction.Commit, Micros: r.Transaction.Micros, Source: l.number}
	for r.More() {
		var tuples []byte
		origin.Place, tuples = r.Next()
		readable, err := b.add(l, r.Op, tuples, &origin)
		if err != nil {
			return err
		}
		if !readable && !slices.Contains(b.outcome.Unreadable, l.Table.OID) {
			b.outcome.Unreadable = append(b.outcome.Unreadable, l.Table.OID)
		}
	}
	return nil
}

// truncate handles one table of a TRUNCATE. The sink can be emptied only once all flows are in it.
func (b *Builder) truncate(l *layout) {
	if b.truncated == nil {
		b.truncated = map[uint32]bool{}
	}
	b.truncated[l.Table.OID], b.outcome.Truncated = true, true
	for oid, s := range b.sources {
		if !b.truncated[oid] && !s.Table.Partitioned && s.Table.SentAs != l.Table.Name {
			return
		}
	}
	if b.rules.MayEmpty {
		b.merge.Reset()
		b.outcome.Empty, b.outcome.Truncated = true, false
	}
}

// add merges a row change under its sink key, and reports whether it could tell the key.
func (b *Builder) add(l *layout, op change.Op, tuples []byte, c *lane.Origin) (readable bool, err error) {
	if l.slots == nil || op != change.Insert && !l.addressed {
		return false, nil
	}
	before, after, err := postgres.SplitChange(op, tuples)
	if err != nil {
		return true, err
	}
	p, skip := l.Program, &b.rules.Skip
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
		b.merge.Move(b.oldKey, b.newKey, c)
	case (moved || op == change.Delete) && !skip.Delete:
		b.merge.Add(b.oldKey, change.Delete, c)
	case (moved || op == change.Insert) && !skip.Insert:
		b.merge.Add(b.newKey, change.Insert, c)
	case !moved && op == change.Update && !skip.Update:
		b.merge.Add(b.newKey, change.Update, c)
	}
	return true, nil
}
