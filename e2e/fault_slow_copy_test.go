package e2e

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
)

// slowCopy prepares a copy of t in eight loads by one worker.
func slowCopy(t *testing.T, compression string) *testbed.Bed {
	bed := testbed.New(t, testbed.Options{Simulator: &starsim.Options{}})
	bed.Configure("pipeline: {parallelism: 1, walrock.memory: 32MiB}\nsink: {walrock.compression: " + compression + "}")
	bed.Exec(`CREATE TABLE t (id int PRIMARY KEY, body text);
		INSERT INTO t SELECT g, repeat(md5(g::text), 6000) FROM generate_series(1, 340) g;`)
	return bed
}

func TestFaultCopyReadsOnWhileTheSinkTakesItsTime(t *testing.T) {
	t.Parallel()
	bed := slowCopy(t, "lz4_frame")
	var begun atomic.Int32
	held := bed.HoldLoads(6, starsim.BeforeCommit, func(load starsim.Load) bool { return load.Table == "t" && begun.Add(1) > 0 })
	bed.Start()
	held.Await()
	time.Sleep(chanceToErr)
	if n := begun.Load(); n != 6 {
		t.Errorf("%d loads have begun, want two for the turn and four beside them", n)
	}
	held.Release()
	bed.Equal()
}

// Each body fails at its first try in a wave, which costs a wave whenever the body has been freed.
func TestFaultCopyKeepsItsBodiesOnceOneWasMissed(t *testing.T) {
	t.Parallel()
	bed := slowCopy(t, "none")
	var tried sync.Map
	var loads atomic.Int32
	overtaken := make(chan struct{})
	bed.Sink.Simulator.OnLoad(testbed.AtStage(starsim.BeforeCommit, func(load starsim.Load) (fault starsim.LoadFault) {
		if load.Table != "t" {
			return fault
		}
		switch loads.Add(1) {
		case 1:
			select {
			case <-overtaken:
			case <-load.ClientGone:
			}
		case 2:
			close(overtaken)
		}
		fault.Delay = 300 * time.Millisecond // so that the loads overlap
		head := string(load.Body[:20])
		if _, again := tried.LoadAndDelete(head); !again {
			if strings.HasPrefix(head, `[{"id":1,`) { // a new wave
				tried.Clear()
			}
			tried.Store(head, true)
			fault.Fail = starsim.TooManyVersions
		}
		return fault
	}))
	walrock := bed.Start()
	bed.Equal()
	if output := walrock.Output(); strings.Count(output, "will retry") != 1 || strings.Contains(output, "msg=stopped") {
		t.Errorf("want one wave lost, and the table never stopped:\n%s", output)
	}
}
