package pipeline

import (
	"context"
	"maps"
	"reflect"
	"time"

	"walrock/internal/change"
	"walrock/internal/clock"
	"walrock/internal/starrocks"
	"walrock/internal/state"
)

const (
	saveInterval = 2 * time.Second
	// Writes are further apart the more lanes there are, so that a thousand lanes' records share a few loads.
	leastSaveSpacing, saveSpacingPerLane, mostSaveSpacing = 20 * time.Millisecond, 250 * time.Microsecond, 250 * time.Millisecond
)

// saver writes the state. Each write has the changed records and the positions of
// one instant, so no position is ever saved ahead of a record that it relies on.
// The session's lock guards its fields.
type saver struct {
	*session
	ledger *state.Ledger
	urge   signal

	dirty map[state.Item]state.Record
	// written is closed when the records that are now dirty have been saved.
	written chan struct{}
	forced  bool
	last    *state.Pipeline
	// busySince is when the write in hand was first tried, or zero.
	busySince time.Time
	closing   bool
}

func newSaver(s *session, ledger *state.Ledger) *saver {
	return &saver{session: s, ledger: ledger, urge: newSignal(), dirty: map[state.Item]state.Record{}, written: make(chan struct{})}
}

// put has a record saved with the next write. The caller holds the lock, and leaves the record alone from now on.
func (v *saver) put(record state.Record) { v.dirty[record.Item()] = record }

// remove has a record removed with the next write. The caller holds the lock.
func (v *saver) remove(record state.Record) { v.dirty[record.Item()] = nil }

// flush calls prepare with the lock held, and returns once all that was put until then is saved.
func (v *saver) flush(ctx context.Context, prepare func()) error {
	v.mu.Lock()
	prepare()
	written := v.written
	v.forced = true
	v.mu.Unlock()
	v.urge.send()
	select {
	case <-written:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// close makes the last write. With no load in doubt, it leaves the next owner nothing to fence.
func (v *saver) close(ctx context.Context) error { return v.flush(ctx, func() { v.closing = true }) }

// sinkResponds reports whether StarRocks as a whole is taking loads. The caller holds the lock.
func (v *saver) sinkResponds() bool {
	return v.busySince.IsZero() || time.Since(v.busySince) < time.Second
}

func (v *saver) run(ctx context.Context) error {
	ticker := time.NewTicker(saveInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		case <-v.urge:
		}
		closed, err := v.save(ctx)
		if err != nil || closed {
			return err
		}
		v.mu.Lock()
		lanes := len(v.workers)
		v.mu.Unlock()
		time.Sleep(min(max(time.Duration(lanes)*saveSpacingPerLane, leastSaveSpacing), mostSaveSpacing))
	}
}

func (v *saver) save(ctx context.Context) (closed bool, err error) {
	v.mu.Lock()
	positions, written := v.positions(), v.written
	if !v.forced && len(v.dirty) == 0 && reflect.DeepEqual(positions, v.last) {
		v.mu.Unlock()
		return false, nil
	}
	v.put(positions)
	if owner := v.courier.Owner(); v.closing && v.courier.Settled() {
		v.remove(owner)
	} else {
		v.put(owner)
	}
	records, reached, closed := v.dirty, v.board.Reached(), v.closing
	v.dirty, v.written, v.forced, v.busySince = map[state.Item]state.Record{}, make(chan struct{}), false, time.Now()
	v.mu.Unlock()

	if err := v.writeState(ctx, v.store.Database, v.ledger, records); err != nil {
		return false, err
	}
	v.mu.Lock()
	v.last, v.busySince = positions, time.Time{}
	v.mu.Unlock()
	v.acknowledged.Store(uint64(min(positions.Oldest(), reached)))
	v.report.send()
	close(written)
	return closed, nil
}

// positions is the pipeline's record as of now.
func (v *saver) positions() *state.Pipeline {
	p := v.pipeline
	p.Reached, p.Behind = max(p.Reached, v.board.Reached()), map[state.Item]change.LSN{}
	for w := range maps.Values(v.workers) {
		if position := w.queue.Position(); position < p.Reached {
			p.Behind[w.item] = position
		}
	}
	return &p
}

// writeState writes records, and goes on trying for as long as StarRocks is down.
func (s *session) writeState(ctx context.Context, database string, ledger *state.Ledger, records map[state.Item]state.Record) error {
	body, rows, err := ledger.Load(records)
	if err != nil {
		return err
	}
	for failures := 0; ; failures++ {
		err := s.courier.Send(ctx, state.Load(database, body, rows))
		switch {
		case err == nil && failures > 0:
			s.log.Info("StarRocks takes loads again")
			s.monitor.sinkFailing(nil)
			return nil
		// A session that has not begun gives up, so as not to hold the slot for nothing.
		case err == nil || ctx.Err() != nil || needsPerson(err) || s.board == nil:
			return err
		case failures == 0:
			s.log.Warn("cannot save the state; nothing is lost, and PostgreSQL keeps the WAL meanwhile", "error", err.Error())
		}
		s.monitor.sinkFailing(err)
		if starrocks.ClassOf(err) == starrocks.SlowDown {
			s.pace.pushedBack()
		}
		if err := clock.Sleep(ctx, clock.Backoff(failures, 2*time.Second)); err != nil {
			return err
		}
	}
}
