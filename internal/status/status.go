// Package status looks at a pipeline from outside, through its two databases. It
// needs no running process, and changes nothing but by Request.
package status

import (
	"context"
	"errors"
	"slices"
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

// Pipeline is the two databases of a pipeline file.
type Pipeline struct {
	Config *config.Config
	Source *postgres.Source
	Sink   *starrocks.Client
}

// Open connects to PostgreSQL. StarRocks may be down.
func Open(ctx context.Context, cfg *config.Config) (*Pipeline, error) {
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
	Catalog    *postgres.Catalog
	Assignment *plan.Assignment
	Slot       postgres.Slot
	// Store and Saved are the state. Saved is nil if there is none, or if SinkErr says why it could not be read.
	Store   state.Store
	Saved   *state.Saved
	SinkErr error
	// Halt is why the pipeline may not run.
	Halt *change.Problem
}

// Look reads both databases. Only PostgreSQL's failure is an error.
func (p *Pipeline) Look(ctx context.Context) (*Look, error) {
	l, cfg := &Look{}, p.Config
	var err error
	// The slot is read before the state and the cluster after it, so that a running pipeline cannot seem to have a gap or to be ahead.
	if l.Slot, err = p.Source.Slot(ctx); err != nil {
		return nil, err
	}
	if l.Catalog, err = p.Source.Catalog(ctx, plan.Selector(cfg)); err != nil {
		return nil, err
	}
	l.Assignment = plan.Assign(cfg, l.Catalog)
	cluster, err := p.Source.Cluster(ctx)
	if err != nil {
		return nil, err
	}
	sinkCtx, cancel := context.WithTimeout(ctx, sinkPatience)
	defer cancel()
	l.Store, l.Saved, l.SinkErr = state.Locate(sinkCtx, p.Sink, cfg.Source.Slot, plan.StateDatabases(cfg, l.Assignment), cluster.SystemID, cfg.Source.Database)
	if l.Saved == nil {
		return l, nil
	}
	now, err := p.Source.Now(ctx)
	cluster.Position = now.Position
	l.Halt = plan.Halt(l.Saved.Pipeline, cluster, cfg.Source.Database)
	return l, err
}

// Report is the answer of walrock status. Its JSON form is a contract.
type Report struct {
	Slot   Slot               `json:"slot"`
	Tables []plan.TableStatus `json:"tables"`
	// Error says why the state could not be read.
	Error string `json:"error,omitempty"`
}

// Slot is the replication slot.
type Slot struct {
	Name   string `json:"name"`
	Exists bool   `json:"exists"`
	// Active means that a process holds it. If none does, the tables are as that process left them.
	Active        bool  `json:"active"`
	RetainedBytes int64 `json:"retained_bytes"`
	// LagBytes is the WAL that is not yet acknowledged.
	LagBytes int64 `json:"lag_bytes"`
	// HeadroomBytes is how much more WAL it may keep before PostgreSQL invalidates it, if there is a limit.
	HeadroomBytes *int64 `json:"headroom_bytes,omitempty"`
	Lost          bool   `json:"lost,omitempty"`
}

// Report says how the slot and each table stand.
func (l *Look) Report(cfg *config.Config) Report {
	r := Report{Slot: Slot{Name: cfg.Source.Slot, Exists: l.Slot.Exists, Active: l.Slot.HolderPID != 0,
		RetainedBytes: l.Slot.Retained, HeadroomBytes: l.Slot.Headroom, Lost: l.Slot.Lost}}
	if l.Slot.Confirmed != 0 {
		r.Slot.LagBytes = max(int64(l.Catalog.Position)-int64(l.Slot.Confirmed), 0)
	}
	var lanes map[change.TableName]*state.Lane
	stop := l.Halt
	switch {
	case l.SinkErr != nil:
		r.Error, stop = l.SinkErr.Error(), plan.AsProblem(l.SinkErr)
	case l.Saved == nil:
	case stop == nil && plan.Gap(l.Saved.Pipeline, l.Slot):
		stop = change.Problemf("the slot was lost, dropped or moved, so changes have been missed").Fixf("walrock run copies the tables again")
		fallthrough
	default:
		lanes = plan.Foresee(cfg, l.Assignment, l.Saved.Lanes, l.Catalog.Position)
	}
	r.Tables = append([]plan.TableStatus{}, plan.Report(cfg, l.Assignment, lanes, stop)...)
	return r
}

// Fine reports whether no table differs or is stopped.
func (r Report) Fine() bool {
	return r.Error == "" && !slices.ContainsFunc(r.Tables, func(t plan.TableStatus) bool {
		return !t.Gone && (t.State == plan.Differs || t.State == plan.Stopped)
	})
}
