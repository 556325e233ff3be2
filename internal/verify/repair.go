package verify

import (
	"context"

	"walrock/internal/change"
	"walrock/internal/state"
	"walrock/internal/status"
)

func repair(ctx context.Context, look *status.Look, options Options, results map[change.TableName]*Table) error {
	var differing []change.TableName
	before := map[change.TableName]int64{}
	for name, t := range results {
		if t.Outcome == Differs {
			differing, before[name] = append(differing, name), t.differences()
		}
	}
	if len(differing) == 0 {
		return nil
	}
	looks := status.Looks{only(look, differing)}
	if err := looks.Request(ctx, state.Request{Repair: true}); err != nil {
		return err
	}
	if err := compareAll(ctx, looks[0], options, results); err != nil {
		return err
	}
	for name, count := range before {
		if t := results[name]; t.Outcome != Unverified {
			t.Repaired = max(count-t.differences(), 0)
		}
	}
	return nil
}
