package status

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"walrock/internal/change"
	"walrock/internal/plan"
)

// UnknownTable is a name that the operator gave and the pipeline lacks.
type UnknownTable string

func (name UnknownTable) Error() string {
	return fmt.Sprintf("the pipeline has no table %q; use a name that walrock status shows", string(name))
}

// Look looks at the shards that have the named tables, or with no names at all of them.
// A table may be named by its source or its sink, with or without the schema or database.
func (s Shards) Look(ctx context.Context, names ...string) (looks Looks, err error) {
	found := map[string]bool{}
	for _, p := range s {
		l, err := p.Look(ctx)
		if err != nil {
			return nil, err
		}
		if len(names) > 0 {
			l.Chosen = l.sinkTables(names, found)
		}
		if len(names) == 0 || len(l.Chosen) > 0 {
			looks = append(looks, l)
		}
	}
	if i := slices.IndexFunc(names, func(name string) bool { return !found[name] }); i >= 0 {
		return nil, UnknownTable(names[i])
	}
	return looks, nil
}

func (l *Look) sinkTables(names []string, found map[string]bool) (sinks []change.TableName) {
	for _, t := range l.Report().Tables {
		spellings := []string{t.Source, t.Sink, l.Config.Source.Database + "." + t.Source}
		for _, source := range l.Assignment.Lanes[t.SinkName] {
			spellings = append(spellings, source.Table.Name.String())
		}
		for _, name := range names {
			if slices.ContainsFunc(spellings, func(full string) bool { return full == name || strings.HasSuffix(full, "."+name) }) {
				sinks, found[name] = append(sinks, t.SinkName), true
			}
		}
	}
	slices.SortFunc(sinks, plan.CompareNames)
	return slices.Compact(sinks)
}

// Looks are the latest looks at some shards of one file.
type Looks []*Look

// Report says how the slots and the chosen tables stand.
func (looks Looks) Report() Report {
	_, report := looks.judge(0)
	return report
}

// Again replaces each look with a new one, or none.
func (looks Looks) Again(ctx context.Context) error {
	next := make(Looks, len(looks))
	var group errgroup.Group
	group.SetLimit(4)
	for i, l := range looks {
		group.Go(func() (err error) {
			next[i], err = l.Again(ctx)
			return err
		})
	}
	err := group.Wait()
	if err == nil {
		copy(looks, next)
	}
	return err
}

// Running reports whether a process holds every slot.
func (looks Looks) Running() bool {
	return !slices.ContainsFunc(looks, func(l *Look) bool { return !l.Running() })
}
