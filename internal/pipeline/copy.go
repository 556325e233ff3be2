package pipeline

import (
	"context"
	"slices"
	"sync"
	"time"

	"walrock/internal/change"
	"walrock/internal/mapping"
	"walrock/internal/plan"
	"walrock/internal/postgres"
	"walrock/internal/scan"
	"walrock/internal/state"
)

// waveLimit is about how long a lane holds its changes for a copy, and a source transaction stays open.
const waveLimit = 3 * time.Second

// approach brings a lane to a point from which its tables can be read: the
// writers that were open have ended, and all that was committed by then is loaded.
type approach struct {
	began   time.Time
	writers *postgres.Writers // nil once they have ended, or if they do not matter
	target  change.LSN
}

// restartCopySteps forgets the progress that is not in the record.
func (w *worker) restartCopySteps() {
	w.approach, w.approached = nil, false
	w.abandonAudit()
}

// awaited is a position that the lane should reach without waiting for its interval.
func (w *worker) awaited() change.LSN {
	if w.approach != nil {
		return w.approach.target
	}
	return 0
}

// advanceCopy takes the next step towards the table being live.
func (w *worker) advanceCopy(ctx context.Context) (pause, error) {
	l := w.record
	var unmeasured, measured []*state.Flow
	for _, f := range l.Flows {
		if f.Active() && f.Copy.Measured {
			measured = append(measured, f)
		} else if f.Active() && f.Copy.Due() {
			unmeasured = append(unmeasured, f)
		}
	}
	switch {
	case len(unmeasured) > 0:
		if wait, err := w.reach(ctx, true); wait > 0 || err != nil {
			return pause{time: wait}, err
		}
		return pause{}, w.measure(ctx, unmeasured)
	case len(measured) > 0 && w.turn != w.copyTurns:
		return pause{time: never, turn: w.copyTurns}, nil
	case len(measured) > 0:
		return pause{}, w.wave(ctx, measured)
	case l.Check != state.CheckNothing:
		return w.advanceAudit(ctx)
	case l.CatchingUp || l.Building() && len(w.flows) > 0:
		if wait, err := w.reach(ctx, false); wait > 0 || err != nil {
			return pause{time: wait}, err
		}
		if l.CatchingUp = false; l.Building() {
			l.Steps, w.planned = []state.Step{{Kind: state.Swap, From: l.Target.Name.Name, Keep: w.keepsRows() || len(l.History.Columns) > 0}}, -1
		}
		w.log.Info("the table has caught up")
		w.commit()
		return pause{}, nil
	}
	return pause{time: never}, nil
}

// reach works on an approach without blocking the lane. It says how long to wait, and zero once it is there.
func (w *worker) reach(ctx context.Context, awaitWriters bool) (wait time.Duration, err error) {
	if w.approach == nil {
		a := &approach{began: time.Now()}
		if awaitWriters {
			// A crash must not find the copy's first rows loaded and its phase unsaved.
			if err := w.save(ctx); err != nil {
				return 0, err
			}
			var tables []uint32
			for _, f := range w.record.Flows {
				tables = append(tables, f.Table.OID)
			}
			if a.writers, err = w.writersOf(ctx, tables); err != nil {
				return 0, err
			}
		}
		w.approach = a
	}
	a := w.approach
	wait = min(max(time.Since(a.began)/4, 2*time.Millisecond), 500*time.Millisecond)
	if a.writers != nil {
		blocker, err := a.writers.Blocker(ctx)
		if err != nil || blocker == "" || time.Since(a.began) > 2*time.Second {
			w.waitFor(blocker)
		}
		if err != nil || blocker != "" {
			return wait, err
		}
		a.writers = nil
	}
	if a.target == 0 {
		if a.target, err = w.flushedNow(ctx); err != nil {
			return 0, err
		}
	}
	if w.position() < a.target {
		return wait, nil
	}
	w.approach = nil
	return 0, nil
}

// measure begins the copy of some flows. Rows on later pages arrive by the stream.
func (w *worker) measure(ctx context.Context, flows []*state.Flow) error {
	tables := make([]*change.Table, len(flows))
	for i, f := range flows {
		tables[i] = f.Table
	}
	extents, err := w.source.Measure(ctx, tables...)
	if err != nil {
		return err
	}
	l := w.record
	if l.Check == state.CheckKeys && len(l.Flows) == 1 && !l.Prune {
		// An empty table has no row that the source lacks.
		if empty, err := w.sink.IsEmpty(ctx, l.Target.Name); err != nil {
			return err
		} else if empty {
			l.Check = state.CheckNothing
			w.noteKept(0)
		}
	}
	w.log.Info("copying", "source", flows[0].Table.RootName(), "reason", flows[0].Copy.Reason)
	w.monitor.note(l.Name.String(), "copying: "+flows[0].Copy.Reason)
	plan.BeginCopies(l, extents)
	w.commit()
	return nil
}

// wave copies for a while, with the lane's changes held. They are loaded after it,
// so a changed row always ends with the stream's version, and never an older one from the wave.
func (w *worker) wave(ctx context.Context, flows []*state.Flow) error {
	defer w.hold()()
	jobs := make([]*scan.Job, len(flows))
	for i, f := range flows {
		jobs[i] = &scan.Job{Table: f.Table, Extent: postgres.Extent{Pages: f.Copy.Pages, Bytes: f.Copy.Bytes}, Next: f.Copy.Next}
	}
	var mu sync.Mutex
	var shipments []*shipment
	wave := &scan.Wave{Source: w.source, Jobs: jobs, Turns: w.copyTurns, Limit: waveLimit, Stop: w.stopping, Visitor: func() scan.Visitor {
		mu.Lock()
		defer mu.Unlock()
		c := &copier{worker: w, jobs: jobs, binder: mapping.NewBinder(w.record.Target, w.record.Flink), shipment: w.newShipment(ctx, w.copyBody, &w.counters.copied)}
		if !w.keepsBodies && cap(w.spareLoads) > 0 {
			c.shipment.spare = w.spareLoads
		}
		shipments = append(shipments, c.shipment)
		return c
	}}
	w.turn = nil // the wave gives it back
	if err := wave.Run(ctx); err != nil {
		w.keepsBodies = w.keepsBodies || slices.ContainsFunc(shipments, func(s *shipment) bool { return s.missedBody })
		return w.checkUnfit(err)
	}
	if err := w.absorb(shipments...); err != nil {
		return err
	}
	for _, s := range shipments {
		flows[0].Copy.Rows += s.Rows // a body mixes the flows' rows, so the first counts for all
	}
	for i, f := range flows {
		f.Copy.Next = jobs[i].Next
	}
	if !slices.ContainsFunc(flows, func(f *state.Flow) bool { return f.Copy.Next < f.Copy.Pages }) {
		w.log.Info("copied", "rows", flows[0].Copy.Rows)
		for _, f := range flows {
			f.Copy = state.Copy{}
		}
	}
	w.record.CatchingUp, w.overdue, w.copyFailed = true, true, false
	w.commit()
	w.saver.urge.send()
	return nil
}

// copier loads the rows that one worker of a wave reads.
type copier struct {
	worker   *worker
	jobs     []*scan.Job
	binder   *mapping.Binder
	shipment *shipment
}

func (c *copier) Table(job int) (slots []int, row change.Row, each func() error, err error) {
	p, err := c.binder.Bind(c.worker.mappings[c.jobs[job].Table.OID])
	if err != nil {
		return nil, nil, nil, err
	}
	if slots = p.RowInputs; len(slots) == 0 {
		slots = []int{0} // COPY needs a column to give a line for each row
	}
	return slots, p.Row, func() error { return c.shipment.Copy(p) }, nil
}

// End lets the next table be read while a small one's only load is in flight, since the sink takes long over any load.
func (c *copier) End(err error, leave func()) error {
	if err == nil {
		err = c.shipment.Flush()
	}
	if c.shipment.bytes <= c.worker.budget.smallCopy {
		select {
		case c.worker.spareLoads <- struct{}{}:
			defer func() { <-c.worker.spareLoads }()
			leave()
		default:
		}
	}
	return c.shipment.end(err)
}
