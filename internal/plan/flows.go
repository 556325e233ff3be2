package plan

import (
	"fmt"
	"slices"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/mapping"
	"walrock/internal/postgres"
	"walrock/internal/state"
)

// Recopy starts a flow's copy again. Since the sink may then hold rows that the
// source has lost, a comparison of keys follows.
func Recopy(l *state.Lane, f *state.Flow, reason string) {
	switch {
	case !f.Active():
	case f.Table.Partitioned: // its rows are in the other flows
		RecopyAll(l, reason)
	default:
		f.Copy, f.Uncopied = state.Copy{Reason: reason}, false
		l.Check = max(l.Check, state.CheckKeys)
	}
}

// RecopyAll starts the copy of every flow again.
func RecopyAll(l *state.Lane, reason string) {
	l.Opening = ""
	for _, f := range l.Flows {
		if !f.Table.Partitioned {
			Recopy(l, f, reason)
		}
	}
}

// AwaitsCopy reports whether a copy that has not yet begun will bring all of the
// lane's rows, so that the changes queued until now are not needed.
func AwaitsCopy(l *state.Lane) bool {
	return l.Opening == "" && !slices.ContainsFunc(l.Flows, func(f *state.Flow) bool {
		return f.Stopped == nil && !f.Table.Partitioned && (!f.Copy.Due() || f.Copy.Measured)
	})
}

// Obey carries a request into the lane's record.
func Obey(l *state.Lane, r *state.Request) {
	l.Prune = l.Prune || r.Prune
	if r.Repair {
		l.Check = state.CheckValues
		for _, f := range l.Flows {
			f.Uncopied = false
		}
		return
	}
	// Steps that cannot be taken are decided afresh. A swap is not: it may have been made.
	l.Steps = slices.DeleteFunc(l.Steps, func(s state.Step) bool { return s.Kind != state.Swap })
	l.Forced, l.Check, l.Problem = true, max(l.Check, state.CheckKeys), nil // one that still stands comes back
	RecopyAll(l, "a resync was asked for")
}

// Pass notes that the lane is loaded up to a position, and forgets what served only
// for earlier changes. It reports whether the record changed.
func Pass(l *state.Lane, position change.LSN) (changed bool) {
	if l.From != 0 && position >= l.From {
		l.From, changed = 0, true
	}
	for _, f := range slices.Clone(l.Flows) {
		if f.Since != 0 && position >= f.Since {
			f.Earlier, f.Since, changed = nil, 0, true
		}
		if f.GoneAt != 0 && position >= f.GoneAt {
			retire(l, f)
			changed = true
		}
	}
	return changed
}

// retire removes a flow. Its rows stay as history, unless another table has taken its name.
func retire(l *state.Lane, gone *state.Flow) {
	l.Flows = slices.DeleteFunc(l.Flows, func(f *state.Flow) bool { return f == gone })
	forgetUnfit(l, gone)
	for _, o := range gone.Outputs {
		keepColumn(l, o.Name)
	}
	names := gone.Table.Names()
	replaced := func(f *state.Flow) bool {
		return succeeds(f.Table, names) || f.Table.RootName() == names[0] && f.Table.RootOID != gone.Table.RootOID && !f.Table.Partitioned
	}
	switch {
	case gone.Table.Partitioned || len(gone.Outputs) == 0:
	case slices.ContainsFunc(l.Flows, replaced):
		l.Check = max(l.Check, state.CheckKeys)
	case !slices.ContainsFunc(l.History.Sources, func(kept []change.TableName) bool { return slices.Equal(kept, names) }):
		l.History.Sources = append(l.History.Sources, names)
	}
}

// succeeds reports whether a table holds the rows of a name that another had, partitioned or not.
func succeeds(t *change.Table, former []change.TableName) bool {
	return !t.Partitioned && (slices.Contains(t.Names(), former[len(former)-1]) || slices.Contains(former, t.Name))
}

// routes reports whether the file sends a table with these names to a sink table.
func routes(cfg *config.Config, names []change.TableName, sink change.TableName) bool {
	targets, _ := cfg.Targets(names...) // none, if it fails
	return Selector(cfg)(names...) && slices.Contains(targets, sink)
}

// keepColumn notes a column that has lost a source, unless another still feeds it.
func keepColumn(l *state.Lane, name string) {
	feeds := func(f *state.Flow) bool {
		return slices.ContainsFunc(f.Outputs, func(o state.Output) bool { return fold(o.Name) == fold(name) })
	}
	if len(l.Flows) > 0 && !slices.ContainsFunc(l.Flows, feeds) && !slices.Contains(l.History.Columns, name) {
		l.History.Columns = append(l.History.Columns, name)
	}
}

func forgetUnfit(l *state.Lane, f *state.Flow) {
	for key, unfit := range l.Unfit {
		if unfit.Source == f.Table.OID {
			delete(l.Unfit, key)
		}
	}
}

// BeginCopies notes the size of each flow whose copy now begins. The copies will
// find again any of their rows that do not fit.
func BeginCopies(l *state.Lane, extents map[uint32]postgres.Extent) {
	if AwaitsCopy(l) {
		l.Unfit = nil
	}
	for _, f := range l.Flows {
		if extent, begins := extents[f.Table.OID]; begins {
			f.Copy = state.Copy{Reason: f.Copy.Reason, Measured: true, Pages: extent.Pages, Bytes: extent.Bytes}
			forgetUnfit(l, f)
		}
	}
}

// flow is an active flow while it is being planned.
type flow struct {
	*state.Flow
	mapping *mapping.Mapping
	// before is the table's shape at the last plan, or nil for a flow that is new.
	before *change.Table
}

// planFlows brings the lane's flows into line with its sources.
func (p *planner) planFlows() *change.Problem {
	l := p.lane
	saved := map[uint32]*state.Flow{}
	begun := map[change.TableName]bool{}
	for _, f := range l.Flows {
		saved[f.Table.OID] = f
		if len(f.Outputs) > 0 {
			begun[f.Table.RootName()] = true
		}
	}
	for _, source := range p.Sources {
		f := saved[source.Table.OID]
		delete(saved, source.Table.OID)
		if f == nil {
			f = &state.Flow{Table: source.Table}
			l.Flows = append(l.Flows, f)
		}
		if source.Problem == nil && len(f.Outputs) == 0 && !begun[source.Table.RootName()] {
			source.Problem = source.Caution
		}
		if source.Problem == nil {
			if problem := p.Config.Unhidden(f.Table, source.Table); problem != nil {
				return problem
			}
			p.continueFlow(f, source)
			continue
		}
		if f.Stopped, f.GoneAt = source.Problem, 0; len(f.Outputs) == 0 {
			f.Table = source.Table
		}
	}
	for _, f := range slices.Clone(l.Flows) {
		if saved[f.Table.OID] != nil {
			p.endFlow(f)
		}
	}
	return nil
}

func (p *planner) continueFlow(f *state.Flow, source Source) {
	l, before, now := p.lane, f.Table, source.Table
	interrupted, isNew := !f.Active(), len(f.Outputs) == 0
	f.Table, f.Stopped, f.GoneAt = now, nil, 0
	p.Mappings[now.OID] = source.Mapping
	if back := func(names []change.TableName) bool { return succeeds(now, names) }; isNew && slices.ContainsFunc(l.History.Sources, back) {
		l.History.Sources = slices.DeleteFunc(l.History.Sources, back)
		l.Check = max(l.Check, state.CheckKeys)
	}
	if isNew {
		p.flows = append(p.flows, &flow{Flow: f, mapping: source.Mapping})
		if !now.Partitioned {
			f.Copy = state.Copy{Reason: "first copy"}
		}
		return
	}
	p.flows = append(p.flows, &flow{Flow: f, mapping: source.Mapping, before: before})
	if !sameColumns(before, now) {
		if f.Since = p.Now; f.Earlier == nil {
			f.Earlier = before
		}
	}
	reason := unseenChange(before, now, source.Mapping)
	rewritten := before.FileNode != now.FileNode
	if rewritten && !FollowsTruncate(p.Config) {
		// It may have been a TRUNCATE that the stream will never show. The count tells.
		l.History.Truncated, l.Check = true, max(l.Check, state.CheckKeys)
	}
	switch {
	case interrupted:
		reason = "its changes were not followed for a time"
	case f.Rows != source.Mapping.Rows:
		reason = "its filter changed"
	case reason == "" && rewritten && f.Copy.Due():
		reason = "it was rewritten during the copy"
	}
	if reason != "" {
		Recopy(l, f, reason)
	} else if inDoubt(before, now, source.Mapping) {
		l.Check = state.CheckValues
	}
}

// inDoubt reports whether two shapes leave room for a passing state that made rows wrong: a
// key that was not enforced, or a new enum label that was used under another name. That is
// unlikely, so it calls for a comparison and not for a copy.
func inDoubt(before, now *change.Table, m *mapping.Mapping) bool {
	return before.KeyOID != now.KeyOID || slices.ContainsFunc(m.Inputs(), func(slot int) bool {
		old := before.Column(now.Columns[slot].Num)
		return old != nil && len(old.Meaning) != len(now.Columns[slot].Meaning)
	})
}

// FollowsTruncate reports whether a TRUNCATE of a source table is to remove its rows from the sink.
func FollowsTruncate(cfg *config.Config) bool { return cfg.Schema.Allows(config.TruncateTable) }

// endFlow handles a flow whose table is no longer a source. If that is the database's
// doing, its last changes are still loaded; if the file's, none is.
func (p *planner) endFlow(f *state.Flow) {
	m, err := mapping.New(p.Config, f.Table)
	if err != nil || f.Stopped != nil || !routes(p.Config, f.Table.Names(), p.lane.Name) {
		retire(p.lane, f)
		return
	}
	if f.GoneAt == 0 {
		f.GoneAt = p.Now
	}
	p.Mappings[f.Table.OID] = m
}

// sameColumns reports whether the stream would describe both shapes in the same way, and mean the same.
func sameColumns(a, b *change.Table) bool {
	return a.LastNum == b.LastNum && slices.EqualFunc(a.Columns, b.Columns, func(a, b change.Column) bool {
		return a.Num == b.Num && a.Name == b.Name && a.TypeOID == b.TypeOID && a.Unsent == b.Unsent
	})
}

// unseenChange says how rows may have changed between two shapes with nothing in
// the stream to show it. It is empty if they cannot have.
func unseenChange(before, now *change.Table, m *mapping.Mapping) string {
	rewritten := before.FileNode != now.FileNode
	switch {
	case before.Membership != now.Membership:
		return "its place in the publication changed"
	case now.LastNum < before.LastNum:
		return "PostgreSQL lost a schema change"
	case rewritten && !now.Tracked:
		return "it was truncated or rewritten"
	}
	for _, slot := range m.Inputs() {
		c := now.Columns[slot]
		old := before.Column(c.Num)
		switch {
		case old == nil && (rewritten || c.Unsent || c.Num <= before.LastNum):
			return fmt.Sprintf("column %s was added with values", c.Name)
		case old == nil:
		// A rewrite that leaves every column's catalog row alone is a VACUUM FULL, or a TRUNCATE that the stream has.
		case rewritten && old.Version != c.Version, old.TypeOID != c.TypeOID && !PrintsAlike(old.Type, c.Type):
			return fmt.Sprintf("column %s was rewritten", c.Name)
		case !subset(old.Meaning, c.Meaning):
			return fmt.Sprintf("the definition of column %s or of its type changed", c.Name)
		}
	}
	return ""
}

// PrintsAlike reports whether a stored value of one type has the same text as one of another.
func PrintsAlike(a, b change.Type) bool {
	plain := func(t change.Type) bool { return t.Name == "text" || t.Name == "varchar" || t.Name == "citext" }
	return plain(a) && plain(b) || a.Name == b.Name && a.Name != "enum" && a.Name != "composite"
}

func subset(part, whole []string) bool {
	in := make(map[string]bool, len(whole))
	for _, token := range whole {
		in[token] = true
	}
	return !slices.ContainsFunc(part, func(token string) bool { return !in[token] })
}
