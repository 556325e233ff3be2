package status

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"walrock/internal/change"
	"walrock/internal/clock"
	"walrock/internal/plan"
	"walrock/internal/starrocks"
	"walrock/internal/state"
)

const (
	pollInterval = 100 * time.Millisecond
	// grace outlasts a restart, and the time that a process takes to notice that a table has been mended.
	grace = 10 * time.Second
)

// errNotRunning means that a wait cannot end, since nothing moves the pipeline on.
var errNotRunning = change.Problemf("no process holds the slot").Fixf("start walrock run")

// Goal is what to wait for, beside the end of the chosen tables' copies and requests.
type Goal struct {
	// Position, if set, is one that each of them must have loaded.
	Position change.LSN
	// Recovery gives a stopped table a little time to flow again.
	Recovery bool
	// Progress, if set, gets each new report.
	Progress func(Report)
}

// Now is a position past all that is committed, and which the stream will reach.
func (p *Pipeline) Now(ctx context.Context) (change.LSN, error) {
	return p.Source.FlushedNow(ctx)
}

// Await returns once each chosen table has met the goal or is stopped, and leaves the looks as they last were.
// It outlasts a server that is down for a time. The looks must be no older than the goal's position.
func (looks Looks) Await(ctx context.Context, goal Goal) error {
	var unheld, stopped stopwatch
	for pause := pollInterval; ; {
		now, report := looks.judge(goal.Position)
		if goal.Progress != nil {
			goal.Progress(report)
		}
		recovering := stopped.time(now.stopped) < grace && now.stopped && goal.Recovery
		switch {
		case now.refusal != nil:
			return now.refusal
		case unheld.time(now.abandoned) > grace:
			return errNotRunning
		case now.working || recovering:
			_ = clock.Sleep(ctx, pause) // the next look fails as well
		case len(now.behind) > 0:
			awaitPositions(ctx, now.behind, goal.Position)
		default:
			return nil
		}
		took, err := looks.insist(ctx)
		if err != nil {
			return err
		}
		pause = min(max(pollInterval, 3*took), 5*time.Second)
	}
}

// insist looks again until PostgreSQL answers, and says how long the look took.
func (looks Looks) insist(ctx context.Context) (time.Duration, error) {
	for {
		began := time.Now()
		err := looks.Again(ctx)
		if _, needsPerson := errors.AsType[*change.Problem](err); err == nil || needsPerson {
			return time.Since(began), err
		}
		if err := clock.Sleep(ctx, time.Second); err != nil {
			return 0, err
		}
	}
}

func (looks Looks) judge(position change.LSN) (v verdict, all Report) {
	reports := make([]Report, len(looks))
	for i, l := range looks {
		reports[i] = l.Report()
		v.add(l, reports[i], position)
	}
	return v, merge(looks[0].Config.Source.Family(), reports)
}

// verdict is what some looks say of a goal.
type verdict struct {
	working, stopped bool
	// abandoned means that there is work for a process, and no process.
	abandoned bool
	behind    Looks
	// refusal is why the state cannot be read, if waiting will not change that.
	refusal error
}

func (v *verdict) add(l *Look, report Report, position change.LSN) {
	working, behind := l.Saved == nil || report.Count(plan.Copying) > 0, false
	if l.Saved != nil {
		working = working || slices.ContainsFunc(l.Saved.Requests, func(r *state.Request) bool {
			return (l.Halt == nil || r.LiftsHalt()) && (l.Chosen == nil || slices.ContainsFunc(l.Chosen, r.Names))
		})
		behind = slices.ContainsFunc(report.Tables, func(t plan.TableStatus) bool {
			lane := l.Saved.Lanes[t.SinkName]
			return t.State != plan.Stopped && (lane == nil || l.Saved.Pipeline.Position(lane) < position)
		})
	}
	if class := starrocks.ClassOf(l.SinkErr); class == starrocks.Denied || class == starrocks.Invalid || errors.As(l.SinkErr, new(*change.Problem)) {
		v.refusal = l.SinkErr
	}
	if behind {
		v.behind = append(v.behind, l)
	}
	v.working, v.stopped = v.working || working, v.stopped || report.Count(plan.Stopped) > 0
	v.abandoned = v.abandoned || (working || behind) && !l.Running()
}

// awaitPositions spares whole looks while nothing but the stream is awaited. It gives up after a
// few seconds or on any error, since only a look can tell why.
func awaitPositions(ctx context.Context, looks Looks, position change.LSN) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	for len(looks) > 0 && clock.Sleep(ctx, pollInterval) == nil {
		saved, err := looks[0].Store.Items(ctx, state.PipelineItem)
		if err != nil || saved.Pipeline == nil {
			return
		}
		if looks[0].chosenPosition(saved.Pipeline) >= position {
			looks = looks[1:]
		}
	}
}

// chosenPosition is how far the chosen lanes that flow are loaded.
func (l *Look) chosenPosition(positions *state.Pipeline) change.LSN {
	oldest := positions.Reached
	for name, lane := range l.Saved.Lanes {
		if lane.Problem == nil && l.chose(name) {
			oldest = min(oldest, positions.Position(lane))
		}
	}
	return oldest
}

// stopwatch says for how long something has been true.
type stopwatch struct{ since time.Time }

func (s *stopwatch) time(holds bool) time.Duration {
	if !holds {
		s.since = time.Time{}
		return 0
	}
	s.since = cmp.Or(s.since, time.Now())
	return time.Since(s.since)
}
