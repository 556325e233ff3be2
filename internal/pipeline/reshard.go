package pipeline

import (
	"context"
	"slices"

	"walrock/internal/plan"
	"walrock/internal/postgres"
	"walrock/internal/state"
)

// predecessor is a shard of the same file under another count, whose tables are to be taken over.
type predecessor struct {
	postgres.Sibling
	store state.Store
	saved *state.Saved // nil if it has no state, as Flink CDC's slot has none
}

// otherCounts lists the slots of other counts. It returns ErrSlotActive if one is held.
//
// Every process asks this again once it holds its own slot. So two counts never
// run at once: of two that start together, at least one sees the other.
func (s *session) otherCounts(ctx context.Context) (others []postgres.Sibling, ours int, err error) {
	siblings, err := s.source.Siblings(ctx)
	for _, sibling := range siblings {
		switch {
		case sibling.Count == max(s.cfg.Source.Shard.Count, 1):
			ours++
		case sibling.Active:
			return nil, 0, postgres.ErrSlotActive
		default:
			others = append(others, sibling)
		}
	}
	return others, ours, err
}

// findPredecessors finds the slots of other counts, and their state.
func (s *session) findPredecessors(ctx context.Context, search state.Search) (found []*predecessor, err error) {
	others, _, err := s.otherCounts(ctx)
	for _, sibling := range others {
		p := &predecessor{Sibling: sibling}
		if p.store, p.saved, err = search.Head(ctx, sibling.Name); err != nil {
			return nil, err
		}
		found = append(found, p)
	}
	return found, err
}

// inherit fences the predecessors, and adds to the saved lanes those of theirs that are now ours.
func (s *session) inherit(ctx context.Context, predecessors []*predecessor, saved *state.Saved, start plan.Start) (err error) {
	for _, p := range predecessors {
		if p.saved == nil {
			continue
		}
		if p.saved, err = s.fenceAll(ctx, p.store); err != nil {
			return err
		}
		if problem := plan.Inherit(saved, p.saved, start); problem != nil {
			return problem
		}
	}
	return nil
}

// dismiss takes our lanes, which are saved by now, from the predecessors. The shard
// that finds one with no lane left, and every new slot made, removes it.
func (s *session) dismiss(ctx context.Context, predecessors []*predecessor) error {
	for _, p := range predecessors {
		left, err := s.removeOurs(ctx, p)
		if err != nil {
			return err
		}
		_, ours, err := s.otherCounts(ctx)
		if err != nil {
			return err
		}
		if left != nil && len(left.Lanes) > 0 || ours < max(s.cfg.Source.Shard.Count, 1) {
			continue
		}
		if err := s.source.DropSibling(ctx, p.Sibling); err != nil {
			return err
		}
		s.log.Info("dropped the slot of an earlier number of shards", "slot", p.Name)
		if left != nil {
			if err := s.writeStateOf(ctx, p.store, left.Ledger, left.Ledger.Removals()); err != nil {
				return err
			}
		}
	}
	return nil
}

// removeOurs removes our share of a predecessor's lanes, and returns the state that it has afterwards.
func (s *session) removeOurs(ctx context.Context, p *predecessor) (*state.Saved, error) {
	if p.saved == nil {
		return nil, nil
	}
	removals := map[state.Item]state.Record{}
	for _, l := range p.saved.Lanes {
		if s.cfg.Source.Shard.Owns(l.Name) {
			removals[l.Item()] = nil
		}
	}
	if err := s.writeStateOf(ctx, p.store, p.saved.Ledger, removals); err != nil {
		return nil, err
	}
	return p.store.Read(ctx)
}

func (s *session) writeStateOf(ctx context.Context, store state.Store, ledger *state.Ledger, records map[state.Item]state.Record) error {
	if len(records) == 0 {
		return nil
	}
	if err := s.enlist(ctx, store.Database); err != nil {
		return err
	}
	return s.writeState(ctx, store.Database, ledger, records)
}

// oldestReadable is the predecessor whose slot reaches furthest back, or nil.
func oldestReadable(predecessors []*predecessor) *predecessor {
	if at := slices.IndexFunc(predecessors, func(p *predecessor) bool { return p.Confirmed != 0 }); at >= 0 {
		return predecessors[at]
	}
	return nil
}
