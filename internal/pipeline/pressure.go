package pipeline

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// stuckAfter is how long a lane may fail to load before its queue makes way for the others.
const stuckAfter = 2 * time.Second

// awaitRoom returns when the queues are within their budget. Lanes with a batch that is worth a
// load are hurried. The others spill to disk, unless all of StarRocks is slow or down.
func (s *session) awaitRoom(ctx context.Context) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pressed = true
	defer func() { s.pressed = false }()
	for _, w := range s.workers {
		if w.queue.Worthwhile() {
			w.wake.send()
		}
	}
	for began := time.Now(); err == nil && s.board.OverBudget() && !s.isStopping(); {
		if err = s.spill(began); err != nil || !s.board.OverBudget() {
			break
		}
		s.mu.Unlock()
		select {
		case <-s.room:
		case <-time.After(100 * time.Millisecond):
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
		s.mu.Lock()
	}
	return err
}

// spill moves to disk the largest queues that have no prospect of being loaded soon.
func (s *session) spill(waitingSince time.Time) error {
	if !s.saver.sinkResponds() {
		return nil
	}
	var stuck, small []*worker
	longAgo, draining := time.Now().Add(-stuckAfter), false
	for _, w := range s.workers {
		switch {
		case w.holding || w.queue.Ready() && w.progressed.Before(longAgo) && (w.spilling || waitingSince.Before(longAgo)):
			stuck = append(stuck, w)
		case w.queue.Worthwhile():
			draining = true
		default:
			small = append(small, w)
		}
	}
	for _, w := range stuck {
		w.spilling = true
	}
	// Small queues, and parts of an open transaction, are not worth the disk while loads are making room.
	if !draining {
		stuck = append(stuck, small...)
	}
	slices.SortFunc(stuck, func(a, b *worker) int { return cmp.Compare(b.queue.Spillable(), a.queue.Spillable()) })
	for _, w := range stuck {
		if s.board.Resident() < s.budget.queues.Memory*3/4 {
			break
		}
		if err := w.queue.Spill(); err != nil {
			return err
		}
	}
	return nil
}
