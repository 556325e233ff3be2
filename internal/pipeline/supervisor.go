package pipeline

import (
	"context"
	"slices"
	"time"

	"walrock/internal/change"
	"walrock/internal/clock"
	"walrock/internal/courier"
	"walrock/internal/plan"
	"walrock/internal/postgres"
	"walrock/internal/state"
)

const (
	catalogInterval = 3 * time.Second
	requestInterval = 2 * time.Second
)

// supervisor watches for what the stream never says: the source's catalog, and the operator's requests.
type supervisor struct {
	*session
	catalog    *postgres.Catalog
	assignment *plan.Assignment
	seen       map[string]bool // requests, by id
	// publishFailure is why the publication could not be mended, as last logged.
	publishFailure string

	// finished is closed when a pipeline that is only to copy is done. The verdict says how.
	finished chan struct{}
	verdict  error
}

func (v *supervisor) run(ctx context.Context) error {
	v.serve(ctx, v.pollRequests)
	var took time.Duration
	for {
		// A large catalog is read less often, so that reading it never takes much of the source's time.
		if err := clock.Sleep(ctx, min(3*took, time.Second)); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-v.refresh:
		case <-time.After(min(max(catalogInterval, 30*took), 7*time.Second)):
		}
		began := time.Now()
		if err := v.readCatalog(ctx); err != nil {
			return err
		}
		took = time.Since(began)
		if !v.catalog.Publication.Exists {
			return postgres.ErrUndecodable
		}
		if err := v.publish(ctx); err != nil {
			return err
		}
		// While StarRocks is down, the workers can wait for the next round.
		if err := v.deliver(ctx, nil); err != nil && !courier.Transient(err) {
			return err
		}
		slot, err := v.source.Slot(ctx)
		if err == nil && slot.HolderPID != int32(v.stream.PID) {
			err = errDeposed // PostgreSQL has given up on a link that is dead
		}
		if err != nil {
			return err
		}
		v.mu.Lock()
		v.slot = slot
		v.mu.Unlock()
	}
}

func (v *supervisor) readCatalog(ctx context.Context) error {
	catalog, err := v.source.CatalogSince(ctx, v.catalog, plan.Selector(v.cfg))
	if err == nil && catalog != v.catalog {
		v.catalog, v.assignment = catalog, plan.Assign(v.cfg, catalog)
	}
	return err
}

// requirePublication mends the publication. It must exist before the slot does, or the slot can never be read.
func (v *supervisor) requirePublication(ctx context.Context) error {
	if err := v.publish(ctx); err != nil || v.catalog.Publication.Exists {
		return err
	}
	return plan.MissingPublication(v.catalog.Publication, v.assignment)
}

// publish adds to the publication the tables that it may. If that fails, they stay named with the statement.
func (v *supervisor) publish(ctx context.Context) error {
	publication, tables := v.catalog.Publication, v.assignment.Publish
	if len(tables) == 0 {
		return nil
	}
	failure := v.source.Publish(ctx, publication, tables)
	if err := v.readCatalog(ctx); err != nil {
		return err
	}
	switch {
	case failure == nil:
		v.log.Info("mended the publication", "statement", publication.AddStatement(tables...))
	case len(v.assignment.Publish) > 0 && failure.Error() != v.publishFailure: // or else another shard was first
		v.publishFailure = failure.Error()
		v.log.Warn("cannot add tables to the publication", "error", v.publishFailure)
	}
	return nil
}

// announce logs where each table goes, and the rules that match nothing.
func (v *supervisor) announce() {
	for _, name := range v.assignment.Names() {
		var roots []change.TableName
		for _, source := range v.assignment.Lanes[name] {
			if root := source.Table.RootName(); !slices.Contains(roots, root) {
				roots = append(roots, root)
				v.log.Info("table", "source", root, "sink", name)
			}
		}
	}
	for _, problem := range plan.Unmatched(v.cfg, v.catalog) {
		v.log.Warn("a rule matches nothing", "rule", problem.String())
	}
}

// deliver gives each worker its sources and its requests, and starts the workers that are new.
func (v *supervisor) deliver(ctx context.Context, requests []*state.Request) error {
	witnessed, err := v.witness(ctx)
	s := v.session
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil || s.isStopping() {
		return err
	}
	if s.assignment != v.assignment {
		s.assignment = v.assignment
		s.assignment.Guard(s.cfg, s.records(), witnessed)
		for name := range s.assignment.Lanes {
			if s.workers[name] == nil {
				s.addWorker(&state.Lane{Name: name, Position: s.board.Reached()})
			}
		}
		for name, w := range s.workers {
			w.offer(s.assignment.Lanes[name])
		}
	}
	s.catalog = v.catalog.Moment
	v.handOut(requests)
	for _, w := range s.workers {
		if !w.started {
			w.started = true
			s.laborers.Go(func() { w.run(ctx) })
		}
	}
	close(s.cataloged)
	s.cataloged = make(chan struct{})
	return nil
}

// witness reads the other shards' lanes, if a new assignment must be checked against them.
func (v *supervisor) witness(ctx context.Context) ([]*state.Lane, error) {
	if v.assignment == v.session.assignment || !v.cfg.HasColumnRules() {
		return nil, nil
	}
	siblings, err := v.source.Siblings(ctx)
	if err != nil {
		return nil, err
	}
	return plan.StateSearch(v.cfg, v.assignment, v.sink, v.pipeline.SystemID).Lanes(ctx, plan.Witnesses(v.cfg, siblings))
}

// awaitCatalog returns once the workers have a catalog that is newer than the call.
func (s *session) awaitCatalog(ctx context.Context) error {
	now, err := s.now(ctx)
	for err == nil {
		s.mu.Lock()
		current, next := s.catalog.After(now), s.cataloged
		s.mu.Unlock()
		if current {
			return nil
		}
		s.refresh.send()
		select {
		case <-next:
		case <-s.stopping:
			err = errStopping
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
	}
	return err
}

func (v *supervisor) pollRequests(ctx context.Context) error {
	for clock.Sleep(ctx, requestInterval) == nil {
		// While StarRocks is down the saver says so, and a request can wait.
		requests, _ := v.store.Requests(ctx)
		v.mu.Lock()
		v.handOut(requests)
		v.mu.Unlock()
	}
	return nil
}

// errand is a request that some workers have yet to take into their records.
type errand struct {
	*state.Request
	waiting int
}

// handOut gives new requests to the workers that they name. The caller holds the lock.
func (v *supervisor) handOut(requests []*state.Request) {
	for _, request := range requests {
		if v.seen[request.ID] {
			continue
		}
		v.seen[request.ID] = true
		e := &errand{Request: request}
		for name, w := range v.workers {
			if request.Names(name) {
				e.waiting++
				w.errands = append(w.errands, e)
				w.news.send()
			}
		}
		if e.waiting == 0 {
			v.saver.remove(request)
		}
	}
}

// awaitSnapshot ends a pipeline that is only to copy, once no table is copying.
func (v *supervisor) awaitSnapshot(ctx context.Context) error {
	for clock.Sleep(ctx, 100*time.Millisecond) == nil {
		tables := v.tables()
		if slices.ContainsFunc(tables, func(t plan.TableStatus) bool { return t.State == plan.Copying }) {
			continue
		}
		if at := slices.IndexFunc(tables, func(t plan.TableStatus) bool { return t.State == plan.Stopped && !t.Gone }); at >= 0 {
			v.verdict = change.Problemf("%s was not copied: %s", tables[at].Source, tables[at].Reason)
		}
		close(v.finished)
		break
	}
	return nil
}
