package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
)

// wantOutput runs a verb, and checks its exit code and some of what it prints.
func wantOutput(t *testing.T, bed *testbed.Bed, code int, command string, fragments ...string) {
	t.Helper()
	words := strings.Fields(command)
	result := bed.Command(words[0], words[1:]...)
	if err := bed.Contains("the output", result.Stdout+result.Stderr, fragments); err != nil || result.Code != code {
		t.Fatalf("walrock %s should exit with %d: %v\n%+v", command, code, err, result)
	}
}

// The sink is read once, the moment that wait returns.
func TestWaitReturnsOnlyWhenVisible(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{Simulator: &starsim.Options{}})
	bed.Exec("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 1);")
	bed.Start()
	bed.Equal()
	bed.Sink.Simulator.OnLoad(func(load starsim.Load) (fault starsim.LoadFault) {
		if load.Stage == starsim.BeforeCommit && load.Table == "t" {
			fault.Delay = 2500 * time.Millisecond // longer than the time between two saves of the state
		}
		return fault
	})
	for i, change := range []string{"SET synchronous_commit = off;\nUPDATE t SET n = 2;", "ALTER TABLE t ALTER n TYPE int USING n + 1;"} {
		bed.Exec(change)
		wantOutput(t, bed, 0, "wait")
		var n int
		if err := bed.SinkDB.QueryRowContext(t.Context(), "SELECT n FROM t").Scan(&n); err != nil || n != i+2 {
			t.Fatalf("after %q and wait, the sink has %d: %v", change, n, err)
		}
	}
}

func TestVerbsCoverAllShards(t *testing.T) {
	t.Parallel()
	const tables = 24 // so many that each shard surely has some, whatever the database is called
	bed := testbed.New(t, testbed.Options{})
	bed.Prepare()
	bed.Configure("source: {debezium.publication.name: own_pub}")
	bed.Exec("GRANT CREATE ON DATABASE ${db} TO ${user};")
	for i := range tables {
		bed.Exec(fmt.Sprintf("CREATE TABLE t%d (id int PRIMARY KEY); INSERT INTO t%[1]d VALUES (1); ALTER TABLE t%[1]d OWNER TO ${user};", i))
	}
	first := bed.Start("--shard", "0/2")
	bed.Logs("streaming")
	wantOutput(t, bed, 0, "wait --shard 0/2")
	wantOutput(t, bed, 0, "status", "${slot}_1of2: does not exist", "its copy has not begun")
	bed.Start("--shard", "1/2")
	bed.Logs("streaming")
	wantOutput(t, bed, 0, "wait", "24 tables up to date")
	wantOutput(t, bed, 0, "status", "${slot}_0of2: running", "${slot}_1of2: running", "24 live")
	for i := range tables {
		bed.ExecSink(fmt.Sprintf("DELETE FROM t%d WHERE id = 1;", i))
	}
	wantOutput(t, bed, 0, "resync --all", "24 tables copied again")
	wantOutput(t, bed, 0, "verify", "24 equal")
	wantOutput(t, bed, 2, "status --shard 2/2", "there is no shard 2/2")

	bed.Stop()
	wantOutput(t, bed, 1, "teardown --yes", "a process holds slot ${slot}_0of2")
	first.Kill()
	bed.SourceReturns("SELECT active FROM pg_replication_slots WHERE database = current_database()", "f", "f")
	wantOutput(t, bed, 0, "teardown --yes --shard 1/2", "Dropped slot ${slot}_1of2", "Left: publication own_pub")
	wantOutput(t, bed, 0, "teardown --yes", "Dropped slot ${slot}_0of2", "Dropped publication own_pub")
	bed.SourceReturns("SELECT count(*) FROM pg_replication_slots WHERE database = current_database()", "0")
}
