package e2e

import (
	"testing"
	"time"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
)

// The sink is read once, the moment that wait returns.
func TestWaitReturnsOnlyWhenVisible(t *testing.T) {
	t.Parallel()
	bed := startOneRow(t, testbed.Options{})
	bed.DelayLoads(starsim.BeforeCommit, 2500*time.Millisecond, loadOfTable("t")) // longer than the time between two saves of the state
	for i, change := range []string{"SET synchronous_commit = off;\nUPDATE t SET n = 2;", "ALTER TABLE t ALTER n TYPE int USING n + 1;"} {
		bed.Exec(change)
		bed.Prints(0, "wait")
		var n int
		if err := bed.SinkDB.QueryRowContext(t.Context(), "SELECT n FROM t").Scan(&n); err != nil || n != i+2 {
			t.Fatalf("after %q and wait, the sink has %d: %v", change, n, err)
		}
	}
}
