package pipeline

import (
	"context"
	"errors"
	"slices"
	"time"

	"walrock/internal/batch"
	"walrock/internal/config"
	"walrock/internal/lane"
	"walrock/internal/plan"
	"walrock/internal/state"
)

// errDivisible means that a body has grown too large, and its batch can be cut at an earlier commit.
var errDivisible = errors.New("the batch is too large for one load")

// loadBatch loads the oldest changes. After an error they are still in the queue.
func (w *worker) loadBatch(ctx context.Context) (err error) {
	began := time.Now()
	w.mu.Lock()
	b := w.queue.Take()
	w.mu.Unlock()
	if b == nil {
		return nil
	}
	weight := w.budget.shareOf(b)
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
	w.builder.Done()
	w.lastLoad, w.progressed, w.spilling = began, time.Now(), false
	w.room.send()
	return nil
}

func (w *worker) load(ctx context.Context, b *lane.Batch) error {
	if err := b.Fetch(); err != nil {
		return err
	}
	w.trimmer.trim(b)
	find := &finder{worker: w, ctx: ctx, batch: b}
	skip := w.cfg.Source.Skip
	if w.record.Copying() {
		skip.Update = false // a scan misses a row that an update moves, and counts on the stream for it
		if err := find.passGate(); err != nil {
			return err
		}
	}
	for {
		if err := w.build(ctx, b, skip, find); !errors.Is(err, batch.ErrAgain) {
			return err
		}
	}
}

// build makes a batch's bodies, and loads them.
func (w *worker) build(ctx context.Context, b *lane.Batch, skip config.Skipped, find *finder) error {
	follows := plan.FollowsTruncate(w.cfg)
	outcome, err := w.builder.Merge(b, batch.Rules{Skip: skip, Cataloged: w.moment.Sees, From: w.record.From, MayEmpty: follows && w.mayEmpty()})
	if errors.Is(err, batch.ErrNewShape) {
		// A longer batch could end in a shape that is newer again, and so on for ever.
		w.trimmer.once = b.Len()
		// No catalog can show the shape before its transaction is visible.
		return errors.Join(err, find.passGate())
	}
	if err != nil || len(w.flows) == 0 {
		return err
	}
	if err := find.checkNames(outcome.Roots); err != nil {
		return err
	}
	if err := w.heed(ctx, outcome, follows); err != nil {
		return err
	}
	ship := w.newShipment(ctx, w.budget.batchBody, &w.counters.streamed)
	send := ship.Ship
	ship.Ship = func(body *batch.Body, final bool) error {
		if !final && outcome.Several {
			w.trimmer.tooLarge(body.Rows)
			body.Free()
			return errDivisible
		}
		ship.Limit = w.budget.batchBody / 3 // a transaction that goes in parts gains nothing from large ones
		return send(body, final)
	}
	if w.audit != nil {
		ship.Touch = w.audit.touch
	}
	if err := ship.end(w.builder.Write(&ship.Writer, find)); err != nil {
		return w.checkUnfit(err)
	}
	w.passedOver(find.obsolete)
	if ship.bytes < w.budget.batchBody/3 {
		w.trimmer.roomy()
	}
	return w.absorb(ship)
}

// mayEmpty reports whether all that the sink table holds is its present flows' rows.
func (w *worker) mayEmpty() bool {
	return !w.keepsRows() && !slices.ContainsFunc(w.record.Flows, (*state.Flow).Stranded)
}

// passedOver makes up for changes of some tables that could not be loaded.
func (w *worker) passedOver(tables []uint32) {
	l := w.record
	for _, oid := range tables {
		// A copy that has yet to begin brings the row, though the change may have been a delete.
		if f := l.Flow(oid); f.Copy.Due() && !f.Copy.Measured || f.Table.Partitioned && plan.AwaitsCopy(l) {
			l.Check = max(l.Check, state.CheckKeys)
			w.commit()
		} else if f.Active() {
			w.recopy("a change could not be read by the table's known shapes", f)
		}
	}
}

// heed does what a batch calls for beside its load. The record is committed before the batch can be done.
func (w *worker) heed(ctx context.Context, outcome batch.Outcome, followsTruncate bool) error {
	l := w.record
	w.passedOver(outcome.Unreadable)
	if outcome.Truncated && !followsTruncate {
		l.History.Truncated = true
		w.commit()
	}
	if outcome.Truncated && followsTruncate || outcome.Strays {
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
	if w.audit != nil {
		w.restartCopySteps()
	}
	w.monitor.note(l.Name.String(), "truncated")
	w.commit()
	w.saver.urge.send() // until this is saved, a crash makes it look like someone else's TRUNCATE
	return nil
}
