package plan

import (
	"fmt"
	"slices"
	"strings"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/convert"
	"walrock/internal/mapping"
	"walrock/internal/state"
)

// alterColumns plans the ALTERs that give the sink table the columns that the sources
// call for. If none can, it says what stands in the way.
func (p *planner) alterColumns(key []string, columns []*column) (misfit string) {
	p.renameColumns(columns)
	// Another's table may have any key that tells rows apart, with or without a column to partition by.
	if !hasNames(p.sink.Key, p.flows[0].mapping.Unique) || Created(p.sink) && !sameNames(p.sink.Key, key) {
		return fmt.Sprintf("its key is (%s) where the source's is (%s)", strings.Join(p.sink.Key, ", "), strings.Join(key, ", "))
	}
	for _, c := range columns {
		if misfit := p.alterColumn(c); misfit != "" {
			return misfit
		}
	}
	p.releaseColumns(columns)
	return ""
}

func (p *planner) renameColumns(columns []*column) {
	var renamed []*column
	wanted := map[string]bool{}
	for _, c := range columns {
		if c.from != "" {
			renamed, wanted[fold(c.name)] = append(renamed, c), true
		}
	}
	// Names that trade places, or change only in case, go through a third.
	for _, c := range renamed {
		if wanted[fold(c.from)] {
			c.from = p.rename(c.from, p.freeName(c.from, "renaming"))
		}
	}
	for _, c := range renamed {
		if p.sink.Column(c.name) != nil {
			p.setAside(c.name)
		}
		p.rename(c.from, c.name)
	}
}

func (p *planner) freeName(base, purpose string) string {
	name := base + "__" + purpose
	for n := 2; p.sink.Column(name) != nil; n++ {
		name = fmt.Sprintf("%s__%s%d", base, purpose, n)
	}
	return name
}

func (p *planner) rename(from, to string) string {
	c := p.sink.Column(from)
	for _, names := range [][]string{p.sink.Key, p.sink.SortKey} {
		if at := slices.Index(names, c.Name); at >= 0 {
			names[at] = to
		}
	}
	from, c.Name = c.Name, to
	p.lane.Steps = append(p.lane.Steps, state.Step{Kind: state.RenameColumn, From: from, Column: *c})
	return to
}

// setAside frees a name, and keeps the column's values under another unless the policy drops columns.
func (p *planner) setAside(name string) {
	p.unkeep(name)
	// Even a column that is to go is renamed first: to drop a name and add it again cannot be resumed halfway.
	name = p.rename(name, p.freeName(name, "old"))
	if !p.drop(name) {
		p.lane.History.Columns = append(p.lane.History.Columns, name)
		p.relax(name)
	}
}

func (p *planner) unkeep(name string) {
	p.lane.History.Columns = slices.DeleteFunc(p.lane.History.Columns, func(kept string) bool { return fold(kept) == fold(name) })
}

// fixed reports whether StarRocks refuses to change or drop a column.
func (p *planner) fixed(name string) bool {
	return hasName(p.sink.Key, name) || hasName(p.sink.SortKey, name)
}

func (p *planner) drop(name string) bool {
	if !p.allows(config.DropColumn) || p.fixed(name) {
		return false
	}
	p.lane.Steps = append(p.lane.Steps, state.Step{Kind: state.DropColumn, Column: *p.sink.Column(name)})
	p.sink.Columns = slices.DeleteFunc(p.sink.Columns, func(c change.SinkColumn) bool { return fold(c.Name) == fold(name) })
	return true
}

// relax lets a column take NULL.
func (p *planner) relax(name string) {
	if c := p.sink.Column(name); c.NotNull && !p.fixed(name) && convert.CanModify(c.Type, c.Type) {
		c.NotNull = false
		p.lane.Steps = append(p.lane.Steps, state.Step{Kind: state.ModifyColumn, Column: *c})
	}
}

func (p *planner) alterColumn(c *column) (misfit string) {
	have := p.sink.Column(c.name)
	continued := slices.ContainsFunc(c.feeds, func(f *feed) bool { return f.was != nil })
	// The name of a dropped column has been given to a new one.
	if have != nil && !continued && p.written(c.name) && slices.ContainsFunc(c.feeds, (*feed).born) && !p.fixed(c.name) && p.allows(config.AddColumn) {
		p.setAside(c.name)
		have = nil
	}
	if have == nil {
		if p.allows(config.AddColumn) {
			p.add(c)
		}
		return ""
	}
	if have.Generated {
		return ""
	}
	for _, feed := range c.feeds {
		// The flow's rows hold NULL there, unless the column has a default or an earlier life.
		blank := feed.born() && feed.source().Missing == nil && feed.Formula == fmt.Sprint("#", feed.Origin) &&
			continued && have.Default == nil && int(feed.flow.Table.LastNum) == len(feed.flow.Table.Columns)
		if feed.was == nil && feed.flow.before != nil && !blank {
			p.refill(feed.flow, fmt.Sprintf("column %s is new", c.name))
		}
	}
	p.unkeep(c.name)
	if slices.ContainsFunc(c.feeds, func(f *feed) bool { return f.was != nil && f.was.NotNull && !f.notNull() }) && p.allows(config.AlterColumnType) {
		p.relax(c.name)
	}
	return p.retype(c, have)
}

// written reports whether walrock has written a sink column of this name, for a source that it has now lost.
func (p *planner) written(name string) bool {
	return hasName(p.lane.History.Columns, name) || slices.ContainsFunc(p.flows, func(f *flow) bool {
		return slices.ContainsFunc(f.Outputs, func(o state.Output) bool { return fold(o.Name) == fold(name) })
	})
}

func (p *planner) retype(c *column, have *change.SinkColumn) (misfit string) {
	isKey := hasName(p.sink.Key, c.name)
	want, takes := c.feeds[0].want, true
	var had *change.SinkType
	for _, feed := range c.feeds {
		want = convert.Merge(want, feed.want)
		if _, err := convert.New(feed.Type, have.Type, isKey, p.options(have)); err != nil {
			takes = false
		}
		if feed.was != nil && had == nil {
			had = new(feed.was.Type)
		} else if feed.was != nil {
			*had = convert.Merge(*had, feed.was.Type)
		}
	}
	// A column that someone else chose is left as it is until the source outgrows it.
	unchanged := had != nil && had.Equal(want) || had == nil && !Created(p.sink)
	// Text holds anything, but a column that has become a number should be one in the sink too.
	wideEnough := convert.Holds(have.Type, want) &&
		(have.Type.Kind != change.SinkVarchar || want.Kind == change.SinkVarchar || had == nil || len(c.feeds) > 1 || !Created(p.sink))
	switch {
	case takes && (unchanged || wideEnough):
	case p.fixed(c.name) || p.first && !Created(p.sink):
		return fmt.Sprintf("its column %s is %s where the source needs %s", have.Name, have.Type, want)
	case !p.allows(config.AlterColumnType):
		for _, feed := range c.feeds {
			if feed.was != nil {
				feed.want = feed.was.Type // so that the change is still due when the policy allows it
			}
		}
	case convert.Holds(want, have.Type) && convert.CanModify(have.Type, want) && have.Default == nil || have.Type.Kind == want.Kind && convert.CanModify(have.Type, want):
		have.Type = p.newType(c, false)
		p.lane.Steps = append(p.lane.Steps, state.Step{Kind: state.ModifyColumn, Column: *have})
	default:
		p.setAside(c.name)
		p.add(c)
	}
	return ""
}

// add adds a column. Where all old rows read one known value in it, that is its
// default, and they need no copy.
func (p *planner) add(c *column) {
	made := change.SinkColumn{Name: c.name, Type: p.newType(c, false)}
	var defaults []string
	var unknown []*flow
	for _, feed := range c.feeds {
		switch {
		case feed.flow.before == nil || feed.flow.Table.Partitioned && feed.born():
		case !feed.born() || feed.Formula != fmt.Sprint("#", feed.Origin):
			unknown = append(unknown, feed.flow)
		case feed.source().Missing != nil:
			unknown = append(unknown, feed.flow)
			if text, ok := convert.Default(feed.Type, made.Type, p.options(&made), []byte(*feed.source().Missing)); ok {
				defaults = append(defaults, text)
			}
		}
	}
	// A default would show in every row, so each flow that has rows there must agree on it.
	holders := 0
	for _, f := range p.lane.Flows {
		if len(f.Outputs) > 0 && !f.Table.Partitioned {
			holders++
		}
	}
	if len(defaults) > 0 && len(defaults) == holders && len(slices.Compact(defaults)) == 1 {
		made.Default, unknown = &defaults[0], nil
	}
	for _, f := range unknown {
		p.refill(f, fmt.Sprintf("column %s needs its values", c.name))
	}
	p.sink.Columns = append(p.sink.Columns, made)
	p.lane.Steps = append(p.lane.Steps, state.Step{Kind: state.AddColumn, Column: made})
}

// newType is the type for a column that is made now. One whose declaration says little
// is judged by a sample of its values.
func (p *planner) newType(c *column, isKey bool) (merged change.SinkType) {
	for i, feed := range c.feeds {
		want := convert.SinkType(feed.Type, isKey, mapping.Options(p.Config, false, false))
		fallback, loose := convert.TextFallback(feed.Type)
		if loose && !isKey && feed.Type.Kind != change.JSON && feed.Origin != 0 && p.Fits != nil && !feed.flow.Table.Partitioned &&
			!p.Fits(feed.flow.Table, feed.flow.Table.Slot(feed.Origin), want) {
			return fallback
		}
		if i == 0 {
			merged = want
		}
		merged = convert.Merge(merged, want)
	}
	return merged
}

// releaseColumns drops the columns whose source columns were dropped, if the policy
// says so, and otherwise lets them take NULL.
func (p *planner) releaseColumns(columns []*column) {
	wanted := map[string]bool{}
	for _, c := range columns {
		wanted[fold(c.name)] = true
	}
	for _, f := range p.lane.Flows {
		for _, o := range f.Outputs {
			wanted[fold(o.Name)] = wanted[fold(o.Name)] || !f.Active()
		}
	}
	for _, f := range p.flows {
		for _, o := range f.Outputs {
			if f.mapping.Output(o.Name) != nil || p.sink.Column(o.Name) == nil {
				continue
			}
			if dropped := o.Origin != 0 && f.Table.Column(o.Origin) == nil; wanted[fold(o.Name)] || !dropped || !p.drop(o.Name) {
				p.relax(o.Name)
			}
		}
	}
}

// checkUnfed finds a column that every load would fail on.
func (p *planner) checkUnfed(columns []*column) *change.Problem {
	feeds := map[string]int{}
	for _, c := range columns {
		feeds[fold(c.name)] = len(c.feeds)
	}
	for _, c := range p.sink.Columns {
		count := feeds[fold(c.Name)]
		if c.NotNull && !c.Generated && count < len(p.flows) && (count > 0 || c.Default == nil) {
			return change.Problemf("column %s of %s is NOT NULL, and a source has no value for it", c.Name, p.lane.Name).
				Fixf("add it in a transform's projection, or let the column take NULL")
		}
	}
	return nil
}

// LoadColumns are the columns that a load names. One that a row leaves out becomes
// NULL; one that is not named gets its default, which suits a column added by hand.
func LoadColumns(l *state.Lane) (names []string, all bool) {
	ours := map[string]bool{}
	for _, f := range l.Flows {
		for _, o := range f.Outputs {
			ours[fold(o.Name)] = true
		}
	}
	for _, c := range l.Target.Columns {
		if !c.Generated && (ours[fold(c.Name)] || !c.NotNull && (c.Default == nil || hasName(l.History.Columns, c.Name))) {
			names = append(names, c.Name)
		}
	}
	return names, len(names) == len(l.Target.Columns)
}
