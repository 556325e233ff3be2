package verify

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"walrock/internal/change"
	"walrock/internal/connect"
	"walrock/internal/plan"
	"walrock/internal/postgres"
	"walrock/internal/scan"
	"walrock/internal/status"
)

const (
	// attempts bounds the comparisons of a table that keeps being altered meanwhile.
	attempts = 3
	// tablesAtOnce is large because a table with suspects mostly waits for its lane.
	tablesAtOnce = 256
	// queriesAtOnce bounds the tables that are being read, and those whose suspects are being looked up.
	queriesAtOnce = 3
)

// Options say how to verify.
type Options struct {
	// MostKeys is how many keys of each kind a table lists.
	MostKeys int
	// Repair has the running process mend the tables that differ, and compares those again.
	Repair bool
	// Waiting, if set, hears of the copies and repairs that are being waited for, and Compared of each finished table.
	Waiting  func(status.Report)
	Compared func(done, total int)
}

// Run compares the chosen tables. It first waits for those that a process is copying.
func Run(ctx context.Context, looks status.Looks, options Options) (*Report, error) {
	report := &Report{Running: true, Repair: options.Repair, Tables: []*Table{}}
	for _, look := range looks {
		if err := look.RequireState(); err != nil {
			return nil, err
		}
		if report.Running = report.Running && look.Running(); options.Repair && !report.Running {
			return nil, change.Problemf("only a running walrock can repair, and no process holds slot %s", look.Config.Source.Slot).Fixf("start walrock run")
		}
	}
	for _, look := range looks {
		results := map[change.TableName]*Table{}
		err := compareAll(ctx, look, options, results)
		if err == nil && options.Repair {
			err = repair(ctx, look, options, results)
		}
		if err != nil {
			return nil, err
		}
		for _, t := range results {
			report.Tables = append(report.Tables, t)
		}
	}
	slices.SortFunc(report.Tables, func(a, b *Table) int { return plan.CompareNames(a.name, b.name) })
	return report, nil
}

func only(look *status.Look, tables []change.TableName) *status.Look {
	narrow := *look
	narrow.Chosen = slices.SortedFunc(slices.Values(tables), plan.CompareNames)
	return &narrow
}

// compareAll compares one shard's chosen tables, and again those that were altered meanwhile.
func compareAll(ctx context.Context, look *status.Look, options Options, results map[change.TableName]*Table) error {
	for range attempts {
		looks := status.Looks{look}
		if look.Running() {
			if err := looks.Await(ctx, status.Goal{Progress: options.Waiting}); err != nil {
				return err
			}
		}
		before := looks[0]
		doubtful, err := compareOnce(ctx, before, options, results)
		if err != nil || len(doubtful) == 0 {
			return err
		}
		if look, err = only(before, doubtful).Again(ctx); err != nil {
			return err
		} else if err := look.RequireState(); err != nil {
			return err
		}
		now := standings(look)
		doubtful = slices.DeleteFunc(doubtful, func(name change.TableName) bool {
			return results[name].Outcome == Differs && now[name].comparable() && sameShapes(before, look, name)
		})
		if len(doubtful) == 0 {
			return nil
		}
		for _, name := range doubtful {
			results[name] = unverified(name, cmp.Or(results[name].Reason, "it was altered while it was being compared"))
		}
		look = only(look, doubtful)
	}
	return nil
}

func sameShapes(a, b *status.Look, name change.TableName) bool {
	first, second := a.Saved.Lanes[name], b.Saved.Lanes[name]
	return second != nil && reflect.DeepEqual(first.Target, second.Target) &&
		slices.EqualFunc(a.Assignment.Lanes[name], b.Assignment.Lanes[name], func(a, b plan.Source) bool { return reflect.DeepEqual(a.Table, b.Table) })
}

func unverified(name change.TableName, reason string) *Table {
	return &Table{name: name, Sink: name.String(), Outcome: Unverified, Reason: reason}
}

// compareOnce returns the tables whose result holds only if nothing but their rows has changed.
func compareOnce(ctx context.Context, look *status.Look, options Options, results map[change.TableName]*Table) (doubtful []change.TableName, err error) {
	settings, err := look.Source.Settings(ctx)
	if err != nil {
		return nil, err
	}
	shard := &shard{Look: look, Options: options, positions: &positions{look: look}, lateCommits: settings.SynchronousStandbys != "",
		turns: make(scan.Turns, connect.Workers(look.Config)), reading: semaphore.NewWeighted(queriesAtOnce),
		looking: semaphore.NewWeighted(queriesAtOnce), suspects: semaphore.NewWeighted(2 * suspectsAtOnce)}
	var mu sync.Mutex
	tables, done := standings(look), 0
	if options.Compared != nil {
		options.Compared(done, len(tables))
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(tablesAtOnce)
	for name, standing := range tables {
		group.Go(func() error {
			result, doubt := unverified(name, string(standing.State)+": "+standing.Reason), false
			if standing.comparable() {
				var err error
				switch result, err = shard.compare(groupCtx, name); {
				case err != nil:
					result, doubt = unverified(name, err.Error()), transient(err)
				case result.Outcome == Differs:
					result.Reason, doubt = standing.Reason, true
				}
			}
			mu.Lock()
			defer mu.Unlock()
			if results[name] = result; doubt {
				doubtful = append(doubtful, name)
			}
			if done++; options.Compared != nil {
				options.Compared(done, len(tables))
			}
			return context.Cause(ctx)
		})
	}
	err = group.Wait()
	return doubtful, err
}

// transient reports whether a comparison that failed may succeed after a new look.
func transient(err error) bool {
	return errors.Is(err, postgres.ErrShapeChanged) || errors.Is(err, postgres.ErrLocked) || errors.Is(err, errUnsettled)
}
