// Package check finds all that is wrong with a pipeline at once, and changes nothing.
//
// What would stop the pipeline is found by the functions that the pipeline itself
// calls. Each server is checked as far as it can be without the other.
package check

import (
	"context"
	"sync"

	"walrock/internal/config"
	"walrock/internal/plan"
	"walrock/internal/postgres"
	"walrock/internal/starrocks"
	"walrock/internal/state"
)

// Options say how far to go.
type Options struct {
	// Quick leaves out what costs a query for each table, and the lanes' saved records.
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

// queriesAtOnce is how many tables are asked about at a time, on either side.
const queriesAtOnce = 4
