package e2e

import (
	"fmt"
	"strings"
	"testing"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
	"walrock/internal/testbed/pgtest"
)

const (
	shortcutSince = 15
	shortcutTaken = "reading a backlog by SQL"
	slotCopies    = "SELECT count(*) FROM pg_replication_slots WHERE temporary"
)

// shrinkMeanTransaction commits empty transactions until those of the slot's backlog are small on the whole.
func shrinkMeanTransaction(t *testing.T, bed *testbed.Bed) {
	var count int
	conn := bed.Session("padding")
	bed.Must(conn.QueryRow(t.Context(), "SELECT ((pg_current_wal_lsn() - restart_lsn) / 800)::int FROM pg_replication_slots WHERE slot_name = $1", bed.Slot).Scan(&count))
	bed.Must(conn.PgConn().Exec(t.Context(), strings.Repeat("BEGIN; SELECT txid_current(); COMMIT;", count)).Close())
}

// The backlog has a row for each megabyte, and a WAL segment for each dozen.
const backlogRows = 72

// stopBeforeBacklog returns a bed whose walrock has stopped, before small transactions with far more data than its queues hold.
func stopBeforeBacklog(t *testing.T) *testbed.Bed {
	bed := testbed.New(t, testbed.Options{Server: &pgtest.Options{}, Simulator: &starsim.Options{}})
	bed.Configure("pipeline: {walrock.memory: 32MiB}")
	bed.Exec("CREATE TABLE t (id int PRIMARY KEY, body text);")
	bed.Start()
	bed.Equal()
	bed.Stop()
	for id := 1; id <= backlogRows; id++ {
		bed.Exec(fmt.Sprintf("INSERT INTO t VALUES (%d, repeat(md5('%[1]d'), 31000));", id))
		if id%12 == 6 {
			bed.Exec("SELECT pg_switch_wal();")
		}
	}
	shrinkMeanTransaction(t, bed)
	return bed
}

// holdMidBacklog starts walrock, and keeps it from getting to the end of the backlog.
func holdMidBacklog(bed *testbed.Bed) *testbed.HeldLoad {
	held := bed.HoldLoad(starsim.BeforeCommit, func(load starsim.Load) bool { return load.Table == "t" && bed.Loaded("t") > 0 })
	bed.Start()
	held.Await()
	bed.SourceReturns(slotCopies, "1")
	return held
}

func wantEachRowOnce(t *testing.T, bed *testbed.Bed) {
	t.Helper()
	bed.Exec("INSERT INTO t VALUES (0, 'after the backlog');")
	bed.Equal()
	bed.Acknowledged()
	bed.SourceReturns(slotCopies, "0")
	if rows := bed.Loaded("t"); rows != backlogRows+1 {
		t.Errorf("%d rows were loaded for %d", rows, backlogRows+1)
	}
	if log := bed.Process.Output(); strings.Contains(log, "level=ERROR") || strings.Count(log, shortcutTaken) > 1 {
		t.Errorf("the log has an error, or a second try:\n%s", log)
	}
}

func TestBacklogOfSmallTransactions(t *testing.T) {
	t.Parallel()
	bed := stopBeforeBacklog(t)
	bed.Start()
	wantEachRowOnce(t, bed)
	awaitWALFreed(t, bed)
	log := bed.Process.Output()
	if taken := strings.Contains(log, shortcutTaken); taken != (bed.Postgres.Major >= shortcutSince) || strings.Contains(log, "the rest of the backlog") {
		t.Errorf("on PostgreSQL %d:\n%s", bed.Postgres.Major, log)
	}
}

func TestBacklogOfNarrowRows(t *testing.T) {
	t.Parallel()
	if leftOut(t, t.Name(), shortcutSince) {
		return
	}
	const transactions, rows = 40, 2000
	bed := testbed.New(t, testbed.Options{Server: &pgtest.Options{}, Simulator: &starsim.Options{}})
	bed.Exec("CREATE TABLE t (id serial PRIMARY KEY, n int);")
	bed.Start()
	bed.Equal()
	bed.Stop()
	for i := 1; i <= transactions; i++ {
		bed.Exec(fmt.Sprintf("INSERT INTO t (n) SELECT generate_series(1, %d);", rows))
		if i%12 == 0 {
			bed.Exec("SELECT pg_switch_wal();")
		}
	}
	bed.Start()
	bed.Equal()
	if log := bed.Process.Output(); !strings.Contains(log, shortcutTaken) || strings.Contains(log, "the rest of the backlog") {
		t.Errorf("not all of it was read by SQL:\n%s", log)
	}
	if loaded := bed.Loaded("t"); loaded != transactions*rows {
		t.Errorf("%d rows were loaded for %d", loaded, transactions*rows)
	}
}

func TestBacklogIsStreamedWhereSQLFails(t *testing.T) {
	t.Parallel()
	if leftOut(t, t.Name(), shortcutSince) {
		return
	}
	for reason, start := range map[string]func(*testing.T, *testbed.Bed){
		"permission denied": func(_ *testing.T, bed *testbed.Bed) {
			bed.Exec("REVOKE ALL ON FUNCTION pg_copy_logical_replication_slot(name, name, boolean) FROM PUBLIC;")
			bed.Start()
		},
		"cannot write a temporary file": func(t *testing.T, bed *testbed.Bed) {
			bed.Configure("pipeline: {walrock.temp-dir: '" + t.TempDir() + "/missing'}")
			bed.Start()
		},
		"administrator command": func(_ *testing.T, bed *testbed.Bed) {
			held := holdMidBacklog(bed)
			bed.Exec("SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE temporary;")
			held.Release()
		},
	} {
		t.Run(reason, func(t *testing.T) {
			t.Parallel()
			bed := stopBeforeBacklog(t)
			start(t, bed)
			bed.Logs("streaming the rest of the backlog", reason)
			wantEachRowOnce(t, bed)
		})
	}
}

func TestBacklogIsStreamedOnceASessionHasFailedInIt(t *testing.T) {
	t.Parallel()
	if leftOut(t, t.Name(), shortcutSince) {
		return
	}
	bed := stopBeforeBacklog(t)
	held := holdMidBacklog(bed)
	bed.Exec("SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots;")
	bed.Logs("will retry")
	held.Release()
	bed.Equal()
	if log := bed.Process.Output(); strings.Count(log, shortcutTaken) != 1 {
		t.Errorf("SQL was tried again:\n%s", log)
	}
}

func TestBacklogOutlivesItsReader(t *testing.T) {
	t.Parallel()
	if leftOut(t, t.Name(), shortcutSince) {
		return
	}
	for name, end := range map[string]func(*testbed.Bed){"killed": (*testbed.Bed).Kill, "frozen": (*testbed.Bed).Freeze} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bed := stopBeforeBacklog(t)
			held := holdMidBacklog(bed)
			end(bed)
			held.Release()
			bed.SourceReturns(slotCopies, "0")
			bed.Start()
			bed.Equal()
			if log := bed.Process.Output(); strings.Contains(log, "msg=copying") {
				t.Errorf("the slot had passed rows that were not loaded:\n%s", log)
			}
		})
	}
}
