package plan

import (
	"slices"

	"walrock/internal/change"
	"walrock/internal/state"
)

// noticeDrift compares the sink table with what the record says of it.
func (p *planner) noticeDrift() {
	l, known := p.lane, p.lane.Target
	p.sink = &change.SinkTable{}
	*p.sink = *p.Sink
	p.sink.Columns, p.sink.Key, p.sink.SortKey = slices.Clone(p.Sink.Columns), slices.Clone(p.Sink.Key), slices.Clone(p.Sink.SortKey)
	p.first = known == nil || known.ID != p.Sink.ID
	switch {
	case p.first:
		if known != nil {
			RecopyAll(l, "the sink table was replaced")
		}
		l.Flink, l.History.Found = !p.Empty && !Created(p.Sink), !p.Empty
		if !p.Empty {
			l.Check = max(l.Check, state.CheckKeys)
		}
	case truncated(l.Partitions, p.Partitions):
		RecopyAll(l, "the sink table was truncated or overwritten")
	case !slices.EqualFunc(p.fed(known), p.fed(p.Sink), func(a, b change.SinkColumn) bool { return a.Name == b.Name && a.Type.Equal(b.Type) }):
		RecopyAll(l, "the sink table was altered")
	}
	l.Target, l.Partitions = p.Sink, p.Partitions
	l.History.Columns = slices.DeleteFunc(l.History.Columns, func(name string) bool { return p.Sink.Column(name) == nil })
}

// fed are the table's columns that some flow has been writing.
func (p *planner) fed(t *change.SinkTable) []change.SinkColumn {
	written := map[string]bool{}
	for _, f := range p.lane.Flows {
		for _, o := range f.Outputs {
			written[fold(o.Name)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c change.SinkColumn) bool { return !written[fold(c.Name)] })
}

// truncated reports whether rows have been taken from under us. A few partitions
// that are simply gone are the table's own retention at work.
func truncated(before, now map[string]int64) bool {
	left := 0
	for name, id := range before {
		if current, exists := now[name]; exists && current != id {
			return true
		} else if exists {
			left++
		}
	}
	return len(before) > 0 && left == 0
}
