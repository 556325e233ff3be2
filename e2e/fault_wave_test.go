package e2e

import (
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
	"walrock/internal/testbed/pgtest"
)

// waveLength is a little more than the time after which a wave begins no new range.
const waveLength = 3200 * time.Millisecond

// stopBetweenWaves starts a copy of t that takes two waves, and holds a load of changes that comes between them.
// Rows up to 1000 are in the first wave, and those from 2200 to 2400 in the second.
func stopBetweenWaves(t *testing.T, server *pgtest.Options) (*testbed.Bed, *testbed.HeldLoad) {
	bed := testbed.New(t, testbed.Options{Server: server, Simulator: &starsim.Options{}})
	bed.Configure("pipeline: {parallelism: 1, walrock.memory: 32MiB}\nsink: {sink.io.thread-count: 1}") // so a copy has only two loads
	// With a row to a page, few rows make two ranges. The large ones fill two loads, so that
	// the first range cannot end while they are held.
	bed.Exec(`CREATE TABLE t (id int PRIMARY KEY, n int, pad text, body text) WITH (fillfactor = 10, autovacuum_enabled = off);
		ALTER TABLE t ALTER pad SET STORAGE PLAIN;
		INSERT INTO t SELECT g, 0, repeat('p', 500), CASE WHEN g <= 22 OR g = 2300 THEN repeat('x', 900000) END FROM generate_series(1, 2400) g;
		ALTER TABLE t SET (fillfactor = 100);`)
	wave := bed.HoldLoads(2, starsim.BeforeCommit, loadOfTable("t"))
	page := startWithPage(bed)
	wave.Await()
	bed.Exec("UPDATE t SET pad = 'between' WHERE id = 100;")
	awaitQueuedCommit(bed, page)
	time.Sleep(waveLength)
	between := bed.HoldLoad(starsim.BeforeCommit, func(load starsim.Load) bool { return strings.Contains(string(load.Body), `"between"`) })
	wave.Release()
	between.Await()
	bed.SinkReturns("SELECT count(*) FROM t WHERE id IN (1000, 2200)", "1")
	return bed, between
}

// streamFirstChange gets a table's first change out of the way. That one waits for
// a look at the catalog, which would hide the want of other safeguards.
func streamFirstChange(bed *testbed.Bed, sql string) {
	bed.Exec(sql)
	bed.Equal()
}

func TestFaultChangeDuringSlowWave(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{Simulator: &starsim.Options{}})
	bed.Exec("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 0), (2, 0);")
	bed.Start()
	bed.Equal()
	streamFirstChange(bed, "INSERT INTO t VALUES (3, 0);")
	wave := bed.HoldLoad(starsim.BeforeCommit, loadOfTable("t"))
	bed.Resync("t")
	wave.Await()
	bed.Exec("UPDATE t SET n = 1 WHERE id = 1; DELETE FROM t WHERE id = 2;")
	bed.Sent()
	time.Sleep(chanceToErr)
	wave.Release()
	bed.Logs("compared with the source")
	bed.Equal()
}

func TestFaultVacuumFullBetweenWaves(t *testing.T) {
	t.Parallel()
	bed, between := stopBetweenWaves(t, nil)
	bed.Exec("VACUUM FULL t;") // It packs the rows that are still to copy into pages that are done.
	between.Release()
	bed.Equal()
}

func TestFaultLargeValueMovesToCopiedPage(t *testing.T) {
	t.Parallel()
	bed, between := stopBetweenWaves(t, nil)
	bed.Exec("VACUUM t;")
	// Its versions fill its page, and the next goes to the first page with room.
	bed.ExecIn("mover", "DO $$ BEGIN FOR i IN 1..20 LOOP UPDATE t SET n = i WHERE id = 2300; END LOOP; END $$;")
	bed.SourceReturns("SELECT ctid < '(1000,0)' FROM t WHERE id = 2300", "t")
	between.Release()
	bed.Equal()
}

func TestFaultKilledCopyGoesOnFromItsLastWave(t *testing.T) {
	t.Parallel()
	bed, _ := stopBetweenWaves(t, nil)
	someRows := regexp.MustCompile(`"rows": *[1-9]`)
	bed.Until("the first wave is saved", func() bool { return someRows.MatchString(bed.Command("status", "--json").Stdout) })
	bed.Kill()
	killed, before := time.Now(), bed.Loaded("t")
	bed.Start()
	bed.Until("loading resumes", func() bool { return bed.Loaded("t") > before })
	t.Logf("the next load came within %s of kill -9", time.Since(killed).Round(time.Millisecond))
	bed.Equal()
	if again := bed.Loaded("t") - before; again > 1000 {
		t.Errorf("%d rows were loaded after the kill, so the first wave was copied again", again)
	}
}

func TestFaultWaveReadsCommitThatPostgresLoses(t *testing.T) {
	t.Parallel()
	bed, between := stopBetweenWaves(t, &pgtest.Options{Settings: map[string]string{"autovacuum": "off", "bgwriter_lru_maxpages": "0"}})
	signalWALWriter := bed.Suspend("walwriter")
	bed.Exec("SET synchronous_commit = off;\nUPDATE t SET n = 1 WHERE id = 2200;")
	between.Release()
	time.Sleep(3 * chanceToErr)
	signalWALWriter(syscall.SIGKILL)
	bed.Must(bed.Postgres.Crash())
	bed.Must(bed.Postgres.Start())
	bed.SourceReturns("SELECT n FROM t WHERE id = 2200", "0")
	bed.Equal()
}

func TestFaultSmallTablesAreReadWhileTheSinkTakesItsTime(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{Simulator: &starsim.Options{}})
	bed.Configure("pipeline: {parallelism: 1}")
	bed.Exec(`DO $$ BEGIN FOR i IN 1..8 LOOP
		EXECUTE format('CREATE TABLE t%s (id int PRIMARY KEY); INSERT INTO t%1$s VALUES (1), (2)', i);
	END LOOP; END $$;`)
	var begun atomic.Int32
	held := bed.HoldLoads(5, starsim.BeforeCommit, func(load starsim.Load) bool { return strings.HasPrefix(load.Table, "t") && begun.Add(1) > 0 })
	bed.Start()
	held.Await()
	bed.Acknowledged()
	if n := begun.Load(); n != 5 {
		t.Errorf("%d loads have begun, want one for the turn and four beside it", n)
	}
	bed.Exec("UPDATE t1 SET id = 3 WHERE id = 1; DELETE FROM t8 WHERE id = 2;")
	bed.Sent()
	held.Release()
	bed.Equal()
}
