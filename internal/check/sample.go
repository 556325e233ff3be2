package check

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"walrock/internal/change"
	"walrock/internal/mapping"
	"walrock/internal/plan"
	"walrock/internal/scan"
	"walrock/internal/state"
)

const (
	// sampleRows are shared out among the tables.
	sampleRows = 200_000
	// samplingTime is when no more samples are begun, so that a check of many tables stays quick.
	samplingTime = 3 * time.Second
)

// sampler tries some of each source's rows against its sink table.
type sampler struct {
	*checker
	until  time.Time
	rows   int
	missed atomic.Int64
}

func (s *sampler) fits(ctx context.Context, table *change.Table, slot int, to change.SinkType) bool {
	if s.unreadable[table.OID] || !s.Options.DDL && time.Now().After(s.until) {
		return true
	}
	fits, err := scan.Fits(ctx, s.cfg, s.source, table, slot, to)
	if err != nil {
		s.addf(Unchecked, Tables, "the values of %s: %v", table.Name, err)
	}
	return fits || err != nil
}

func (s *sampler) checkValues(ctx context.Context, l *lane) {
	// A table that is about to be altered may then take more than it does now.
	if l.planned.Target == nil || slices.ContainsFunc(l.planned.Steps, func(step state.Step) bool { return step.Kind != state.Create }) {
		return
	}
	for _, source := range l.sources {
		switch {
		case source.Mapping == nil || source.Table.Partitioned || s.unreadable[source.Table.OID]:
		case time.Now().After(s.until):
			s.missed.Add(1)
		default:
			if err := s.sample(ctx, source, l.planned); err != nil {
				s.addf(Unchecked, Tables, "the values of %s: %v", source.Table.Name, err)
			}
		}
	}
}

func (s *sampler) sample(ctx context.Context, source plan.Source, l *state.Lane) error {
	p, err := source.Mapping.Bind(l.Target, l.Flink)
	if err != nil || len(p.RowInputs) == 0 {
		return err
	}
	reader, err := s.source.Read(ctx, source.Table)
	if err != nil {
		return err
	}
	defer reader.Close()
	var rows int
	var body []byte
	first, counts := map[string]*mapping.Unfit{}, map[string]int{}
	p.Stamp(mapping.Inserted, 0)
	err = reader.Sample(ctx, s.rows, p.RowInputs, p.Row, func() error {
		rows++
		passes, bad := p.Passes()
		if passes {
			if body, bad = p.AppendKey(body[:0]); bad == nil {
				body, bad = p.AppendValues(body)
			}
		}
		if bad != nil {
			if counts[bad.Column]++; first[bad.Column] == nil {
				first[bad.Column] = bad
			}
		}
		return nil
	})
	for column, bad := range first {
		s.add(Warning, Tables, change.Problemf("%d of %d sampled rows of %s would be set aside; %v", counts[column], rows, source.Table.Name, bad).Fixf("%s", bad.Fix))
	}
	if p.Altered > 0 {
		s.addf(Note, Tables, "%d values in %d sampled rows of %s would be rounded, cut or made NULL, as the file allows", p.Altered, rows, source.Table.Name)
	}
	return err
}

func (s *sampler) admitGaps() {
	if missed := s.missed.Load(); missed > 0 {
		s.addf(Unchecked, Tables, "the values of %d tables, since sampling ends after %s", missed, samplingTime)
	}
}
