package pipeline

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"time"

	"walrock/internal/change"
	"walrock/internal/mapping"
	"walrock/internal/plan"
	"walrock/internal/starrocks"
	"walrock/internal/state"
)

// sweeper deals with the sink's rows that the source lacks.
type sweeper struct {
	*finder
	program *mapping.Program
	ship    *shipment
	// removes deletes them. Otherwise they are counted, after a soft delete has marked those that it may.
	removes  bool
	kept     int64
	unmarked []change.Row
}

// sweep ends an audit. The lane holds meanwhile, so no key can be touched unseen.
func (w *worker) sweep(ctx context.Context) (err error) {
	defer w.hold()()
	l, c := w.record, w.audit
	s := &sweeper{finder: &finder{worker: w, ctx: ctx}, removes: l.Prune || !w.keepsRows() || l.Building() && !w.softDeletes(), ship: w.newShipment(ctx, w.budget.batchBody/2, &w.counters.mended)}
	for _, flow := range w.flows {
		s.program = flow.Program
	}
	var missing, shared int64
	if c.suspected > 0 {
		err = c.suspects.Each(func(key []byte, notes [][]byte) error {
			switch {
			case slices.ContainsFunc(notes, func(note []byte) bool { return bytes.Equal(note, noteTouched) }):
			case bytes.Equal(notes[0], noteShared):
				shared++
			case bytes.Equal(notes[0], noteMissing):
				missing++
			default:
				return s.extra(key)
			}
			return nil
		})
	}
	if err == nil {
		err = s.mark()
	}
	if err = s.ship.end(err); err != nil {
		return err
	}
	if w.noteKept(s.kept); l.Prune {
		l.History.ForgetRows()
		l.History.Tables = nil
	}
	for _, f := range l.Flows {
		f.Uncopied = f.Uncopied && missing > 0
	}
	w.log.Info("compared with the source", "mended", c.mended, "extra_removed", s.ship.Rows, "extra_kept", s.kept)
	l.Check, l.Prune, l.Collisions, l.CatchingUp, w.copyFailed = state.CheckNothing, false, shared, true, false
	w.abandonAudit()
	w.commit()
	return w.absorb(s.ship)
}

// noteKept records how many rows the sink has that the source lacks. While a new table
// is being built the history is in the old one, of which that says nothing.
func (w *worker) noteKept(rows int64) {
	if l := w.record; !l.Building() {
		if l.History.Rows = rows; rows == 0 {
			l.History.ForgetRows()
		}
	}
}

// keepsRows reports whether a row that the source lacks may be one that is meant to stay.
func (w *worker) keepsRows() bool {
	return w.record.History.HasRows() || w.cfg.Source.Skip.Delete || w.softDeletes()
}

func (w *worker) softDeletes() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(w.mappings)), func(m *mapping.Mapping) bool { return m.SoftDelete })
}

func (s *sweeper) extra(key []byte) error {
	switch {
	case s.removes:
		return s.ship.Delete(s.program, key)
	case !s.program.CanMark():
		s.kept++
		return nil
	}
	values, err := s.program.KeyValues(key)
	if s.unmarked = append(s.unmarked, values); err != nil || len(s.unmarked) < mendSize {
		return err
	}
	return s.mark()
}

// mark soft-deletes the rows whose deletes were missed.
func (s *sweeper) mark() error {
	keys, sinkKey, now := s.unmarked, s.program.SinkKey(), time.Now().UnixMicro()
	if s.unmarked = nil; len(keys) == 0 {
		return nil
	}
	onlyCounts := s.record.History.HasRows() || s.cfg.Source.Skip.Delete
	return s.InSink(s.program, keys, func(selected change.Row) error {
		needed, err := s.ship.Mark(s.program, sinkKey(nil, selected), selected, now, onlyCounts)
		if needed && onlyCounts {
			s.kept++
		}
		return err
	})
}

// pruneAll ends the check of a lane that has no source: all its rows are history.
// A table that the file no longer names is not ours to empty.
func (w *worker) pruneAll(ctx context.Context) error {
	l := w.record
	if l.Prune && l.Target != nil && len(plan.GoneSources(w.cfg, l)) > 0 {
		if err := w.confirm(ctx, true); err != nil {
			return err
		}
		if err := w.sink.Truncate(ctx, l.Target.Name); err != nil && starrocks.ClassOf(err) != starrocks.Missing {
			return err
		}
		l.History.ForgetRows()
	}
	l.Check, l.Prune = state.CheckNothing, false
	w.commit()
	return nil
}
