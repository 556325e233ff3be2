package e2e

import (
	"math"
	"strings"
	"sync/atomic"
	"time"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
	"walrock/internal/testbed/proxy"
)

// tortureFaults each return once their fault has struck. What it has set off goes on under the next.
var tortureFaults = map[string]func(*torture){
	"walrock killed":           func(r *torture) { r.restartWalrock(r.Kill) },
	"walrock killed mid-copy":  func(r *torture) { r.inCopy(func() { r.restartWalrock(r.Kill) }) },
	"walrock killed mid-load":  (*torture).killMidLoad,
	"walrock terminated":       func(r *torture) { r.restartWalrock(r.Stop) },
	"walrock far behind":       (*torture).fallBehind,
	"walrock frozen":           (*torture).freeze,
	"walrock frozen mid-copy":  func(r *torture) { r.inCopy(r.freeze) },
	"walrock frozen, replaced": (*torture).replaceFrozen,

	"PostgreSQL restarted":        func(r *torture) { r.restartPostgres(r.Postgres.Stop) },
	"PostgreSQL crashed":          func(r *torture) { r.restartPostgres(r.Postgres.Crash) },
	"PostgreSQL crashed mid-copy": func(r *torture) { r.inCopy(func() { r.restartPostgres(r.Postgres.Crash) }) },

	"source link cut":     func(r *torture) { r.replaying(func() { r.damage(r.Links.Source, (*proxy.Proxy).Down) }) },
	"source link stalled": func(r *torture) { r.damage(r.Links.Source, (*proxy.Proxy).Stall) },
	"sink link cut":       func(r *torture) { r.damage(r.sinkLink(), (*proxy.Proxy).Down) },
	"sink link stalled":   func(r *torture) { r.damage(r.sinkLink(), (*proxy.Proxy).Stall) },

	"StarRocks down": func(r *torture) {
		r.Sink.Simulator.Down()
		r.pause(time.Second)
		r.Sink.Simulator.Up()
	},
	"labels forgotten": func(r *torture) {
		r.strikeLoad(starsim.AfterCommit, "", func() starsim.LoadFault {
			r.Sink.Simulator.ForgetLabels()
			return starsim.LoadFault{HangUp: true}
		})
	},
	"load hung up": func(r *torture) {
		r.spoilLoad(starsim.LoadFault{HangUp: true}, starsim.Arrived, starsim.BeforeCommit, starsim.AfterCommit)
	},
	"load hung up, lands late": func(r *torture) {
		r.spoilLoad(starsim.LoadFault{HangUp: true, Delay: r.upTo(2 * time.Second)}, starsim.Buffered, starsim.BeforeCommit)
	},
	"load slow": func(r *torture) {
		r.spoilLoad(starsim.LoadFault{Delay: r.upTo(2 * time.Second)}, starsim.Arrived, starsim.BeforeCommit, starsim.AfterCommit)
	},
	"load refused for too many versions": func(r *torture) {
		r.spoilLoad(starsim.LoadFault{Fail: starsim.TooManyVersions}, starsim.BeforeCommit)
	},
	"load of unknown status": func(r *torture) {
		r.spoilLoad(starsim.LoadFault{Fail: starsim.StatusUnknown}, starsim.BeforeCommit, starsim.AfterCommit)
	},
	"load published late": func(r *torture) {
		late := r.upTo(time.Second)
		r.strikeLoad(starsim.BeforeCommit, "", func() starsim.LoadFault { return starsim.PublishTimeout(late) })
	},
	"statement hung up": func(r *torture) { r.spoilStatement(starsim.StatementFault{HangUp: true}) },
	"statement slow":    func(r *torture) { r.spoilStatement(starsim.StatementFault{Delay: r.upTo(time.Second)}) },
}

// replaying runs a fault after which walrock loads again what it had loaded since its last save.
func (r *torture) replaying(fault func()) {
	before := r.ledger.excusedUntil.Swap(math.MaxInt64)
	fault()
	r.ledger.excusedUntil.Store(max(before, r.ledger.stamps.Add(1)))
}

func (r *torture) restartWalrock(end func()) {
	r.replaying(func() {
		if r.Process.Exited() {
			r.t.Fatalf("walrock has exited by itself, with %d", r.Process.ExitCode())
		}
		end()
		r.pause(300 * time.Millisecond)
		r.Start()
	})
}

// fallBehind leaves a backlog that is read by SQL, in pieces that cut across the writers' transactions and a migration.
func (r *torture) fallBehind() {
	r.restartWalrock(func() {
		anyOf(r.random, r.Kill, r.Stop)()
		r.migrate()
		for range 3 {
			r.pause(300 * time.Millisecond)
			r.Exec("SELECT txid_current();\nSELECT pg_switch_wal();") // An empty segment is not switched.
		}
		r.Exec("CHECKPOINT;")
		shrinkMeanTransaction(r.t, r.Bed)
	})
	if r.Postgres.Major >= shortcutSince {
		r.Logs(shortcutTaken)
	}
}

func (r *torture) freeze() {
	r.Freeze()
	r.pause(time.Second)
	r.Thaw()
}

func (r *torture) replaceFrozen() {
	r.replaying(func() {
		old := r.Process
		r.Freeze()
		r.Depose()
		r.Start()
		r.Logs("streaming")
		r.pause(500 * time.Millisecond)
		r.Must(old.Thaw())
		r.pause(500 * time.Millisecond)
		old.Kill()
	})
}

// killMidLoad leaves a load of the dead process to land while the next one runs.
func (r *torture) killMidLoad() {
	r.spoilLoad(starsim.LoadFault{Delay: time.Second + r.upTo(time.Second)}, starsim.Buffered, starsim.BeforeCommit)
	r.restartWalrock(r.Kill)
}

func (r *torture) restartPostgres(end func() error) {
	r.replaying(func() {
		r.Must(end())
		r.Must(r.Postgres.Start())
	})
}

func (r *torture) sinkLink() *proxy.Proxy {
	return anyOf(r.random, r.Links.Query, r.Links.FrontEnd, r.Links.BackEnd)
}

func (r *torture) damage(link *proxy.Proxy, how func(*proxy.Proxy)) {
	how(link)
	r.pause(700 * time.Millisecond)
	link.Heal()
}

// inCopy asks for a table to be copied again, and runs a fault while a load of that copy is open.
func (r *torture) inCopy(fault func()) {
	table := anyOf(r.random, "items", "docs", "events", "shapes")
	r.note("resync " + table)
	open := r.HoldLoad(anyOf(r.random, starsim.Buffered, starsim.BeforeCommit, starsim.AfterCommit), func(load starsim.Load) bool {
		return (load.Table == table || strings.HasPrefix(load.Table, "_walrock_swap")) && strings.Contains(string(load.Body), untouched)
	})
	r.Resync(table)
	open.Await()
	time.AfterFunc(r.upTo(time.Second), open.Release)
	fault()
}

func (r *torture) spoilLoad(fault starsim.LoadFault, stages ...starsim.Stage) {
	table := anyOf(r.random, "", "", "accounts", "_walrock_state")
	r.strikeLoad(anyOf(r.random, stages...), table, func() starsim.LoadFault { return fault })
}

// strikeLoad gives a fault to the next few loads of a table, or of any, and waits for the first.
func (r *torture) strikeLoad(stage starsim.Stage, table string, fault func() starsim.LoadFault) {
	var struck atomic.Int64
	most := anyOf[int64](r.random, 1, 2, 6) // Six outlast the tries that one body is given.
	r.Sink.Simulator.OnLoad(testbed.AtStage(stage, func(load starsim.Load) starsim.LoadFault {
		if table != "" && load.Table != table || struck.Add(1) > most {
			return starsim.LoadFault{}
		}
		return fault()
	}))
	r.Until("a load has been struck", func() bool { return struck.Load() > 0 })
}

func (r *torture) spoilStatement(fault starsim.StatementFault) {
	var struck atomic.Int64
	most, executed := anyOf[int64](r.random, 1, 2, 6), anyOf(r.random, false, true)
	r.Sink.Simulator.OnStatement(func(s starsim.Statement) starsim.StatementFault {
		if s.User != r.SinkUser || s.Executed != executed || struck.Add(1) > most {
			return starsim.StatementFault{}
		}
		return fault
	})
	r.migrate() // So that there are statements worth spoiling.
	r.Until("a statement has been struck", func() bool { return struck.Load() > 0 })
}
