// Package check finds all that is wrong with a pipeline at once, and changes nothing.
//
// What would stop the pipeline is found by the functions that the pipeline itself
// calls. Each server is checked as far as it can be without the other.
package check

import (
	"context"
	"errors"
	"sync"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/connect"
	"walrock/internal/plan"
	"walrock/internal/postgres"
	"walrock/internal/starrocks"
	"walrock/internal/state"
)

// Options say how far to go.
type Options struct {
	// Quick leaves out what costs a query for each table.
	Quick bool
	// DDL asks for the CREATE statements. The samples that choose their types are then taken however long that lasts.
	DDL bool
}

type checker struct {
	*Report
	Options
	cfg *config.Config

	// Each of these stays nil if it could not be had.
	source     *postgres.Source
	sink       *starrocks.Client
	catalog    *postgres.Catalog
	assignment *plan.Assignment
	cluster    *postgres.Cluster
	saved      *state.Saved

	slot     postgres.Slot
	siblings []postgres.Sibling
	// unreadable are the source tables that cannot be sampled.
	unreadable map[uint32]bool
	store      state.Store
	backends   int
}

// Run makes every check that it can. The result means nothing if ctx has ended.
func Run(ctx context.Context, cfg *config.Config, options Options) *Report {
	c := &checker{Report: &Report{Findings: []Finding{}, Tables: []Destination{}}, Options: options, cfg: cfg, unreadable: map[uint32]bool{}}
	defer c.close()
	for _, ignored := range cfg.Ignored {
		c.addf(Note, File, "%s", ignored)
	}
	var both sync.WaitGroup
	both.Go(func() { c.checkSource(ctx) })
	both.Go(func() { c.openSink(ctx) })
	both.Wait()
	if c.catalog == nil {
		c.addf(Unchecked, Tables, "the tables and the grants on them, until PostgreSQL answers")
	} else {
		c.assign(ctx)
	}
	stateKnown := c.sink != nil && c.checkState(ctx)
	if c.sink != nil {
		c.checkBackends(ctx)
	}
	if c.catalog != nil {
		c.checkRules(stateKnown)
		c.checkLanes(ctx, stateKnown)
	}
	c.sort()
	return c.Report
}

func (c *checker) close() {
	if c.source != nil {
		c.source.Close()
	}
	if c.sink != nil {
		_ = c.sink.Close() // nothing is in flight
	}
}

// failed reports an error, if there is one.
func (c *checker) failed(area Area, err error) bool {
	if err != nil {
		c.add(Error, area, err)
	}
	return err != nil
}

func (c *checker) openSink(ctx context.Context) {
	sink, err := connect.Sink(c.cfg)
	if c.failed(StarRocks, err) {
		return
	}
	if c.StarRocks, err = sink.Version(ctx); c.failed(StarRocks, err) {
		_ = sink.Close() // it never connected
		return
	}
	c.sink = sink
	if level, problem := sinkRelease(c.StarRocks); problem != nil {
		c.add(level, StarRocks, problem)
	}
}

// checkState reads the state, and reports whether it is known to be there or not.
func (c *checker) checkState(ctx context.Context) (known bool) {
	if c.catalog == nil {
		return false
	}
	var systemID string
	if c.cluster != nil {
		systemID = c.cluster.SystemID
	}
	var err error
	c.store, c.saved, err = state.Locate(ctx, c.sink, c.cfg.Source.Slot, plan.StateDatabases(c.cfg, c.assignment), systemID, c.cfg.Source.Database)
	if c.failed(StarRocks, err) || c.saved == nil || c.cluster == nil {
		return err == nil
	}
	now, err := c.source.Now(ctx)
	if c.failed(Postgres, err) {
		return true
	}
	c.cluster.Position = now.Position
	if halt := plan.Halt(c.saved.Pipeline, *c.cluster, c.cfg.Source.Database); halt != nil {
		c.add(Error, Postgres, halt)
	} else if plan.Gap(c.saved.Pipeline, c.slot) {
		c.add(Warning, Postgres, change.Problemf("slot %s was lost, dropped or moved, so changes have been missed", c.cfg.Source.Slot).Fixf("walrock run copies every table again"))
	}
	return true
}

// checkRules reports the rules that suit no table. One that hides a column is an error until the
// pipeline has run: after that, the column may simply have been dropped.
func (c *checker) checkRules(stateKnown bool) {
	neverRan := c.saved == nil && (stateKnown && len(c.siblings) <= 1 || len(c.siblings) == 0)
	errs := map[config.Problem]bool{}
	for _, rule := range c.assignment.BadRules {
		errs[rule] = true
	}
	for _, rule := range plan.UnmatchedColumns(c.cfg, c.catalog) {
		errs[rule] = neverRan
	}
	nothingSelected := len(c.catalog.Tables) == 0
	for _, rule := range plan.Unmatched(c.cfg, c.catalog) {
		errs[rule] = errs[rule] || nothingSelected && rule.Key == "source.tables"
	}
	if nothingSelected && len(errs) == 0 {
		c.add(Error, File, change.Problemf("tables.exclude leaves no table").Fixf("exclude fewer"))
	}
	for rule, isError := range errs {
		level := Warning
		if isError {
			level = Error
		}
		c.add(level, File, errors.New(rule.String()))
	}
}
