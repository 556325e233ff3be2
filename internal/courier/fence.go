package courier

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"walrock/internal/clock"
	"walrock/internal/starrocks"
	"walrock/internal/state"
)

// ErrUnsettled means that a load may yet commit and nothing can bar it, so the owner must send no more.
var ErrUnsettled = errors.New("a load in doubt cannot be settled")

// bar makes sure that nothing more can commit under the channel's label. It goes on for as long as StarRocks is down.
func (c *Courier) bar(ctx context.Context, ch *channel) error {
	for attempt := 1; ; attempt++ {
		_, err := c.useUp(ctx, ch)
		if err == nil || ctx.Err() != nil {
			return err
		}
		if class := starrocks.ClassOf(err); class == starrocks.Missing || class == starrocks.Denied {
			return fmt.Errorf("%w: %w", ErrUnsettled, err)
		}
		if err := clock.Sleep(ctx, clock.Backoff(attempt-1, longestWait)); err != nil {
			return err
		}
	}
}

// useUp commits a load that changes nothing under the channel's label, unless another has
// committed there already, which it reports. Then the channel moves on.
func (c *Courier) useUp(ctx context.Context, ch *channel) (taken bool, err error) {
	for attempt := 1; ; attempt++ {
		if err := c.confirm(ctx, false); err != nil {
			return false, err
		}
		load := state.Load(ch.database, state.Blank(), 1)
		load.Label = ch.label()
		err := c.sink.Load(ctx, load)
		switch outcome := starrocks.OutcomeOf(err); {
		case err == nil || outcome == starrocks.Miscounted:
			ch.advance()
			return false, nil
		case outcome == starrocks.LabelFinished:
			if err = c.confirm(ctx, true); err == nil {
				ch.advance()
				return true, c.sink.AwaitVisible(ctx, ch.database, load.Label)
			}
		case outcome == starrocks.LabelRunning:
			if err := c.cancel(ctx, ch.database, ch.prefix); err != nil {
				return false, err
			}
		}
		if attempt == attempts || clock.Sleep(ctx, clock.Backoff(attempt-1, longestWait)/2) != nil {
			return false, err
		}
	}
}

// cancel aborts the open loads whose labels start with a prefix.
func (c *Courier) cancel(ctx context.Context, database, prefix string) error {
	open, err := c.sink.OpenLoads(ctx, database, prefix)
	for _, load := range open {
		if err == nil {
			_, err = c.sink.Cancel(ctx, load.Table, load.Label)
		}
	}
	return err
}

// Fence settles all that an earlier owner may have sent to a database, or may yet send.
// The database must have a state table.
func (c *Courier) Fence(ctx context.Context, owner *state.Owner, database string) error {
	// This alone catches a load whose label cannot be found because StarRocks has forgotten those before it.
	if err := c.cancel(ctx, database, owner.Prefix); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	for i, counter := range owner.Counters[database] {
		group.Go(func() error {
			ch := newChannel(database, owner.Prefix, i, counter)
			for {
				if taken, err := c.useUp(ctx, ch); !taken || err != nil {
					return err
				}
			}
		})
	}
	return group.Wait()
}
