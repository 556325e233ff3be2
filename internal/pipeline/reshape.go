package pipeline

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"time"

	"walrock/internal/batch"
	"walrock/internal/change"
	"walrock/internal/mapping"
	"walrock/internal/plan"
	"walrock/internal/scan"
	"walrock/internal/starrocks"
	"walrock/internal/state"
)

const (
	// Each sink table is looked at this often, for changes made by hand, and less
	// often when there are so many that lookSpacing would be broken.
	lookInterval = 5 * time.Second
	lookSpacing  = 50 * time.Millisecond
)

// keepPlanned plans the lane if its sources have changed or it is time to look at the sink, and says when that is next.
func (w *worker) keepPlanned(ctx context.Context) (untilLook time.Duration, err error) {
	w.mu.Lock()
	sources, offered, moment := w.sources, w.offered, w.catalog
	interval := max(lookInterval, time.Duration(len(w.workers))*lookSpacing)
	w.mu.Unlock()
	// All lanes look at the same ticks, and so share their reads.
	tick := time.Now().Truncate(interval)
	var seen *sight
	if offered == w.planned && w.plannedAt.Before(tick) && len(w.flows) > 0 {
		if seen, err = w.look(ctx, &w.oldTables); err != nil {
			return 0, err
		} else if reflect.DeepEqual(seen.table, w.record.Target) && maps.Equal(seen.partitions, w.record.Partitions) {
			w.plannedAt = time.Now()
		}
	}
	if offered != w.planned || w.plannedAt.Before(tick) {
		w.planned = -1
		// Each round either takes steps or is the last, and a plan after its own steps has none.
		for rounds, settled := 0, false; !settled; rounds++ {
			if rounds > 3 {
				return 0, change.Problemf("%s does not take the shape that walrock gives it", w.record.Name).Fixf("stop whatever else alters it")
			}
			if len(w.record.Steps) > 0 {
				if seen, err = w.takeSteps(ctx, sources); err != nil {
					return 0, err
				}
			}
			if settled, err = w.plan(ctx, seen, plan.Input{Config: w.cfg, Sources: sources, Now: moment.Position}); err != nil {
				return 0, err
			}
		}
		w.planned, w.plannedAt = offered, time.Now()
	}
	w.moment = moment
	return time.Until(tick.Add(interval)), nil
}

// sight is the table that loads go to, as it was seen. The table is nil if there is none.
type sight struct {
	table      *change.SinkTable
	partitions map[string]int64
}

func (w *worker) look(ctx context.Context, among *descriptions) (seen *sight, err error) {
	name := w.record.Name
	if w.record.Target != nil {
		name = w.record.Target.Name
	}
	seen = &sight{}
	if seen.table, err = w.describe(ctx, among, name); err == nil && seen.table != nil && seen.table.Model == change.PrimaryKeyModel {
		seen.partitions, err = w.sink.Partitions(ctx, name)
	}
	return seen, err
}

// plan makes the lane's next record, and reports whether no step is left to take. It looks at the sink table unless that has just been seen.
func (w *worker) plan(ctx context.Context, seen *sight, in plan.Input) (settled bool, err error) {
	if slices.ContainsFunc(in.Sources, func(s plan.Source) bool { return s.Problem == nil }) || len(w.record.Flows) > 0 && w.record.Target != nil {
		if seen == nil {
			if seen, err = w.look(ctx, &w.oldTables); err != nil {
				return false, err
			}
		}
		in.Sink, in.Partitions = seen.table, seen.partitions
	}
	if known := w.record.Target; in.Partitions != nil && (known == nil || known.ID != in.Sink.ID) {
		if in.Empty, err = w.sink.IsEmpty(ctx, in.Sink.Name); err != nil {
			return false, err
		}
	}
	var askErr error
	others := &starrocks.Directory{Client: w.sink}
	in.Exists = func(name change.TableName) bool { return others.Has(ctx, name) }
	in.Fits = func(table *change.Table, slot int, to change.SinkType) bool {
		fits, err := scan.Fits(ctx, w.cfg, w.source, table, slot, to)
		askErr = errors.Join(askErr, err)
		return fits
	}
	next, problem := plan.Lane(w.record, in)
	if err := errors.Join(askErr, others.Err()); err != nil {
		return false, err
	} else if problem != nil {
		return false, problem
	}
	before := w.record
	w.record = next.Lane
	if len(w.record.Steps) > 0 || !state.Equal(before, w.record) {
		w.tellChanges(before)
		w.commit()
		if !sameWork(before, w.record) {
			w.restartCopySteps()
		}
	} else if w.plannedAt.IsZero() {
		// The record now shares its shapes with the catalog, so those that were read from the state can be freed.
		w.mu.Lock()
		w.published = w.record.Clone()
		w.mu.Unlock()
	}
	w.mappings = next.Mappings
	if len(w.record.Steps) > 0 {
		return false, nil
	}
	return true, w.bind(ctx)
}

// sameWork reports whether a copy or a comparison that began under one record holds under another.
func sameWork(a, b *state.Lane) bool {
	return len(b.Steps) == 0 && a.Check == b.Check && reflect.DeepEqual(a.Target, b.Target) && slices.EqualFunc(a.Flows, b.Flows, func(a, b *state.Flow) bool {
		return a.Copy == b.Copy && a.Active() == b.Active() && reflect.DeepEqual(a.Table, b.Table)
	})
}

func (w *worker) tellChanges(before *state.Lane) {
	for _, f := range w.record.Flows {
		old := before.Flow(f.Table.OID)
		switch {
		case f.Stopped != nil && (old == nil || !reflect.DeepEqual(old.Stopped, f.Stopped)):
			w.log.Error("stopped", "source", f.Table.Name, "reason", f.Stopped.Error())
			w.monitor.note(w.record.Name.String(), "stopped: "+f.Stopped.Error())
		case f.GoneAt != 0 && old != nil && old.GoneAt == 0:
			w.log.Warn("the source table is gone; its rows stay in the sink", "source", f.Table.Name)
			w.monitor.note(w.record.Name.String(), f.Table.Name.String()+" is gone from the source")
		}
	}
}

// bind compiles the mappings for the sink table, and has the queue take their tables' changes.
func (w *worker) bind(ctx context.Context) error {
	flows, binder := map[uint32]batch.Flow{}, mapping.NewBinder(w.record.Target, w.record.Flink)
	for _, f := range w.record.Flows {
		m := w.mappings[f.Table.OID]
		if m == nil {
			continue
		}
		program, err := binder.Bind(m)
		if err != nil && !f.Active() { // a table that has gone may no longer suit the sink's key
			continue
		} else if err != nil {
			return err
		}
		flow := batch.Flow{Flow: f, Program: program}
		if f.GoneAt != 0 {
			old, bound := w.flows[f.Table.OID]
			if flow.LastSeen = old.LastSeen; bound && old.GoneAt == 0 {
				flow.LastSeen = w.moment
			}
			if flow.Departure, err = w.source.Departure(ctx, f.Table); err != nil {
				return err
			}
		}
		flows[f.Table.OID] = flow
	}
	w.flows = flows
	w.builder.Follow(flows)
	w.mu.Lock()
	w.queue.Follow(slices.Collect(maps.Keys(flows)))
	w.mu.Unlock()
	if len(flows) == 0 {
		return nil
	}
	return w.enlist(ctx, w.record.Name.Schema)
}
