package pipeline

import (
	"errors"
	"maps"
	"slices"

	"walrock/internal/batch"
	"walrock/internal/change"
	"walrock/internal/mapping"
	"walrock/internal/state"
)

// absorb takes into the record what finished shipments have learnt of rows that do not fit.
func (w *worker) absorb(shipments ...*shipment) error {
	l := w.record
	changed, before := false, len(l.Unfit)
	unfit := l.Unfit
	for _, s := range shipments {
		if len(s.Cleared)+len(s.SetAside) > 0 && !changed {
			changed, unfit = true, map[string]state.Unfit{}
			maps.Copy(unfit, l.Unfit)
		}
		for _, key := range s.Cleared {
			delete(unfit, key)
		}
		maps.Copy(unfit, s.SetAside)
		l.Altered += s.Altered
		w.counters.altered.Add(s.Altered)
	}
	if len(unfit) > w.cfg.Sink.Unfit.MaxRows {
		why := unfit[slices.Min(slices.Collect(maps.Keys(unfit)))]
		return w.checkUnfit(errors.Join(batch.ErrTooManyUnfit, &mapping.Unfit{Column: why.Column, Reason: why.Reason, Fix: why.Fix}))
	}
	if l.Unfit = unfit; len(unfit) > before {
		w.log.Warn("rows that do not fit are set aside; walrock status lists them", "rows", len(unfit))
	}
	if changed || slices.ContainsFunc(shipments, func(s *shipment) bool { return s.Altered > 0 }) {
		w.commit()
	}
	return nil
}

// checkUnfit turns too many rows that do not fit into a problem, and a copy for when it is mended.
// Their corrections could only come later in the stream, which would never be reached.
func (w *worker) checkUnfit(err error) error {
	var why *mapping.Unfit
	if !errors.Is(err, batch.ErrTooManyUnfit) || !errors.As(err, &why) {
		return err
	}
	w.record.Unfit = nil
	w.recopy("too many rows did not fit")
	problem := change.Problemf("more than %d rows do not fit (walrock.unfit-values.max-rows); column %s: %s", w.cfg.Sink.Unfit.MaxRows, why.Column, why.Reason).Fixf("%s", why.Fix)
	return errors.Join(problem, batch.ErrTooManyUnfit)
}
