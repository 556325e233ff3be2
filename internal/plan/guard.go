package plan

import (
	"maps"
	"slices"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/postgres"
	"walrock/internal/state"
)

// Witnesses names the slots whose saved lanes Guard needs beside our own, since a rename can take a table from one shard to another.
func Witnesses(cfg *config.Config, siblings []postgres.Sibling) (slots []string) {
	for _, sibling := range siblings {
		if cfg.HasColumnRules() && sibling.Name != cfg.Source.Slot {
			slots = append(slots, sibling.Name)
		}
	}
	return slots
}

// Guard stops a table that a rename has taken both to another lane and out of a rule that hid its
// columns. It stays a source of its former lane, whose record is all that remembers its name.
func (a *Assignment) Guard(cfg *config.Config, saved map[change.TableName]*state.Lane, witnessed []*state.Lane) {
	places := map[uint32][]*Source{}
	all := maps.Clone(a.Lanes)
	maps.Copy(all, a.foreign)
	for _, sources := range all {
		for i := range sources {
			places[sources[i].Table.OID] = append(places[sources[i].Table.OID], &sources[i])
		}
	}
	held := map[change.TableName][]Source{}
	for _, l := range slices.AppendSeq(slices.Clip(witnessed), maps.Values(saved)) {
		stayed := map[uint32]bool{}
		for _, s := range all[l.Name] {
			stayed[s.Table.OID] = true
		}
		for _, f := range l.Flows {
			sources := places[f.Table.OID]
			if len(sources) == 0 || stayed[f.Table.OID] {
				continue
			}
			if problem := cfg.Unhidden(f.Table, sources[0].Table); problem != nil {
				for _, s := range sources {
					s.Mapping, s.Problem = nil, problem
				}
				if saved[l.Name] == l {
					held[l.Name] = append(held[l.Name], *sources[0])
				}
			}
		}
	}
	for name, sources := range held {
		a.Lanes[name] = append(a.Lanes[name], sources...)
	}
}
