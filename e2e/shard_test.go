package e2e

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
	"walrock/internal/testbed/proc"
)

const shardedTables = 6

// shardedBed has tables whose rows from 1000 up are never written again, so a load of one is a copy.
func shardedBed(t *testing.T) *testbed.Bed {
	t.Helper()
	bed := testbed.New(t, testbed.Options{Simulator: &starsim.Options{}})
	for i := range shardedTables {
		bed.Exec(fmt.Sprintf(`CREATE TABLE t%d (id int PRIMARY KEY, n int);
			INSERT INTO t%[1]d SELECT g, 0 FROM generate_series(1000, 5999) g;`, i))
	}
	return bed
}

// writeAround inserts, changes and deletes rows in every table until the returned function is called.
// Most rows are written only once, so a lost change stays lost.
func writeAround(t *testing.T, bed *testbed.Bed) (stop func()) {
	t.Helper()
	conn, done, stopped := bed.Session("writer"), make(chan error, 1), make(chan struct{})
	go func() {
		var err error
		for n := 1; err == nil; n++ {
			select {
			case <-stopped:
				done <- nil
				return
			case <-time.After(10 * time.Millisecond):
			}
			_, err = conn.Exec(context.Background(), fmt.Sprintf("INSERT INTO t%d VALUES (-%d, 1); DELETE FROM t%[1]d WHERE id = -%[3]d AND id %% 5 = 0",
				n%shardedTables, n, max(n-10*shardedTables, 0)))
		}
		done <- err
	}()
	return func() {
		close(stopped)
		if err := <-done; err != nil {
			t.Fatal(err)
		}
	}
}

func startShards(bed *testbed.Bed, count int) (processes []*proc.Process) {
	for i := range count {
		processes = append(processes, bed.Start("--shard", fmt.Sprintf("%d/%d", i, count)))
	}
	return processes
}

func awaitSlots(bed *testbed.Bed, suffixes ...string) {
	rows := make([]string, len(suffixes))
	for i, suffix := range suffixes {
		rows[i] = "${slot}" + suffix + " | t"
	}
	bed.SourceReturns("SELECT slot_name, active FROM pg_replication_slots WHERE database = current_database() ORDER BY 1", rows...)
}

func TestChangingTheNumberOfShardsUnderWrites(t *testing.T) {
	t.Parallel()
	bed := shardedBed(t)
	old := startShards(bed, 1)
	bed.Equal()
	stop := writeAround(t, bed)
	for _, slots := range [][]string{{"_0of3", "_1of3", "_2of3"}, {"_0of2", "_1of2"}, {""}} {
		next := startShards(bed, len(slots))
		bed.Logs("standing by")
		for _, p := range old {
			p.Kill()
		}
		awaitSlots(bed, slots...) // and so none of the old is left
		old = next
		bed.Logs("msg=streaming")
	}
	stop()
	bed.Equal()
	var version int
	if err := bed.Session("main").QueryRow(context.Background(), "SELECT current_setting('server_version_num')::int").Scan(&version); err != nil {
		t.Fatal(err)
	}
	for i := range shardedTables {
		if loaded, copiesSlots := bed.Loaded(fmt.Sprint("t", i)), version >= 120000; (loaded < 2*5000) != copiesSlots {
			t.Errorf("t%d was loaded with %d rows, on PostgreSQL %d", i, loaded, version)
		}
	}
	bed.SinkReturns("SELECT DISTINCT slot FROM _walrock_state", "${slot}")
}

func TestAShardsStandbyTakesOverUnderWrites(t *testing.T) {
	t.Parallel()
	bed := shardedBed(t)
	first := startShards(bed, 2)
	awaitSlots(bed, "_0of2", "_1of2")
	bed.Equal()
	shares := 0
	for _, p := range first {
		shares += strings.Count(p.Output(), "msg=table ")
	}
	if shares != shardedTables {
		t.Errorf("the shards have %d tables between them, want %d", shares, shardedTables)
	}
	stop := writeAround(t, bed)
	bed.Start("--shard", "1/2")
	bed.Logs("standing by")
	first[1].Kill()
	bed.Logs("msg=streaming")
	stop()
	bed.Equal()
}
