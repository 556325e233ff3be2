package pipeline

import (
	"context"
	"errors"
	"reflect"
	"time"

	"walrock/internal/batch"
	"walrock/internal/change"
	"walrock/internal/clock"
	"walrock/internal/courier"
	"walrock/internal/plan"
	"walrock/internal/postgres"
	"walrock/internal/starrocks"
	"walrock/internal/state"
)

func (w *worker) recovered() {
	if w.failures == 0 && w.record.Problem == nil {
		return
	}
	w.failures, w.copyFailed = 0, false
	w.waitFor("")
	if w.record.Problem != nil {
		w.record.Problem = nil
		w.log.Info("the table flows again")
		w.commit()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.holding = false
}

// passing reports whether an error only means that the source has moved on, or is about to.
func passing(err error) bool {
	return errors.Is(err, batch.ErrNewShape) || errors.Is(err, postgres.ErrShapeChanged) || errors.Is(err, postgres.ErrLocked)
}

// failed judges an error, and says how long to wait before trying again.
func (w *worker) failed(ctx context.Context, err error) time.Duration {
	if errors.Is(err, batch.ErrNewShape) && w.awaitCatalog(ctx) == nil {
		return 0
	}
	if w.failures++; w.failures == 1 {
		w.failingFrom = time.Now()
	}
	lasting := time.Since(w.failingFrom) > 5*time.Second
	switch {
	case errors.Is(err, errStopping):
		return 0
	case errors.Is(err, postgres.ErrShapeChanged):
		_ = w.awaitCatalog(ctx) // if it fails, so does the next try
		return clock.Backoff(w.failures, time.Second) - clock.Backoff(1, time.Second)
	case errors.Is(err, postgres.ErrLocked):
		w.waitFor("a lock that another session holds on the source table")
		return 100 * time.Millisecond
	case errors.Is(err, errStalled):
		w.copyBody = max(w.copyBody/2, 1<<20)
	case starrocks.OutcomeOf(err) == starrocks.Miscounted:
		w.recopy("StarRocks loaded another number of rows than were sent")
	case starrocks.ClassOf(err) == starrocks.SlowDown:
		w.pace.pushedBack()
	}
	w.counters.errors.Add(1)
	if !courier.Transient(err) {
		w.planned = -1 // the sink table may have been changed
	}
	switch {
	case needsPerson(err) && (w.failures > 1 || starrocks.ClassOf(err) != starrocks.Missing):
		w.stop(plan.AsProblem(err))
	case w.failures == 1:
		w.log.Warn("will retry", "error", err.Error())
	case lasting:
		w.waitFor("this to pass: " + err.Error())
	}
	w.letGo(err)
	if errors.Is(err, batch.ErrTooManyUnfit) {
		// Each try is a copy, which the source should not have to bear for long.
		return min(max(time.Since(w.failingFrom)/2, time.Second), 10*time.Minute)
	}
	return clock.Backoff(w.failures, 5*time.Second)
}

func (w *worker) stop(problem *change.Problem) {
	w.restartCopySteps() // a comparison would keep its turn from others
	if !reflect.DeepEqual(w.record.Problem, problem) {
		w.record.Problem = problem
		w.log.Error("stopped", "reason", problem.Error())
		w.monitor.note(w.record.Name.String(), "stopped: "+problem.Error())
		w.commit()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.holding = true
}

// letGo drops the queue of a lane that cannot load, once it is not needed or holds too much WAL.
func (w *worker) letGo(cause error) {
	w.mu.Lock()
	held := int64(w.board.Reached()) - int64(w.queue.Position())
	tooMuch := held > w.cfg.Source.MaxBlockedWAL && w.saver.sinkResponds()
	w.mu.Unlock()
	if tooMuch {
		w.stop(plan.AsProblem(cause))
		w.copyFailed = true // only a wave can show that the cause is gone
		w.log.Warn("the table holds too much WAL; it lets go of the slot, and is copied again once the cause is gone")
	} else if w.record.Problem == nil || !plan.AwaitsCopy(w.record) {
		return
	}
	if tooMuch || held > 0 || w.record.Target != nil && w.record.Check == state.CheckNothing {
		w.recopy("it was stopped, and its changes were let go")
	}
	// The position passes the changes only in a write that has this record too.
	w.mu.Lock()
	defer w.mu.Unlock()
	w.queue.Discard()
	w.queue.Follow(nil)
	w.planned = -1 // which follows the tables again
	w.room.send()
}
