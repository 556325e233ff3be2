package verify

import (
	"slices"

	"walrock/internal/change"
	"walrock/internal/plan"
	"walrock/internal/status"
)

// standing is the worst status among a sink table's sources.
type standing plan.TableStatus

func (s standing) comparable() bool { return s.State == plan.Live || s.State == plan.Differs }

func standings(look *status.Look) map[change.TableName]standing {
	order := []plan.State{plan.Live, plan.Differs, plan.Copying, plan.Stopped}
	worst := map[change.TableName]standing{}
	for _, t := range look.Report().Tables {
		// A table that has gone counts only when it is asked about by name.
		if (!t.Gone || look.Chosen != nil) && slices.Index(order, t.State) > slices.Index(order, worst[t.SinkName].State) {
			worst[t.SinkName] = standing(t)
		}
	}
	return worst
}
