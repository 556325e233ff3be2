package e2e

import (
	"fmt"
	"regexp"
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

// writeAround inserts and deletes rows in every table until the returned function is called.
// Most rows are written only once, so a lost change stays lost.
func writeAround(t *testing.T, bed *testbed.Bed) (stop func() int) {
	return keepWriting(t, bed, 10*time.Millisecond, func(n int) string {
		return fmt.Sprintf("INSERT INTO t%d VALUES (-%d, 1); DELETE FROM t%[1]d WHERE id = -%[3]d AND id %% 5 = 0", n%shardedTables, n, max(n-10*shardedTables, 0))
	})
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
	for i := range shardedTables {
		if loaded, copiesSlots := bed.Loaded(fmt.Sprint("t", i)), bed.Postgres.Major >= 12; (loaded < 2*5000) != copiesSlots {
			t.Errorf("t%d was loaded with %d rows, on PostgreSQL %d", i, loaded, bed.Postgres.Major)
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
	bed.Prints(0, "wait --shard 0/2")
	bed.Prints(0, "status", "${slot}_1of2: does not exist", "its copy has not begun")
	bed.Start("--shard", "1/2")
	bed.Logs("streaming")
	bed.Prints(0, "wait", "24 tables up to date")
	bed.Prints(0, "status", "${slot}_0of2: running", "${slot}_1of2: running", "24 live")
	for i := range tables {
		bed.ExecSink(fmt.Sprintf("DELETE FROM t%d WHERE id = 1;", i))
	}
	bed.Prints(0, "resync --all", "24 tables copied again")
	bed.Prints(0, "verify", "24 equal")
	bed.Prints(2, "status --shard 2/2", "there is no shard 2/2")

	bed.Stop()
	bed.Prints(1, "teardown --yes", "a process holds slot ${slot}_0of2")
	first.Kill()
	bed.SourceReturns("SELECT active FROM pg_replication_slots WHERE database = current_database()", "f", "f")
	bed.Prints(0, "teardown --yes --shard 1/2", "Dropped slot ${slot}_1of2", "Left: publication own_pub")
	bed.Prints(0, "teardown --yes", "Dropped slot ${slot}_0of2", "Dropped publication own_pub")
	bed.SourceReturns("SELECT count(*) FROM pg_replication_slots WHERE database = current_database()", "0")
}

func TestARenameIntoAnotherShardDoesNotUnhideAColumn(t *testing.T) {
	t.Parallel()
	const tables = 24 // so many that some surely change shards
	bed := testbed.New(t, testbed.Options{})
	bed.Configure(`source: {debezium.column.exclude.list: "public.log_.*.card"}`)
	var renames string
	for i := range tables + 1 {
		bed.Exec(fmt.Sprintf("CREATE TABLE log_%d (id int PRIMARY KEY, card text); INSERT INTO log_%[1]d VALUES (1, '4111');", i))
		if i > 0 { // the rule goes on matching one
			renames += fmt.Sprintf("ALTER TABLE log_%d RENAME TO archive_%[1]d; ", i)
		}
	}
	shards := startShards(bed, 2)
	awaitSlots(bed, "_0of2", "_1of2")
	bed.Prints(0, "wait", "25 tables up to date")
	bed.Exec(renames)
	bed.Until("each new name is stopped or created", func() bool {
		return len(regexp.MustCompile(`(msg=stopped|msg="created \S+) table=\w+\.archive_`).FindAllString(shards[0].Output()+shards[1].Output(), -1)) >= tables
	})
	bed.SinkReturns("SELECT count(*) FROM information_schema.tables WHERE table_schema = '${sink}' AND table_name LIKE 'archive%'", "0")
	bed.Prints(1, "status", "which the rule at")
}
