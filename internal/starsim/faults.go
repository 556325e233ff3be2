package starsim

import (
	"time"

	"walrock/internal/starsim/cluster"
	"walrock/internal/starsim/load"
	"walrock/internal/starsim/wire"
)

type (
	// Load is what a hook sees of a Stream Load: Stage, DB, Table, Label, Header and Body.
	Load = load.Load
	// Stage is a point in a load at which the hook is called.
	Stage = load.Stage
	// LoadFault is what a hook does to a load: HangUp, Delay, Fail, Buffer or PublishWhen.
	LoadFault = load.Fault
	// Statement is SQL text, shown to a hook before it runs and again once it is Executed.
	Statement = wire.Statement
	// StatementFault is what a hook does to a statement: Delay, Fail or HangUp.
	StatementFault = wire.Fault
)

// The stages of a load, in order. A load that fails reaches no later stage.
const (
	Arrived      = load.Arrived      // headers only; the label is not taken
	Buffered     = load.Buffered     // only after LoadFault.Buffer: the body is read, the label is not taken
	BeforeCommit = load.BeforeCommit // the label is taken and the body is read
	AfterCommit  = load.AfterCommit  // committed; the reply is not sent
)

// Messages for LoadFault.Fail.
const (
	TooManyVersions = "Failed to load data into tablet 10001, because of too many versions, current/limit: 1001/1000. " +
		"You can reduce the loading job concurrency, or increase loading data batch size."
	// StatusUnknown hides a rollback at BeforeCommit, and a commit at AfterCommit.
	StatusUnknown = "Transaction status unknown, you can retry with same label."
)

// PublishTimeout, at BeforeCommit, commits a load and makes it visible only after d.
func PublishTimeout(d time.Duration) LoadFault {
	elapsed := make(chan struct{})
	time.AfterFunc(d, func() { close(elapsed) })
	return LoadFault{PublishWhen: elapsed}
}

// OnLoad sets the hook for the loads that arrive from now on; nil removes it. The hook runs
// on the load's own goroutine at each stage, and may block to hold the load there.
func (s *Simulator) OnLoad(hook func(Load) LoadFault) { s.loadHook.Store(&hook) }

// OnStatement sets the hook for SQL; nil removes it. It may block too.
func (s *Simulator) OnStatement(hook func(Statement) StatementFault) { s.statementHook.Store(&hook) }

func (s *Simulator) interceptStatement(statement Statement) StatementFault {
	if hook := *s.statementHook.Load(); hook != nil {
		return hook(statement)
	}
	return StatementFault{}
}

// Down resets every connection, present and future, and loses the loads that are open. Data,
// prepared transactions and the labels of finished loads are kept.
func (s *Simulator) Down() { s.setDown(true) }

// Up ends Down.
func (s *Simulator) Up() { s.setDown(false) }

// Restart is Down and then Up.
func (s *Simulator) Restart() {
	s.Down()
	s.Up()
}

func (s *Simulator) setDown(down bool) {
	s.cluster.Do(func() {
		for _, p := range s.ports() {
			p.setDown(down)
		}
		if s.cluster.Down = down; down {
			s.cluster.Forget(cluster.Prepare)
		}
	})
}

// ForgetLabels drops the labels of finished loads, so that a retry is applied again.
func (s *Simulator) ForgetLabels() {
	s.cluster.Do(func() { s.cluster.Forget(cluster.Visible, cluster.Aborted) })
}

// HoldJobs, while held is true, keeps background ALTER jobs PENDING.
func (s *Simulator) HoldJobs(held bool) { s.cluster.Do(func() { s.cluster.HoldJobs(held) }) }
