package pipeline

import (
	"context"
	"time"

	"walrock/internal/lane"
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
	var stuck, small []*lane.Queue
	longAgo, draining := time.Now().Add(-stuckAfter), false
	for _, w := range s.workers {
		switch {
		case w.holding || w.queue.Ready() && w.progressed.Before(longAgo) && (w.spilling || waitingSince.Before(longAgo)):
			stuck, w.spilling = append(stuck, w.queue), true
		case w.queue.Worthwhile():
			draining = true
		default:
			small = append(small, w.queue)
		}
	}
	// Small queues, and parts of an open transaction, are not worth the disk while loads are making room.
	if !draining {
		stuck = append(stuck, small...)
	}
	return s.board.Spill(stuck)
}
