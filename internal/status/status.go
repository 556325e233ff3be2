// Package status looks at a pipeline from outside, through its two databases, and
// needs no running process. It also waits for one, leaves it requests, and tears it down.
//
// Start with OpenShards, which covers every shard of a file. A file that is not sharded has one.
package status

import (
	"context"
	"errors"
	"time"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/connect"
	"walrock/internal/plan"
	"walrock/internal/postgres"
	"walrock/internal/starrocks"
	"walrock/internal/state"
)

// sinkPatience is how long a look waits for StarRocks before it reports without it.
const sinkPatience = 20 * time.Second

// Pipeline is the two databases of one slot.
type Pipeline struct {
	Config *config.Config
	Source *postgres.Source
	Sink   *starrocks.Client
}

// open connects to PostgreSQL. StarRocks may be down.
func open(ctx context.Context, cfg *config.Config) (*Pipeline, error) {
	sink, err := connect.Sink(cfg)
	if err != nil {
		return nil, err
	}
	source, err := connect.Source(ctx, cfg)
	if err != nil {
		return nil, errors.Join(err, sink.Close())
	}
	return &Pipeline{cfg, source, sink}, nil
}

// Close ends the connections.
func (p *Pipeline) Close() {
	p.Source.Close()
	_ = p.Sink.Close() // nothing is in flight
}

// Look is what both databases say at about one time.
type Look struct {
	*Pipeline
	Catalog    *postgres.Catalog
	Assignment *plan.Assignment
	Slot       postgres.Slot
	// Store and Saved are the state. Saved is nil if there is none, or if SinkErr says why it could not be read.
	Store   state.Store
	Saved   *state.Saved
	SinkErr error
	// Halt is why the pipeline may not run.
	Halt *change.Problem
	// Chosen are the sink tables that the operator asks about, in order. Nil means all.
	Chosen []change.TableName

	cluster postgres.Cluster
}

// Look reads both databases. Only PostgreSQL's failure is an error.
func (p *Pipeline) Look(ctx context.Context) (*Look, error) {
	cluster, err := p.Source.Cluster(ctx)
	if err != nil {
		return nil, err
	}
	return (&Look{Pipeline: p, cluster: cluster}).Again(ctx)
}

// Again takes a new look at the same tables.
func (l *Look) Again(ctx context.Context) (*Look, error) {
	next, cfg := &Look{Pipeline: l.Pipeline, Chosen: l.Chosen, cluster: l.cluster}, l.Config
	var err error
	// The slot is read before the state and the position after it, so that a running pipeline cannot seem to have a gap or to be ahead.
	if next.Slot, err = l.Source.Slot(ctx); err != nil {
		return nil, err
	}
	if next.Catalog, err = l.Source.Catalog(ctx, plan.Selector(cfg)); err != nil {
		return nil, err
	}
	next.Assignment = plan.Assign(cfg, next.Catalog)
	sinkCtx, cancel := context.WithTimeout(ctx, sinkPatience)
	defer cancel()
	search := plan.StateSearch(cfg, next.Assignment, l.Sink, l.cluster.SystemID)
	if next.Store, next.Saved, next.SinkErr = search.Whole(sinkCtx, cfg.Source.Slot); next.Saved == nil {
		return next, ctx.Err()
	}
	siblings, err := l.Source.Siblings(ctx)
	if err != nil {
		return nil, err
	}
	witnessed, err := search.Lanes(sinkCtx, plan.Witnesses(cfg, siblings))
	if err != nil {
		return nil, err
	}
	next.Assignment.Guard(cfg, next.Saved.Lanes, witnessed)
	return next, next.judgeHalt(ctx)
}

func (l *Look) judgeHalt(ctx context.Context) (err error) {
	// Identifying the cluster takes a WAL sender, so it is repeated only when it seems to have changed.
	if saved := l.Saved.Pipeline; saved.SystemID != l.cluster.SystemID || saved.Timeline != l.cluster.Timeline {
		if l.cluster, err = l.Source.Cluster(ctx); err != nil {
			return err
		}
	}
	now, err := l.Source.Now(ctx)
	l.cluster.Position = now.Position
	l.Halt = plan.Halt(l.Saved.Pipeline, l.cluster, l.Config.Source.Database)
	return err
}

// Running reports whether a process holds the slot.
func (l *Look) Running() bool { return l.Slot.HolderPID != 0 }

// RequireState says why there is no state to work from. It is nil if there is.
func (l *Look) RequireState() error {
	if l.SinkErr == nil && l.Saved == nil {
		return change.Problemf("the pipeline of slot %s has not run yet", l.Config.Source.Slot).Fixf("walrock run copies every table")
	}
	return l.SinkErr
}
