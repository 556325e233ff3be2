package check

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"walrock/internal/change"
	"walrock/internal/convert"
	"walrock/internal/mapping"
	"walrock/internal/plan"
	"walrock/internal/starrocks"
	"walrock/internal/state"
)

// lane is what is found out about one sink table.
type lane struct {
	name    change.TableName
	sources []plan.Source
	record  *state.Lane
	sink    *change.SinkTable // nil if it is absent, or was not asked for
	action  Action
	planned *state.Lane // nil if it could not be planned
	ddl     string
}

// checkLanes plans each sink table as the pipeline would, and samples its sources.
func (c *checker) checkLanes(ctx context.Context, stateKnown bool) {
	var existing map[change.TableName]*change.SinkTable
	if stateKnown && !c.Quick {
		var err error
		existing, err = c.sink.Tables(ctx, c.databases()...)
		if stateKnown = !c.failed(StarRocks, err); stateKnown {
			c.checkGrants(ctx, existing)
		}
	}
	if !stateKnown {
		c.addf(Unchecked, Tables, "the sink's tables and the grants on them, until StarRocks answers; they are taken to be absent")
	}
	sampler := &sampler{checker: c, until: time.Now().Add(samplingTime), rows: max(sampleRows/max(len(c.catalog.Tables), 20), 100)}
	others := &starrocks.Directory{Client: c.sink}
	exists := func(name change.TableName) bool { return stateKnown && others.Has(ctx, name) }
	var lanes []*lane
	var group errgroup.Group
	group.SetLimit(queriesAtOnce)
	for _, name := range c.assignment.Names() {
		l := c.newLane(name, existing)
		lanes = append(lanes, l)
		if c.checkSources(l) && !c.Quick {
			group.Go(func() error { return c.plan(ctx, l, exists, sampler) })
		}
	}
	c.failed(StarRocks, cmp.Or(group.Wait(), others.Err()))
	for _, l := range lanes {
		if l.planned != nil {
			group.Go(func() error { sampler.checkValues(ctx, l); return nil })
		}
		if !stateKnown && l.action != Blocked {
			l.action = Unknown
		}
		c.list(l)
	}
	_ = group.Wait() // the sampler reports its own failures
	sampler.admitGaps()
	if _, set := c.cfg.Sink.TableProperties["replication_num"]; !set && c.saved == nil && c.backends > 0 && c.backends < 3 {
		c.add(Warning, StarRocks, change.Problemf("StarRocks has fewer back ends than the 3 replicas that a new table has by default").
			Fixf("set sink.table.create.properties.replication_num: %d", c.backends))
	}
}

func (c *checker) newLane(name change.TableName, existing map[change.TableName]*change.SinkTable) *lane {
	l := &lane{name: name, sources: c.assignment.Lanes[name], record: &state.Lane{Name: name}, sink: existing[name], action: Blocked}
	if c.saved != nil && c.saved.Lanes[name] != nil {
		l.record = c.saved.Lanes[name].Clone()
		l.record.Steps = nil
	}
	if l.record.Target != nil {
		l.sink = existing[l.record.Target.Name]
	}
	return l
}

// checkSources reports what the rules make of a lane's sources, and whether any can flow.
func (c *checker) checkSources(l *lane) (flows bool) {
	for _, s := range l.sources {
		if s.Problem != nil {
			if !c.blamesRule(s.Problem) {
				c.add(Error, Tables, s.Problem)
			}
			continue
		}
		flows = true
		root := s.Table.RootName()
		if left := s.Mapping.LeftOut; len(left) > 0 {
			c.add(Warning, Tables, change.Problemf("the projection for %s leaves out %s", root, strings.Join(left, ", ")).Fixf(`if that is not meant, list them or start the projection with \*`))
		}
		for _, departure := range s.Mapping.Departures {
			c.addf(Note, Tables, "unlike in Flink CDC, %s", departure)
		}
	}
	if colliding := plan.Colliding(l.sources, cmp.Or(l.sink, l.record.Target)); len(colliding) > 0 {
		c.add(Warning, Tables, plan.CollisionRisk(colliding))
	}
	return flows
}

// blamesRule reports whether a table's problem only repeats one of the file's.
func (c *checker) blamesRule(problem *change.Problem) bool {
	return problem.Fix == "" && len(c.assignment.BadRules) > 0 && strings.HasPrefix(problem.Cause, c.assignment.BadRules[0].File)
}

func (c *checker) plan(ctx context.Context, l *lane, exists func(change.TableName) bool, sampler *sampler) (err error) {
	record := l.record
	in := plan.Input{Config: c.cfg, Sources: l.sources, Now: c.catalog.Position, Sink: l.sink, Partitions: record.Partitions,
		Exists: exists,
		Fits: func(table *change.Table, slot int, to change.SinkType) bool {
			return sampler.fits(ctx, table, slot, to)
		}}
	found := in.Sink != nil && (record.Target == nil || record.Target.ID != in.Sink.ID)
	if found && in.Sink.Model == change.PrimaryKeyModel {
		if in.Empty, err = c.sink.IsEmpty(ctx, in.Sink.Name); err != nil && starrocks.ClassOf(err) != starrocks.Denied { // the grants are reported apart
			return err
		}
	}
	next, problem := plan.Lane(record, in)
	if problem != nil {
		c.add(Error, Tables, problem)
		return nil
	}
	l.planned = next.Lane
	first := l.sources[slices.IndexFunc(l.sources, func(s plan.Source) bool { return s.Mapping != nil })]
	switch steps := l.planned.Steps; {
	case len(steps) > 0 && steps[0].Kind == state.Create:
		if l.ddl, err = starrocks.CreateStatement(*l.planned.Target, first.Mapping.Layout); !c.failed(Tables, err) {
			l.action = Create
		}
	case found:
		l.action = Adopt
	case len(steps) > 0:
		l.action = Alter
	case l.planned.Copying():
		l.action = Copy
	default:
		l.action = Follow
	}
	if record.Problem != nil {
		c.add(Warning, Tables, change.Problemf("%s was stopped when the pipeline last ran: %s", l.name, record.Problem.Cause).Fixf("%s", record.Problem.Fix))
	}
	c.checkKey(l)
	return nil
}

// checkKey finds the key columns that cannot tell all of their source's values apart.
func (c *checker) checkKey(l *lane) {
	target := l.planned.Target
	if target == nil {
		return
	}
	for _, s := range l.sources {
		for _, name := range target.Key {
			if s.Mapping == nil || s.Mapping.Output(name) == nil {
				continue
			}
			if to := target.Column(name).Type; convert.LossyKey(s.Mapping.Output(name).Type, to, mapping.Options(c.cfg, l.planned.Flink, true)) {
				c.add(Warning, Tables, change.Problemf("key column %s of %s is a %s that keeps less than %s has, so different rows can overwrite each other", name, l.name, to, s.Table.RootName()).
					Fixf("drop the table or route to another name, and walrock creates one that keeps it all"))
			}
		}
	}
}

// list adds the lane to the report's tables.
func (c *checker) list(l *lane) {
	places := map[change.TableName]int{}
	for _, s := range l.sources {
		root := s.Table.RootName()
		if _, listed := places[root]; !listed {
			places[root], c.Tables = len(c.Tables), append(c.Tables, Destination{root.String(), l.name.String(), l.action})
		}
		if s.Problem != nil || c.unreadable[s.Table.OID] {
			c.Tables[places[root]].Action = Blocked
		}
	}
	if c.Options.DDL && l.ddl != "" {
		c.Report.DDL = append(c.Report.DDL, l.ddl+";")
	}
}
