package verify

import (
	"context"
	"sync"
	"time"

	"walrock/internal/change"
	"walrock/internal/clock"
	"walrock/internal/state"
	"walrock/internal/status"
)

// positions reads how far the lanes are loaded, once for all the tables that wait.
type positions struct {
	look *status.Look

	mu     sync.Mutex
	saved  *state.Pipeline
	readAt time.Time
}

// await waits for at least lookSpacing and at most about limit, and reports whether the lane has passed a position.
func (p *positions) await(ctx context.Context, lane *state.Lane, target change.LSN, limit time.Duration) (passed bool, err error) {
	for began := time.Now(); err == nil && !passed && time.Since(began) < limit; {
		if err = clock.Sleep(ctx, lookSpacing); err == nil {
			passed, err = p.passed(ctx, lane, target)
		}
	}
	return passed, err
}

func (p *positions) passed(ctx context.Context, lane *state.Lane, target change.LSN) (bool, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.readAt) > 2*lookSpacing {
		saved, err := p.look.Store.Items(ctx, state.PipelineItem)
		if err != nil {
			return false, err
		} else if saved.Pipeline == nil {
			return false, errUnsettled
		}
		p.saved, p.readAt = saved.Pipeline, time.Now()
	}
	return p.saved.Position(lane) >= target, nil
}

// requireFlow fails if a lane's position is not going to move.
func (p *positions) requireFlow(ctx context.Context, lane *state.Lane) error {
	saved, err := p.look.Store.Items(ctx, lane.Item())
	if err != nil {
		return err
	}
	if now := saved.Lanes[lane.Name]; now == nil || now.Problem != nil {
		return errUnsettled
	}
	return p.requireSlotAsSeen(ctx)
}

// requireSlotAsSeen fails if the slot has been taken or let go since the look.
func (p *positions) requireSlotAsSeen(ctx context.Context) error {
	slot, err := p.look.Source.Slot(ctx)
	if err == nil && (slot.HolderPID != 0) != p.look.Running() {
		return errUnsettled
	}
	return err
}
