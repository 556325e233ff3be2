package pipeline

import (
	"context"
	"math"
	"time"
)

const never = time.Duration(math.MaxInt64)

// timing is what decides when a lane next loads.
type timing struct {
	lastLoad time.Time
	overdue  bool // a wave has held the changes
	// inBurst means that the last batch was full, or an earlier one of this backlog. The queue last grew at grewAt, to lastWeight.
	inBurst    bool
	lastWeight int64
	grewAt     time.Time
}

// loadDue loads the changes that are due, and says when the next will be.
func (w *worker) loadDue(ctx context.Context, stopping bool) (until time.Duration, err error) {
	w.mu.Lock()
	horizon := w.board.Reached()
	w.mu.Unlock()
	for {
		w.mu.Lock()
		ready, full, weight, position := w.queue.Ready(), w.queue.Full(), w.queue.Weight(), w.queue.Position()
		hurried := full || w.overdue || w.pressed && w.queue.Worthwhile() || stopping || w.trimmer.most > 0 && position < horizon || position < w.awaited()
		behind := isFarBehind(w.board.Reached(), w.catalog.Position)
		w.mu.Unlock()
		until = w.pace.interval() - time.Since(w.lastLoad)
		if w.inBurst && ready && !hurried {
			until = min(until, w.untilBurstEnds(weight, behind))
		}
		switch {
		case !ready:
			w.overdue = false
			return never, nil
		case position > horizon: // a busy lane must get round to its plan and its copy too
			return 0, nil
		case hurried:
		case until > 0:
			return until, nil
		default:
			if admitted, err := w.admit(ctx); !admitted || err != nil {
				return 0, err
			}
		}
		if err := w.loadBatch(ctx); err != nil {
			return 0, err
		}
		w.inBurst, w.overdue = full || w.inBurst && behind, false
	}
}

// untilBurstEnds lets the tail of a burst go as soon as the queue has stopped growing. It would be no larger for waiting.
// While the stream is far behind, a pause is no end.
func (t *timing) untilBurstEnds(weight int64, behind bool) time.Duration {
	const quiet = 40 * time.Millisecond
	if behind || weight != t.lastWeight {
		t.lastWeight, t.grewAt = weight, time.Now()
	}
	return quiet - time.Since(t.grewAt)
}

// admit waits for the worker's turn to make a load that is not full. It gives up when the worker has anything else to see to.
func (w *worker) admit(ctx context.Context) (admitted bool, err error) {
	select {
	case w.pace.door <- struct{}{}:
		defer func() { <-w.pace.door }()
	case <-w.wake:
		return false, nil
	case <-w.news:
		return false, nil
	case <-w.stopping:
		return false, nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
	w.mu.Lock()
	limit := w.pace.limit(len(w.workers), w.board.Reached(), w.catalog.Position)
	w.mu.Unlock()
	return true, limit.Wait(ctx)
}
