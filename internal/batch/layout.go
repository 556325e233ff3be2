package batch

import (
	"slices"

	"walrock/internal/change"
	"walrock/internal/lane"
	"walrock/internal/mapping"
	"walrock/internal/postgres"
	"walrock/internal/state"
)

// Flow is a flow whose changes are loaded.
type Flow struct {
	*state.Flow
	Program *mapping.Program
	// Departure is for a flow that has gone, and so is LastSeen, the latest catalog that had its table, if one is known.
	Departure postgres.Departure
	LastSeen  postgres.Moment
}

// source is what a Builder remembers of one flow from batch to batch.
type source struct {
	Flow
	vetting
	// superseded are the vettings before that one since a batch was last done, since the batch at hand may be read again.
	superseded map[*change.Relation]vetting
	layout     *layout
}

// vetting is the latest Relation that a catalog is known to be newer than.
type vetting struct {
	vetted   *change.Relation
	vettedAt change.LSN // the commit of its first change
	inPlace  bool       // the table had not gone in such a catalog
}

// Follow sets the flows whose changes are loaded, by OID. It must come again after any change to their shapes.
func (b *Builder) Follow(flows map[uint32]Flow) {
	sources := make(map[uint32]*source, len(flows))
	for oid, flow := range flows {
		sources[oid] = &source{Flow: flow}
		if old := b.sources[oid]; old != nil {
			sources[oid].vetting, sources[oid].superseded = old.vetting, old.superseded
		}
	}
	b.sources = sources
}

// vet makes sure that the flow's shape is no older than a change.
func (s *source) vet(r *lane.Run, cataloged func(xid uint32) bool) error {
	// PostgreSQL sends a Relation again after any DDL, so only a new one can hide a new shape.
	if s.vetted == r.Relation {
		return nil
	}
	next, known := s.superseded[r.Relation]
	if !known {
		if !cataloged(r.Transaction.XID) {
			return ErrNewShape
		}
		next = vetting{r.Relation, r.Transaction.Commit, s.GoneAt == 0 || s.LastSeen.Sees(r.Transaction.XID)}
	}
	if s.superseded == nil {
		s.superseded = map[*change.Relation]vetting{}
	}
	s.superseded[s.vetted], s.vetting = s.vetting, next
	return nil
}

// Done says that the last batch is loaded, and will not come again.
func (b *Builder) Done() {
	for _, s := range b.sources {
		s.superseded = nil
	}
}

// sparesHistory reports whether a vetted change of a table that has gone is to be passed over. PostgreSQL can go on
// streaming a table that was renamed or detached, and what is done to it then must not touch the rows that it left behind.
func (s *source) sparesHistory(r *lane.Run) bool {
	if !s.inPlace && len(s.Table.Ancestors) == 0 && r.Relation.Name != s.Table.Name {
		return true
	}
	// The rest may yet be from before, so only what would remove a row is passed over. The transaction
	// that brought the Relation may itself have made the detach, under the later id of a subtransaction.
	d := s.Departure
	beforeDetach := s.inPlace || d.Follows(r.Transaction.XID) && r.Transaction.Commit != s.vettedAt
	return (r.Op == change.Delete || r.Op == change.Truncate) && (d.Unannounced || d.Streamed && !beforeDetach)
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
	// number is its place among the batch's layouts, or -1.
	number  int32
	deletes bool // in the batch
}

func (l *layout) holds(r *lane.Run) bool {
	return l != nil && l.relation == r.Relation && l.early == (r.Transaction.Commit < l.Since)
}

func newLayout(flow Flow, r *lane.Run) *layout {
	l := &layout{Flow: flow, relation: r.Relation, early: r.Transaction.Commit < flow.Since, number: -1}
	slots, ok := resolve(r.Relation, flow.Flow, r.Transaction.Commit)
	if !ok {
		return l
	}
	l.slots, l.addressed, l.complete = slots, true, !flow.Table.Partitioned
	present := make([]bool, len(flow.Table.Columns))
	for i, slot := range slots {
		identity := r.Relation.Columns[i].Identity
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
	return l
}
