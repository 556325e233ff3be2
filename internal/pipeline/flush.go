package pipeline

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"walrock/internal/batch"
	"walrock/internal/change"
	"walrock/internal/lane"
	"walrock/internal/mapping"
	"walrock/internal/plan"
	"walrock/internal/postgres"
	"walrock/internal/starrocks"
	"walrock/internal/state"
)

const never = time.Duration(math.MaxInt64)

// errDivisible means that a body has grown too large, and its batch can be cut at an earlier commit.
var errDivisible = errors.New("the batch is too large for one load")

// loadDue loads the changes that are due, and says when the next will be.
func (w *worker) loadDue(ctx context.Context, stopping bool) (until time.Duration, err error) {
	w.mu.Lock()
	horizon := w.board.Reached()
	w.mu.Unlock()
	for {
		w.mu.Lock()
		ready, position := w.queue.Ready(), w.queue.Position()
		hurried := w.queue.Full() || w.pressed || stopping || w.mostChanges > 0 && position < horizon || position < w.awaited()
		w.mu.Unlock()
		until = w.pace.interval() - time.Since(w.lastLoad)
		switch {
		case !ready:
			return never, nil
		case position > horizon: // a busy lane must get round to its plan and its copy too
			return 0, nil
		case hurried:
		case until > 0:
			return until, nil
		default:
			if err := w.pace.loads.Wait(ctx); err != nil {
				return 0, err
			}
		}
		if err := w.loadBatch(ctx); err != nil {
			return 0, err
		}
	}
}

// loadBatch loads the oldest changes. After an error they are still in the queue.
func (w *worker) loadBatch(ctx context.Context) (err error) {
	began := time.Now()
	w.mu.Lock()
	b := w.queue.Take()
	w.mu.Unlock()
	if b == nil {
		return nil
	}
	weight := min(b.Weight, w.budget.batches)
	if err = w.batches.Acquire(ctx, weight); err == nil {
		err = w.load(ctx, b)
		w.builder.Reset()
		w.batches.Release(weight)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if err != nil {
		w.queue.Release()
		if errors.Is(err, errDivisible) {
			return nil
		}
		return err
	}
	w.queue.Done(b)
	w.lastLoad, w.progressed, w.spilling = began, time.Now(), false
	w.room.send()
	return nil
}

func (w *worker) load(ctx context.Context, b *lane.Batch) error {
	if err := b.Fetch(); err != nil {
		return err
	}
	trimmed := w.mostChanges > 0 && b.Trim(w.mostChanges)
	if w.record.Copying() {
		if err := w.gate(ctx, b); err != nil {
			return err
		}
	}
	follows := plan.FollowsTruncate(w.cfg)
	outcome, err := w.builder.Merge(b, batch.Rules{Flows: w.flows, Skip: w.cfg.Source.Skip, Cataloged: w.moment.Sees, MayEmpty: follows && w.mayEmpty()})
	if errors.Is(err, batch.ErrNewShape) {
		// No catalog can show the shape before its transaction is visible.
		return errors.Join(err, w.gate(ctx, b))
	}
	if err != nil || len(w.flows) == 0 {
		return err
	}
	if err := w.heed(ctx, outcome, follows); err != nil {
		return err
	}
	ship := w.newShipment(ctx, w.budget.batchBody, &w.counters.streamed)
	if send := ship.Ship; outcome.Several {
		ship.Ship = func(body *batch.Body, final bool) error {
			if !final {
				w.mostChanges = max(min(body.Rows, w.limitOfChanges())/2, 1)
				body.Free()
				return errDivisible
			}
			return send(body, final)
		}
	}
	if w.check != nil {
		ship.Touch = w.check.touch
	}
	err = ship.end(w.builder.Write(&ship.Writer, &finder{worker: w, ctx: ctx, batch: b}))
	if errors.Is(err, batch.ErrTooManyUnfit) {
		// These rows may be corrected later in the stream, which could then never be reached.
		w.recopy("too many rows did not fit")
		w.record.Unfit = nil
	}
	if err != nil {
		return w.explainUnfit(err)
	}
	if w.mostChanges > 0 && ship.bytes < w.budget.batchBody/3 {
		if w.mostChanges *= 2; !trimmed {
			w.mostChanges = 0
		}
	}
	return w.absorb(ship)
}

func (w *worker) limitOfChanges() int {
	if w.mostChanges == 0 {
		return math.MaxInt
	}
	return w.mostChanges
}

// mayEmpty reports whether all that the sink table holds is its present flows' rows.
func (w *worker) mayEmpty() bool {
	return !w.keepsRows() && !slices.ContainsFunc(w.record.Flows, func(f *state.Flow) bool { return f.Stopped != nil && len(f.Outputs) > 0 })
}

// heed does what a batch calls for beside its load. The record is committed before the batch can be done.
func (w *worker) heed(ctx context.Context, outcome batch.Outcome, followsTruncate bool) error {
	l := w.record
	for _, oid := range outcome.Unreadable {
		const reason = "a change could not be read by the table's known shapes"
		// A copy that has yet to begin makes up for it, though it may have been a delete.
		if f := l.Flow(oid); f.Copy.Due() && !f.Copy.Measured || f.Table.Partitioned && plan.AwaitsCopy(l) {
			l.Check = max(l.Check, state.CheckKeys)
			w.commit()
		} else if f.Active() {
			w.recopy(reason, f)
		}
	}
	switch {
	case outcome.Truncated && !followsTruncate:
		l.History.Truncated = true
		w.commit()
	case outcome.Truncated:
		l.Check = max(l.Check, state.CheckKeys)
		w.restartCopySteps()
		w.commit()
	}
	if !outcome.Empty {
		return nil
	}
	if err := w.confirm(ctx, true); err != nil {
		return err
	}
	if err := w.sink.Truncate(ctx, l.Target.Name); err != nil {
		return err
	}
	partitions, err := w.sink.Partitions(ctx, l.Target.Name)
	if err != nil {
		return err
	}
	l.Partitions, l.Unfit, l.Collisions = partitions, nil, 0
	for _, f := range l.Flows {
		f.Uncopied = false
	}
	if w.check != nil {
		w.restartCopySteps()
	}
	w.monitor.note(l.Name.String(), "truncated")
	w.commit()
	w.saver.urge.send() // until this is saved, a crash makes it look like someone else's TRUNCATE
	return nil
}

// gate returns once a fresh snapshot sees every commit of the batch. A commit is streamed
// when it is on disk, but visible only once a synchronous standby has it too. If it were
// loaded in between, a copy or a read-back could put the older row over it.
func (w *worker) gate(ctx context.Context, b *lane.Batch) error {
	hidden := errors.New("hidden")
	for tries := 0; ; tries++ {
		now, err := w.source.Now(ctx)
		if err == nil {
			err = b.Each(func(c *lane.Change) error {
				if !now.Sees(c.Transaction.XID) {
					return hidden
				}
				return nil
			})
		}
		if !errors.Is(err, hidden) {
			if tries > 0 {
				w.waitFor("")
			}
			return err
		}
		if tries == 12 {
			w.waitFor("a commit that is not yet visible, as when a synchronous standby is absent")
		}
		if w.isStopping() {
			return errStopping
		}
		if err := sleep(ctx, min(time.Millisecond<<min(tries, 10), 250*time.Millisecond)); err != nil {
			return err
		}
	}
}

// finder reads rows back for a batch.
type finder struct {
	*worker
	ctx context.Context
	// batch is nil once it has passed the gate, or if there is none.
	batch *lane.Batch
}

func (f *finder) InSource(p *mapping.Program, handles []change.Row, slots []int, row change.Row, each func(int) error) error {
	if f.batch != nil {
		if err := f.gate(f.ctx, f.batch); err != nil {
			return err
		}
		f.batch = nil
	}
	select {
	case f.readBacks <- struct{}{}:
		defer func() { <-f.readBacks }()
	case <-f.ctx.Done():
		return f.ctx.Err()
	}
	reader, err := f.source.Read(f.ctx, p.Table)
	if errors.Is(err, postgres.ErrShapeChanged) && !f.flows[p.Table.OID].Active() {
		return nil // the table has gone, and these rows with it
	}
	if err != nil {
		return err
	}
	defer reader.Close()
	if err := f.source.AwaitDurable(f.ctx, reader.Moment); err != nil {
		return err
	}
	return reader.Lookup(f.ctx, p.Handle, handles, slots, row, each)
}

func (f *finder) InSink(p *mapping.Program, keys []change.Row, each func(change.Row) error) error {
	columns, keyCount := p.SinkColumns()
	return f.sink.Scan(f.ctx, f.record.Target.Name, columns, starrocks.KeyIn(columns[:keyCount], keys), each)
}

// absorb takes into the record what finished shipments have learnt of rows that do not fit.
func (w *worker) absorb(shipments ...*shipment) error {
	l := w.record
	changed, before := false, len(l.Unfit)
	unfit := l.Unfit
	for _, s := range shipments {
		if len(s.Cleared)+len(s.SetAside) > 0 && !changed {
			changed, unfit = true, map[string]state.Unfit{}
			maps.Copy(unfit, l.Unfit)
		}
		for _, key := range s.Cleared {
			delete(unfit, key)
		}
		maps.Copy(unfit, s.SetAside)
		l.Altered += s.Altered
		w.counters.altered.Add(s.Altered)
	}
	if len(unfit) > w.cfg.Sink.Unfit.MaxRows {
		why := unfit[slices.Min(slices.Collect(maps.Keys(unfit)))]
		w.recopy("too many rows did not fit")
		l.Unfit = nil
		return w.explainUnfit(errors.Join(batch.ErrTooManyUnfit, &mapping.Unfit{Column: why.Column, Reason: why.Reason, Fix: why.Fix}))
	}
	if l.Unfit = unfit; len(unfit) > before {
		w.log.Warn("rows that do not fit are set aside; walrock status lists them", "rows", len(unfit))
	}
	if changed || slices.ContainsFunc(shipments, func(s *shipment) bool { return s.Altered > 0 }) {
		w.commit()
	}
	return nil
}

func (w *worker) explainUnfit(err error) error {
	var why *mapping.Unfit
	if !errors.Is(err, batch.ErrTooManyUnfit) || !errors.As(err, &why) {
		return err
	}
	return change.Problemf("more than %d rows do not fit; column %s: %s", w.cfg.Sink.Unfit.MaxRows, why.Column, why.Reason).Fixf("%s", why.Fix)
}
