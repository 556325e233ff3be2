package status

import (
	"context"
	"slices"

	"walrock/internal/config"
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
	whole, err := open(ctx, cfg)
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
			p, err = open(ctx, shard)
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
