package status

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/plan"
	"walrock/internal/postgres"
)

// Shards are the pipelines that together cover a file's tables.
type Shards []*Pipeline

// OpenShards opens the one shard that cfg is of, or else all of the count that the file's slots show.
// That includes any that has no slot yet, whose tables would otherwise go unmentioned.
func OpenShards(ctx context.Context, cfg *config.Config) (Shards, error) {
	return openShards(ctx, cfg, func(slots []postgres.Sibling) []postgres.Sibling {
		// While the count is being changed, the slot that is in use or furthest on has the new one.
		present := slots[len(slots)-1]
		if active := slices.IndexFunc(slots, func(s postgres.Sibling) bool { return s.Active }); active >= 0 {
			present = slots[active]
		}
		all := make([]postgres.Sibling, present.Count)
		for i := range all {
			all[i] = postgres.Sibling{Index: i, Count: present.Count}
		}
		return all
	})
}

func openShards(ctx context.Context, cfg *config.Config, choose func([]postgres.Sibling) []postgres.Sibling) (shards Shards, err error) {
	whole, err := Open(ctx, cfg)
	if err != nil {
		return nil, err
	}
	if cfg.Source.Shard.Count > 0 {
		return Shards{whole}, nil
	}
	slots, err := whole.Source.Siblings(ctx)
	slots = slices.DeleteFunc(slots, func(s postgres.Sibling) bool {
		shard, err := cfg.Shard(s.Index, s.Count)
		return err != nil || shard.Source.Slot != s.Name // a name that only looks like a shard's
	})
	if err == nil && !slices.ContainsFunc(slots, func(s postgres.Sibling) bool { return s.Count > 1 }) {
		return Shards{whole}, nil
	}
	if whole.Close(); err != nil {
		return nil, err
	}
	for _, slot := range choose(slots) {
		var p *Pipeline
		shard, err := cfg.Shard(slot.Index, slot.Count)
		if err == nil {
			p, err = Open(ctx, shard)
		}
		if err != nil {
			shards.Close()
			return nil, err
		}
		shards = append(shards, p)
	}
	return shards, nil
}

// Close ends the connections.
func (s Shards) Close() {
	for _, p := range s {
		p.Close()
	}
}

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
