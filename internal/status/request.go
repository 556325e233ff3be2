package status

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/plan"
	"walrock/internal/state"
)

// SinkTables finds the sink tables that an operator means. A table may be named by its
// source or its sink, with or without the schema or database.
func (l *Look) SinkTables(cfg *config.Config, names []string) (sinks []change.TableName, err error) {
	tables := l.Report(cfg).Tables
	for _, name := range names {
		names := func(full string) bool {
			return full == name || cfg.Source.Database+"."+full == name || strings.HasSuffix(full, "."+name)
		}
		before := len(sinks)
		for _, t := range tables {
			partition := slices.ContainsFunc(l.Assignment.Lanes[t.SinkName], func(s plan.Source) bool { return names(s.Table.Name.String()) })
			if names(t.Source) || names(t.Sink) || partition {
				sinks = append(sinks, t.SinkName)
			}
		}
		if len(sinks) == before {
			return nil, change.Problemf("the pipeline has no table %q", name).Fixf("use a name that walrock status shows")
		}
	}
	slices.SortFunc(sinks, plan.CompareNames)
	return slices.Compact(sinks), nil
}

// Request leaves a request for the running process, or for the next one. It is
// removed in the same write as the records that take it in.
func (l *Look) Request(ctx context.Context, request state.Request) (*state.Request, error) {
	switch {
	case l.SinkErr != nil:
		return nil, l.SinkErr
	case l.Saved == nil:
		return nil, change.Problemf("this pipeline has not run yet").Fixf("walrock run copies every table")
	case l.Halt != nil && !request.LiftsHalt():
		return nil, l.Halt
	}
	request.ID = rand.Text()
	return &request, l.Store.Write(ctx, state.NewLedger(l.Store.Slot), map[state.Item]state.Record{request.Item(): &request})
}
