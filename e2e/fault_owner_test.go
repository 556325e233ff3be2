package e2e

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
)

func holdOldValue(bed *testbed.Bed, stage starsim.Stage) *testbed.HeldLoad {
	old := bed.HoldLoad(stage, loadOfTable("t"))
	bed.Exec("UPDATE t SET n = 1;")
	old.Await()
	return old
}

func TestFaultLoadOfDeadProcessLandsLate(t *testing.T) {
	t.Parallel()
	for name, stage := range map[string]starsim.Stage{"in StarRocks": starsim.BeforeCommit, "in a proxy": starsim.Buffered} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bed := startOneRow(t, testbed.Options{})
			old := holdOldValue(bed, stage)
			bed.Kill()
			bed.Exec("UPDATE t SET n = 2;")
			bed.Start()
			bed.Equal()
			bed.Sink.Simulator.ForgetLabels()
			old.Release()
			time.Sleep(chanceToErr)
			bed.Equal()
		})
	}
}

// A cancel does not bar a label, so a head that arrives late could still open its load.
func TestFaultNextLabelOfDeadProcessIsUsedUp(t *testing.T) {
	t.Parallel()
	bed := startOneRow(t, testbed.Options{})
	var label atomic.Pointer[string]
	head := bed.HoldLoad(starsim.Arrived, func(load starsim.Load) bool {
		return load.Table == "t" && label.CompareAndSwap(nil, &load.Label)
	})
	bed.Exec("UPDATE t SET n = 1;")
	head.Await()
	bed.Kill()
	bed.Start()
	bed.Equal()
	if !slices.ContainsFunc(bed.Sink.Simulator.Commits(), func(c starsim.Commit) bool { return c.Label == *label.Load() }) {
		t.Errorf("the label %s is still free", *label.Load())
	}
}

// The proxy keeps the first try of a load, and delivers it when StarRocks has forgotten the label.
func TestFaultProxyDeliversAfterLabelIsForgotten(t *testing.T) {
	t.Parallel()
	bed := startOneRow(t, testbed.Options{Proxies: true})
	old := holdOldValue(bed, starsim.Buffered)
	bed.Links.BackEnd.Cut()
	bed.Equal()
	bed.Exec("UPDATE t SET n = 2;")
	bed.Equal()
	bed.Sink.Simulator.ForgetLabels()
	old.Release()
	time.Sleep(chanceToErr)
	bed.Equal()
}

func TestFaultFrozenProcessWakesAndLoads(t *testing.T) {
	t.Parallel()
	bed := startOneRow(t, testbed.Options{Proxies: true})
	old, sleeper := holdOldValue(bed, starsim.Buffered), bed.Process
	bed.Freeze()
	bed.Links.Source.Stall() // So that on waking it is not told that its walsender has gone.
	bed.Depose()
	bed.SourceAddr = bed.Postgres.Addr()
	bed.Configure("")
	bed.Exec("UPDATE t SET n = 2;")
	bed.Start()
	bed.Equal()

	old.Release()
	bed.Must(sleeper.Thaw())
	time.Sleep(chanceToErr)
	bed.Equal()
	bed.Links.Source.Heal()
	bed.Until("the old process stands by", func() bool { return strings.Contains(sleeper.Output(), "standing by") })
	bed.Equal()
}

// A process that is deposed as it starts must not take its successor for a predecessor. If it used up the label
// of a load in doubt, the successor would think that its own rows had been committed under it.
func TestFaultDeposedStarterDoesNotFenceItsSuccessor(t *testing.T) {
	t.Parallel()
	bed := startOneRow(t, testbed.Options{Proxies: true})
	bed.Stop()
	announcement := bed.HoldLoad(starsim.AfterCommit, loadOfTable("_walrock_state"))
	sleeper := bed.Start()
	announcement.Await()
	bed.Links.Source.Stall() // So that it is not told that its walsender has gone.
	bed.Depose()
	bed.SourceAddr = bed.Postgres.Addr()
	bed.Configure("")

	released := make(chan struct{})
	release := sync.OnceFunc(func() { close(released) })
	t.Cleanup(release)
	var struck atomic.Bool
	bed.Sink.Simulator.OnLoad(testbed.AtStage(starsim.BeforeCommit, func(load starsim.Load) (fault starsim.LoadFault) {
		if fault.HangUp = load.Table == "t" && !struck.Swap(true); fault.HangUp {
			<-released
		}
		return fault
	}))
	bed.Exec("INSERT INTO t VALUES (2, 2);")
	bed.Start()
	bed.Until("the successor loads", struck.Load)
	announcement.Release()
	time.Sleep(chanceToErr)
	release()
	bed.Equal()
	bed.Links.Source.Heal()
	bed.Until("the old process stands by", func() bool { return strings.Contains(sleeper.Output(), "standing by") })
}

func TestFaultSecondInstanceWaitsAndTakesOver(t *testing.T) {
	t.Parallel()
	bed := startOneRow(t, testbed.Options{})
	first := bed.Process
	bed.Configure("sink: {sink.label-prefix: second}")
	var loads atomic.Int64
	bed.Sink.Simulator.OnLoad(testbed.AtStage(starsim.Arrived, func(load starsim.Load) starsim.LoadFault {
		if strings.HasPrefix(load.Label, "second") {
			loads.Add(1)
		}
		return starsim.LoadFault{}
	}))
	bed.Start()
	bed.Logs("standing by")
	bed.Exec("UPDATE t SET n = 1;")
	bed.Acknowledged()
	bed.Equal()
	if loads.Load() > 0 {
		t.Fatalf("the second instance sent %d loads while the first held the slot", loads.Load())
	}
	first.Kill()
	killed := time.Now()
	bed.Exec("UPDATE t SET n = 2;")
	bed.SinkReturns("SELECT n FROM t", "2")
	t.Logf("the second instance had loaded within %s of kill -9", time.Since(killed).Round(time.Millisecond))
	if loads.Load() == 0 {
		t.Error("the second instance's loads cannot be told by their labels")
	}
}

func TestFaultLoadOpenAcrossTruncateByHand(t *testing.T) {
	t.Parallel()
	bed := startOneRow(t, testbed.Options{})
	open := holdOldValue(bed, starsim.BeforeCommit)
	bed.ExecSink("TRUNCATE TABLE t;")
	open.Release()
	bed.Equal()
}

// The first try of a load is lost on the way, and arrives after walrock has followed a TRUNCATE.
func TestFaultLoadLandsAfterOwnTruncate(t *testing.T) {
	t.Parallel()
	bed := startOneRow(t, testbed.Options{Proxies: true})
	old := holdOldValue(bed, starsim.Buffered)
	bed.Links.BackEnd.Cut()
	bed.Exec("TRUNCATE t; INSERT INTO t VALUES (2, 2);")
	bed.Equal()
	old.Release()
	time.Sleep(chanceToErr)
	bed.Equal()
}
