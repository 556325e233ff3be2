package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"walrock/internal/change"
	"walrock/internal/clock"
	"walrock/internal/config"
	"walrock/internal/courier"
	"walrock/internal/lane"
	"walrock/internal/plan"
	"walrock/internal/postgres"
	"walrock/internal/state"
)

// start takes the slot, settles what earlier owners left in flight, and starts the
// workers. Until it holds the slot it writes no record and no row.
func (s *session) start(ctx context.Context, supervisor *supervisor) error {
	settings, slot, err := s.awaitSlot(ctx)
	if err != nil {
		return err
	}
	replication, err := s.source.Replicate(ctx)
	if err != nil {
		return err
	}
	defer replication.Close()
	if err := supervisor.readCatalog(ctx); err != nil {
		return err
	}
	search := plan.StateSearch(s.cfg, supervisor.assignment, s.sink, replication.Cluster.SystemID)
	predecessors, err := s.findPredecessors(ctx, search)
	if err != nil {
		return err
	}
	if err := s.findState(ctx, supervisor, search, replication.Cluster); err != nil {
		return err
	}
	newSlot, err := s.ensureSlot(ctx, slot, oldestReadable(predecessors))
	if err != nil {
		return err
	}
	if err := s.startStream(ctx, replication); err != nil {
		return err
	}
	s.serve(ctx, s.keepAlive)
	if s.slot, err = s.source.Slot(ctx); err != nil {
		return err
	}
	if _, _, err := s.otherCounts(ctx); err != nil {
		return err
	}
	saved, err := s.takeOver(ctx)
	if err != nil {
		return err
	}
	cluster, err := s.checkHalt(ctx, saved, replication.Cluster)
	if err != nil {
		return err
	}
	found := plan.Start{Config: s.cfg, Cluster: cluster, Slot: s.slot.Confirmed, NewSlot: newSlot, Tables: supervisor.assignment.Names(),
		Succeeds: slices.ContainsFunc(predecessors, func(p *predecessor) bool { return p.saved != nil })}
	stored := map[change.TableName]*state.Lane{}
	for name, record := range saved.Lanes {
		stored[name] = record.Clone()
	}
	if finding := plan.Resume(saved, found); finding != "" {
		s.log.Warn(finding)
		s.monitor.note("", finding)
	}
	saved.Pipeline.StandbysFirst = settings.StandbysFirst
	if err := s.inherit(ctx, predecessors, saved, found); err != nil {
		return err
	}
	if err := s.launch(ctx, saved, stored); err != nil {
		return err
	}
	if err := s.dismiss(ctx, predecessors); err != nil {
		return err
	}
	supervisor.announce()
	return supervisor.deliver(ctx, saved.Requests)
}

// awaitSlot waits until no other process holds the slot, or one of another number of shards.
func (s *session) awaitSlot(ctx context.Context) (settings postgres.Settings, slot postgres.Slot, err error) {
	for waits := 0; ; waits++ {
		if settings, err = s.source.Settings(ctx); err != nil {
			return settings, slot, err
		}
		if problems := settings.Problems(); len(problems) > 0 {
			return settings, slot, problems[0]
		}
		if slot, err = s.source.Slot(ctx); err == nil {
			_, _, err = s.otherCounts(ctx)
		}
		if !errors.Is(err, postgres.ErrSlotActive) && (err != nil || slot.HolderPID == 0) {
			return settings, slot, err
		}
		if waits == 3 { // the last walsender takes a moment to notice that its client has gone
			s.log.Info("standing by: another process holds the slot, or runs another number of shards", "slot", s.cfg.Source.Slot)
			s.monitor.interrupted(postgres.ErrSlotActive)
		}
		if err := clock.Sleep(ctx, clock.Backoff(waits, 500*time.Millisecond)); err != nil {
			return settings, slot, err
		}
	}
}

// findState finds the state table or makes it, and refuses to go on where a slot would only keep WAL.
func (s *session) findState(ctx context.Context, supervisor *supervisor, search state.Search, cluster postgres.Cluster) error {
	store, saved, err := search.Head(ctx, s.cfg.Source.Slot)
	if err != nil {
		return err
	}
	if saved != nil {
		s.store = store
		if _, err := s.checkHalt(ctx, saved, cluster); err != nil {
			return err
		}
		return supervisor.requirePublication(ctx)
	}
	if bad := slices.Concat(supervisor.assignment.BadRules, plan.UnmatchedColumns(s.cfg, supervisor.catalog)); len(bad) > 0 {
		return &config.Error{Problems: slices.Compact(bad)}
	}
	if len(search.Own) == 0 {
		if len(supervisor.assignment.Lanes) > 0 {
			return supervisor.assignment.Lanes[supervisor.assignment.Names()[0]][0].Problem
		}
		return &config.Error{Problems: s.cfg.Unmatched(supervisor.catalog.Others)}
	}
	if err := supervisor.requirePublication(ctx); err != nil {
		return err
	}
	var first error
	for _, database := range search.Own {
		s.store = state.Store{Sink: s.sink, Database: database, Slot: s.cfg.Source.Slot}
		if err = s.store.CreateTable(ctx, s.cfg.Sink.TableProperties); !needsPerson(err) {
			return err
		}
		first = cmp.Or(first, err)
	}
	return first
}

// checkHalt judges the state against the cluster as it is now, which it returns. The last owner may have gone on since that was identified.
func (s *session) checkHalt(ctx context.Context, saved *state.Saved, cluster postgres.Cluster) (postgres.Cluster, error) {
	now, err := s.source.Now(ctx)
	if cluster.Position = now.Position; err != nil {
		return cluster, err
	}
	halt := plan.Halt(saved.Pipeline, cluster, s.cfg.Source.Database)
	if halt == nil || slices.ContainsFunc(saved.Requests, (*state.Request).LiftsHalt) {
		return cluster, nil
	}
	return cluster, haltError{halt}
}

// ensureSlot makes the slot if it is missing or lost, and reports whether it starts from now.
func (s *session) ensureSlot(ctx context.Context, slot postgres.Slot, from *predecessor) (isNew bool, err error) {
	if slot.Exists && !slot.Lost {
		return false, nil
	}
	if slot.Lost {
		if err := s.source.DropSlot(ctx); err != nil {
			return false, err
		}
	}
	if from != nil && s.source.CanCopySlots() {
		return false, s.source.CopySlot(ctx, from.Sibling)
	}
	slow := time.AfterFunc(3*time.Second, func() {
		if writer, _ := s.source.OldestWriter(ctx); writer != "" { // it only adds to a message
			s.log.Warn("creating the slot waits for an open transaction to end", "held_by", writer)
		}
	})
	defer slow.Stop()
	return true, s.source.CreateSlot(ctx)
}

// takeOver records this owner, fences all others, and returns the state that they left.
func (s *session) takeOver(ctx context.Context) (*state.Saved, error) {
	s.courier = courier.New(s.sink, s.cfg.Sink.LabelPrefix, s.cfg.Source.Slot, s.budget.batchLoads+ownLoads*s.budget.copyWorkers, s.confirm)
	s.courier.Enlist(s.store.Database)
	s.enlisted[s.store.Database] = true
	owner := s.courier.Owner()
	// Once this load is visible, so is every earlier one of the state table.
	if err := s.writeState(ctx, s.store.Database, state.NewLedger(s.store.Slot), map[state.Item]state.Record{owner.Item(): owner}); err != nil {
		return nil, err
	}
	return s.fenceAll(ctx, s.store)
}

// fenceAll fences every owner in a store but this one, and returns the state that they left.
func (s *session) fenceAll(ctx context.Context, store state.Store) (*state.Saved, error) {
	owner, fenced := s.courier.Owner(), map[[2]string]bool{}
	for {
		saved, err := store.Read(ctx)
		if err != nil {
			return nil, err
		}
		// Only if we still hold the slot are these all earlier owners. A successor whose label
		// we used up would take our empty load for its own rows.
		if err := s.confirm(ctx, true); err != nil {
			return nil, err
		}
		saved.Owners = slices.DeleteFunc(saved.Owners, func(o *state.Owner) bool { return o.Prefix == owner.Prefix })
		before := len(fenced)
		for _, other := range saved.Owners {
			for database := range other.Counters {
				if fence := [2]string{other.Prefix, database}; !fenced[fence] {
					if err := s.fence(ctx, other, database); err != nil {
						return nil, err
					}
					fenced[fence] = true
				}
			}
		}
		// A fenced owner's last write may have landed since the read.
		if len(fenced) == before {
			return saved, nil
		}
	}
}

func (s *session) fence(ctx context.Context, owner *state.Owner, database string) error {
	if database != s.store.Database {
		// A database that is gone can take no load.
		if databases, err := s.sink.Databases(ctx); err != nil || !slices.Contains(databases, database) {
			return err
		}
		if err := (state.Store{Sink: s.sink, Database: database}).CreateTable(ctx, s.cfg.Sink.TableProperties); err != nil {
			return err
		}
	}
	return s.courier.Fence(ctx, owner, database)
}

// launch saves the state that the session starts from, where it is not as stored, and makes the saver and the workers.
func (s *session) launch(ctx context.Context, saved *state.Saved, stored map[change.TableName]*state.Lane) error {
	s.board = lane.NewBoard(s.budget.queues, s.slot.Confirmed, &s.disk)
	s.pipeline = *saved.Pipeline
	s.saver = newSaver(s, saved.Ledger)
	s.serve(ctx, s.saver.run)
	err := s.saver.flush(ctx, func() {
		for _, owner := range saved.Owners {
			s.saver.remove(owner)
		}
		for name, record := range saved.Lanes {
			if w := s.addWorker(record); !s.pipeline.Implies(record, stored[name]) {
				w.commitLocked()
			}
		}
	})
	if err != nil {
		return err
	}
	s.log.Info("streaming", "slot", s.cfg.Source.Slot, "from", s.slot.Confirmed, "state", change.TableName{Schema: s.store.Database, Name: state.TableName})
	return nil
}
