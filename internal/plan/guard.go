package plan

import (
	"slices"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/state"
)

// Guard stops a table that a rename has taken both to another lane and out of a rule that hid its
// columns. It stays a source of its former lane, whose record is all that remembers its name.
func (a *Assignment) Guard(cfg *config.Config, saved map[change.TableName]*state.Lane) {
	places := map[uint32][]*Source{}
	for _, sources := range a.Lanes {
		for i := range sources {
			places[sources[i].Table.OID] = append(places[sources[i].Table.OID], &sources[i])
		}
	}
	held := map[change.TableName][]Source{}
	for name, l := range saved {
		for _, f := range l.Flows {
			sources := places[f.Table.OID]
			if len(sources) == 0 || slices.ContainsFunc(a.Lanes[name], func(s Source) bool { return s.Table.OID == f.Table.OID }) {
				continue
			}
			if problem := cfg.Unhidden(f.Table, sources[0].Table); problem != nil {
				for _, s := range sources {
					s.Mapping, s.Problem = nil, problem
				}
				held[name] = append(held[name], *sources[0])
			}
		}
	}
	for name, sources := range held {
		a.Lanes[name] = append(a.Lanes[name], sources...)
	}
}
