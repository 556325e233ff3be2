package plan

import (
	"slices"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/convert"
	"walrock/internal/mapping"
	"walrock/internal/state"
)

// column is a sink column that the sources call for.
type column struct {
	name  string
	feeds []*feed
	// from is the name that it has in the sink, if that is to change.
	from string
}

// feed is one flow's output for a column.
type feed struct {
	mapping.Output
	flow *flow
	want change.SinkType
	// was is the same output at the last plan, whatever its name then. It is nil for a new one.
	was *state.Output
}

func (f *feed) source() *change.Column { return f.flow.Table.Column(f.Origin) }

func (f *feed) notNull() bool { return f.Origin != 0 && f.source().NotNull }

// born reports whether the feed is a source column that did not exist at the last plan.
func (f *feed) born() bool { return f.flow.before != nil && f.Origin > f.flow.before.LastNum }

// matchColumns lists the columns that the sources call for, and ties each to its past.
func (p *planner) matchColumns() (columns []*column) {
	byName := map[string]*column{}
	for _, f := range p.flows {
		for i, was := range pastOutputs(f) {
			o := f.mapping.Outputs[i]
			if o.Implied && p.Sink != nil && !Created(p.Sink) && p.Sink.Column(o.Name) == nil && !p.lane.Forced {
				continue
			}
			c := byName[fold(o.Name)]
			if c == nil {
				c = &column{name: o.Name}
				byName[fold(o.Name)], columns = c, append(columns, c)
			}
			want := convert.SinkType(o.Type, hasName(f.mapping.Key, o.Name), mapping.Options(p.Config, false, false))
			c.feeds = append(c.feeds, &feed{Output: o, flow: f, want: want, was: was})
		}
	}
	// How many flows have been writing each name.
	writers := map[string]int{}
	for _, f := range p.lane.Flows {
		for _, o := range f.Outputs {
			writers[fold(o.Name)]++
		}
	}
	for _, c := range columns {
		p.matchRename(c, writers)
	}
	return columns
}

// pastOutputs finds, for each of a flow's outputs, the saved one that it continues:
// the one of the same source column, or else one of the same name whose column lives on.
func pastOutputs(f *flow) []*state.Output {
	past := make([]*state.Output, len(f.mapping.Outputs))
	free := make([]*state.Output, len(f.Outputs))
	for i := range f.Outputs {
		free[i] = &f.Outputs[i]
	}
	for _, same := range []func(old *state.Output, now mapping.Output) bool{
		func(old *state.Output, now mapping.Output) bool {
			return old.Origin == now.Origin && old.Name == now.Name
		},
		func(old *state.Output, now mapping.Output) bool { return old.Origin == now.Origin && old.Origin != 0 },
		func(old *state.Output, now mapping.Output) bool {
			return fold(old.Name) == fold(now.Name) && (old.Origin == 0 || f.Table.Column(old.Origin) != nil || hasName(f.Key, old.Name))
		},
	} {
		for i, now := range f.mapping.Outputs {
			if past[i] != nil {
				continue
			}
			if at := slices.IndexFunc(free, func(old *state.Output) bool { return same(old, now) }); at >= 0 {
				past[i] = free[at]
				free = slices.Delete(free, at, at+1)
			}
		}
	}
	return past
}

// matchRename renames a sink column only if every flow that wrote it has made the same
// rename. For any other flow that renamed it, the new name is a new column.
func (p *planner) matchRename(c *column, writers map[string]int) {
	var from string
	agreed := 0
	for _, feed := range c.feeds {
		if feed.was != nil && (from == "" || feed.was.Name == from) {
			from = feed.was.Name
			agreed++
		} else if feed.was != nil {
			agreed = -len(c.feeds)
		}
	}
	if from != "" && from != c.name && agreed == writers[fold(from)] && p.allows(config.RenameColumn) && p.Sink != nil && p.Sink.Column(from) != nil {
		c.from = from
		return
	}
	for _, feed := range c.feeds {
		if feed.was != nil && fold(feed.was.Name) != fold(c.name) {
			feed.was = nil
		}
	}
}

// allows reports whether the policy lets a kind of change reach the sink.
func (p *planner) allows(event config.Event) bool {
	policy := p.Config.Schema
	if event == config.DropColumn && policy.Behavior != config.Evolve && policy.Behavior != config.TryEvolve {
		return false
	}
	return policy.Behavior != config.Ignore && policy.Allows(event)
}

// checkPolicy stops at any change of a source's columns, where the file asks for that.
func (p *planner) checkPolicy(columns []*column) *change.Problem {
	if p.Config.Schema.Behavior != config.Exception || p.lane.Forced {
		return nil
	}
	same, all := map[*flow]int{}, map[*flow]int{}
	for _, c := range columns {
		for _, feed := range c.feeds {
			if all[feed.flow]++; feed.was != nil && feed.was.Name == feed.Name && feed.was.Type.Equal(feed.want) {
				same[feed.flow]++
			}
		}
	}
	for _, f := range p.flows {
		if f.before != nil && (same[f] != len(f.Outputs) || same[f] != all[f]) {
			return change.Problemf("the columns of %s changed, and schema.change.behavior is exception", f.Table.Name).
				Fixf("run walrock resync for this table to accept the change, or choose lenient")
		}
	}
	return nil
}
