package plan

import (
	"slices"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/state"
)

// Foresee gives the saved lanes as a running process will make them once it has seen the
// present catalog and file. So a table whose rows a migration has changed is never shown as live.
func Foresee(cfg *config.Config, a *Assignment, saved map[change.TableName]*state.Lane, now change.LSN) map[change.TableName]*state.Lane {
	lanes := make(map[change.TableName]*state.Lane, len(saved))
	for name, l := range saved {
		lanes[name] = l
		if l.Target == nil || len(l.Steps) > 0 {
			continue
		}
		next, problem := Lane(l, Input{Config: cfg, Sources: a.Lanes[name], Now: now, Sink: l.Target, Partitions: l.Partitions})
		if problem != nil {
			next.Lane = l.Clone()
			next.Lane.Problem = problem
		}
		for _, f := range slices.Clone(next.Lane.Flows) {
			if f.GoneAt != 0 {
				retire(next.Lane, f)
			}
		}
		lanes[name] = next.Lane
	}
	return lanes
}
