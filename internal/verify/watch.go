package verify

import (
	"context"
	"errors"
	"slices"
	"time"

	"walrock/internal/clock"
)

// A difference that no version proves must last through this many rounds, and this long.
// A key that comes and goes would have to be missed at every look on both sides meanwhile.
const (
	leastRounds = 3
	leastWatch  = 2 * time.Second
	lookSpacing = 50 * time.Millisecond
)

var errUnsettled = errors.New("it stopped flowing, or the process stopped or started, while it was being compared")

// settle decides each suspect, and frees their memory.
func (t *table) settle(ctx context.Context, suspects []*suspect) (err error) {
	defer t.suspects.Release(int64(len(suspects)))
	if len(suspects) == 0 {
		return nil
	}
	if suspects, err = t.look(ctx, suspects, false); err != nil {
		return err
	}
	if !t.Running() && len(suspects) > 0 {
		for _, s := range suspects {
			t.confirm(s)
		}
		return t.positions.requireSlotAsSeen(ctx)
	}
	for _, s := range suspects {
		s.moved = false
	}
	var caughtUp time.Time
	for round := 1; len(suspects) > 0; round++ {
		if suspects, err = t.round(ctx, suspects); err != nil {
			return err
		}
		if round == 1 {
			caughtUp = time.Now()
		}
		last := round >= leastRounds && time.Since(caughtUp) >= leastWatch
		suspects = slices.DeleteFunc(suspects, func(s *suspect) bool {
			verdict := s.judge(round == 1, last)
			switch verdict {
			case differs:
				t.confirm(s)
			case changing:
				t.result.Changing++
			}
			return verdict != undecided
		})
	}
	return nil
}

// round watches the suspects until the lane has loaded all that was committed when they were last seen.
func (t *table) round(ctx context.Context, suspects []*suspect) ([]*suspect, error) {
	target, err := t.Now(ctx)
	pause, flowed := lookSpacing, time.Now()
	for passed := false; err == nil && !passed && len(suspects) > 0; {
		if passed, err = t.positions.await(ctx, t.lane, target, pause); err != nil {
			break
		}
		if !passed && time.Since(flowed) > 3*time.Second {
			if flowed, err = time.Now(), t.positions.requireFlow(ctx, t.lane); err != nil {
				break
			}
		}
		began := time.Now()
		suspects, err = t.look(ctx, suspects, passed && t.lateCommits)
		pause = max(lookSpacing, time.Since(began))
	}
	return suspects, err
}

// look looks at the sink and then at the source, and drops the suspects on which they agree.
func (t *table) look(ctx context.Context, suspects []*suspect, awaitWriters bool) ([]*suspect, error) {
	var inSink, inSource []sight
	err := t.inTurn(ctx, func() (err error) {
		inSink, err = t.findInSink(ctx, suspects)
		return err
	})
	if err == nil && awaitWriters {
		err = t.awaitWriters(ctx)
	}
	if err == nil {
		err = t.inTurn(ctx, func() (err error) {
			inSource, err = t.findInSources(ctx, suspects)
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	for i, s := range suspects {
		s.see(inSink[i], inSource[i], t.keepsDeleted)
	}
	return slices.DeleteFunc(suspects, func(s *suspect) bool { return s.agreed }), nil
}

func (t *table) inTurn(ctx context.Context, query func() error) error {
	if err := t.looking.Acquire(ctx, 1); err != nil {
		return err
	}
	defer t.looking.Release(1)
	return query()
}

// awaitWriters returns once PostgreSQL shows every commit that the sink may have had.
func (t *table) awaitWriters(ctx context.Context) error {
	var tables []uint32
	for _, s := range t.sources {
		tables = append(tables, s.Table.OID)
	}
	writers, err := t.Source.Writers(ctx, tables)
	for err == nil {
		var blocker string
		if blocker, err = writers.Blocker(ctx); blocker == "" {
			break
		}
		err = clock.Sleep(ctx, lookSpacing)
	}
	return err
}
