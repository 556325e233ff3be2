package plan

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/convert"
	"walrock/internal/mapping"
	"walrock/internal/state"
)

// ownMark is the comment on the first key column of a table that walrock created.
// It is in the table, and not in the state, so that it outlives the state.
const ownMark = "Kept in step with PostgreSQL by walrock"

// Created reports whether walrock created a sink table.
func Created(t *change.SinkTable) bool { return len(t.Columns) > 0 && t.Columns[0].Comment == ownMark }

// Input is all that a lane's plan depends on, beside its record.
type Input struct {
	Config  *config.Config
	Sources []Source
	// Now is a position past every change that Sources show.
	Now change.LSN

	// Sink is the table that loads go to, as it is now, or nil if there is none.
	Sink       *change.SinkTable
	Partitions map[string]int64
	// Empty says whether Sink has no rows. It matters only for a table that the record does not know.
	Empty bool

	// Exists reports whether the sink has another table. If it is nil, it has none.
	Exists func(change.TableName) bool
	// Fits reports whether a sample of a source column's values fits a type. If it is nil, they do.
	Fits func(table *change.Table, slot int, to change.SinkType) bool
}

// Plan is a lane's next record. Its Steps are to be taken, and the lane planned again, before any load.
type Plan struct {
	Lane *state.Lane
	// Mappings are those of the flows whose changes are loaded, by OID.
	Mappings map[uint32]*mapping.Mapping
}

type planner struct {
	Input
	Plan
	lane  *state.Lane
	flows []*flow
	// sink is the table as it will be after the steps so far.
	sink *change.SinkTable
	// first means that the record knew nothing of the table.
	first bool
}

// Lane plans a lane that has no steps left to take. A problem leaves its record as it was.
func Lane(saved *state.Lane, in Input) (Plan, *change.Problem) {
	p := &planner{Input: in, lane: saved.Clone()}
	p.Plan = Plan{Lane: p.lane, Mappings: map[uint32]*mapping.Mapping{}}
	if problem := p.planFlows(); problem != nil {
		return Plan{}, problem
	}
	if len(p.flows) == 0 {
		if p.Sink == nil || p.lane.Target == nil || p.Sink.ID != p.lane.Target.ID {
			clear(p.Mappings) // there is nowhere to load the last changes of a table that has gone
		}
		p.lane.Opening = ""
		return p.Plan, nil
	}
	columns := p.matchColumns()
	for _, stage := range []func([]*column) *change.Problem{p.checkPolicy, p.planTable, p.planOpening, p.record} {
		if problem := stage(columns); problem != nil {
			return Plan{}, problem
		}
	}
	p.lane.Forced = false
	return p.Plan, nil
}

// key is the key that the sources agree on.
func (p *planner) key() ([]string, *change.Problem) {
	first := p.flows[0]
	for _, f := range p.flows {
		if !sameNames(f.mapping.Key, first.mapping.Key) {
			return nil, change.Problemf("%s has key (%s) and %s has (%s), yet both go to %s", first.Table.Name, strings.Join(first.mapping.Key, ", "),
				f.Table.Name, strings.Join(f.mapping.Key, ", "), p.lane.Name).Fixf("give them the same primary-keys in a transform, or route them apart")
		}
	}
	return first.mapping.Key, nil
}

func (p *planner) planTable(columns []*column) *change.Problem {
	l := p.lane
	key, problem := p.key()
	switch {
	case problem != nil:
		return problem
	case p.Sink == nil && !p.Config.Schema.Allows(config.CreateTable):
		return change.Problemf("%s does not exist, and the file excludes create.table", l.Name).Fixf("create it, or allow create.table")
	case p.Sink == nil:
		if problem := p.displaces(); problem != nil {
			return problem
		}
		p.create(cmp.Or(l.Target, &change.SinkTable{Name: l.Name}).Name, key, columns, "the sink table was dropped")
		return nil
	case p.Sink.Model != change.PrimaryKeyModel:
		return change.Problemf("%s exists and is not a primary-key table, so it would take deletes as inserts", l.Name).
			Fixf("drop it or route to another name, and walrock creates the table")
	}
	p.noticeDrift()
	misfit := p.alterColumns(key, columns)
	switch {
	case misfit == "":
		return nil
	case p.first && !l.Forced:
		return change.Problemf("%s exists, and %s", l.Name, misfit).Fixf("drop it or route to another name; or run walrock resync for this table, which builds a new one and swaps it in")
	case !l.Forced && (!Created(p.Sink) || !p.allows(config.AlterColumnType) || !p.sourcesChanged(columns)):
		return change.Problemf("%s needs a new table, since %s", l.Name, misfit).
			Fixf("run walrock resync for this table. It builds one and swaps it in, which loses grants made on this table alone and can deactivate its materialized views")
	}
	if l.Building() {
		l.History.Tables = append(l.History.Tables, p.Sink.Name.Name)
	}
	p.create(change.TableName{Schema: l.Name.Schema, Name: fmt.Sprint("_walrock_swap_", p.Sink.ID)}, key, columns, misfit)
	return nil
}

// displaces finds a sink table of a single partition, which a table for its root would leave to go stale.
func (p *planner) displaces() *change.Problem {
	if p.lane.Target != nil || p.Config.Source.Partitions != "" || p.Exists == nil {
		return nil
	}
	for _, f := range p.flows {
		own, _ := p.Config.Targets(f.Table.Name) // none, if it fails
		for _, name := range own {
			if len(f.Table.Ancestors) > 0 && name != p.lane.Name && p.Exists(name) {
				return change.Problemf("%s holds partition %s alone, as Flink CDC loads it, and would go stale", name, f.Table.Name).
					Fixf("set source.walrock.partitions to separate to keep a table for each partition, or to merged to fill %s instead", p.lane.Name)
			}
		}
	}
	return nil
}

// sourcesChanged reports whether the sources call for another table than at the last plan.
// If they do not, a new table would be no better than the last, and walrock cannot drop either.
func (p *planner) sourcesChanged(columns []*column) bool {
	return slices.ContainsFunc(columns, func(c *column) bool {
		return slices.ContainsFunc(c.feeds, func(f *feed) bool {
			return f.was == nil || !f.was.Type.Equal(f.want) || !sameNames(f.flow.Key, f.flow.mapping.Key)
		})
	})
}

// create plans a new, empty table for the lane.
func (p *planner) create(name change.TableName, key []string, columns []*column, reason string) {
	l := p.lane
	p.sink = &change.SinkTable{Name: name, Model: change.PrimaryKeyModel, Columns: make([]change.SinkColumn, len(key))}
	l.Flink = false
	for _, c := range columns {
		at := slices.IndexFunc(key, func(k string) bool { return fold(k) == fold(c.name) })
		made := change.SinkColumn{Name: c.name, Type: p.newType(c, at >= 0), NotNull: at >= 0}
		if at >= 0 {
			p.sink.Columns[at] = made
		} else {
			p.sink.Columns = append(p.sink.Columns, made)
		}
	}
	for _, c := range p.sink.Columns[:len(key)] {
		p.sink.Key = append(p.sink.Key, c.Name)
	}
	p.sink.Columns[0].Comment = ownMark
	if l.Target != nil {
		RecopyAll(l, reason)
	}
	if name == l.Name {
		l.History = state.History{Tables: l.History.Tables}
	}
	if l.Prune {
		l.History.ForgetRows()
	}
	l.Target, l.Partitions, l.Check, l.Prune, l.Collisions = p.sink, nil, state.CheckNothing, false, 0
	l.Steps = []state.Step{{Kind: state.Create}}
}

// planOpening spares the copies of a new pipeline that is not to make them.
func (p *planner) planOpening([]*column) *change.Problem {
	l := p.lane
	collide := sync.OnceValue(func() bool { return len(Colliding(p.Sources, p.sink)) > 0 })
	for _, f := range p.flows {
		switch {
		case f.before != nil || f.Table.Partitioned:
		case l.Opening != "" && l.History.Found:
			// A table that is taken over needs the slot's backlog, whatever the start-up mode.
			f.Copy, f.Uncopied, l.Check, l.From = state.Copy{}, l.Opening == state.StreamOnly, state.CheckValues, 0
		case l.Opening == state.StreamOnly:
			f.Copy, f.Uncopied = state.Copy{}, true
		case collide():
			l.Check = max(l.Check, state.CheckKeys) // to learn whether they do
		}
	}
	l.Opening = ""
	return nil
}

// record saves each flow's fingerprint, and copies again a flow whose stored values would now differ.
func (p *planner) record(columns []*column) *change.Problem {
	outputs := map[*flow][]state.Output{}
	var dropped []string
	for _, c := range columns {
		have := p.sink.Column(c.name)
		for _, feed := range c.feeds {
			o := state.Output{Name: feed.Name, Origin: feed.Origin, Formula: feed.Formula, Type: feed.want, NotNull: feed.notNull()}
			if have != nil && !have.Generated {
				o.Encoding = convert.Signature(feed.Type, have.Type, hasName(p.sink.Key, c.name), p.options(have))
			}
			if p.lane.Flink && !p.Config.Pipeline.ZoneStated && (feed.Zoned || feed.Type.Kind == change.Instant) {
				return change.Problemf("%s was filled by another tool, and the time zone of its column %s is not known", p.lane.Name, c.name).
					Fixf("set pipeline.local-time-zone to the zone that its values are in")
			}
			if was := feed.was; was != nil && o.Encoding != "" && (was.Formula != o.Formula || was.Encoding != o.Encoding) {
				p.refill(feed.flow, fmt.Sprintf("the values of column %s changed", c.name))
			}
			outputs[feed.flow] = append(outputs[feed.flow], o)
		}
	}
	binder := mapping.NewBinder(p.sink, p.lane.Flink)
	for _, f := range p.flows {
		if err := binder.Check(f.mapping); err != nil {
			return AsProblem(err)
		}
		for _, o := range f.Outputs {
			dropped = append(dropped, o.Name)
		}
		if len(p.lane.Unfit) > 0 && f.before != nil && !f.Copy.Due() && !reflect.DeepEqual(f.Outputs, outputs[f]) {
			p.lane.Check = state.CheckValues // the rows that are set aside may fit now
		}
		f.Outputs, f.Key, f.Rows = outputs[f], f.mapping.Key, f.mapping.Rows
	}
	slices.Sort(dropped)
	for _, name := range slices.Compact(dropped) {
		if have := p.sink.Column(name); have != nil {
			keepColumn(p.lane, have.Name)
		}
	}
	return p.checkUnfed(columns)
}

// refill copies a flow again for the sake of a column, unless its copy has yet to begin.
func (p *planner) refill(f *flow, reason string) {
	if !f.Copy.Due() || f.Copy.Measured {
		Recopy(p.lane, f.Flow, reason)
	}
}

func (p *planner) options(c *change.SinkColumn) convert.Options {
	return mapping.Options(p.Config, p.lane.Flink, c.NotNull)
}
