package e2e

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
	"walrock/internal/testbed/pgtest"
)

func serverWithAbsentStandby() *pgtest.Options {
	return &pgtest.Options{Settings: map[string]string{"synchronous_standby_names": "absent", "synchronous_commit": "local"}}
}

// commitUnseen makes a commit that is streamed, but waits for the absent standby until show is called.
func commitUnseen(t *testing.T, bed *testbed.Bed, sql string) (show func()) {
	done := make(chan error, 1)
	go func() { done <- bed.Postgres.Exec(t.Context(), bed.Database, "SET synchronous_commit = on; "+sql) }()
	bed.SourceReturns("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'", "1")
	bed.Sent()
	return func() {
		bed.Exec("SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep';")
		bed.Must(<-done)
	}
}

// outlastUnseen leaves walrock with a commit that it cannot see, before and after a crash.
func outlastUnseen(bed *testbed.Bed) {
	time.Sleep(3 * chanceToErr) // Long enough for a position to be saved.
	bed.Kill()
	bed.Start()
	bed.Logs("streaming")
	time.Sleep(chanceToErr)
}

func TestFaultUnseenCommitBeforeWave(t *testing.T) {
	t.Parallel()
	bed, between := stopBetweenWaves(t, serverWithAbsentStandby())
	show := commitUnseen(t, bed, "UPDATE t SET n = 1 WHERE id = 2200")
	between.Release()
	outlastUnseen(bed)
	show()
	bed.Equal()
}

func TestFaultUnseenCommitBeforeReadBack(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{Server: serverWithAbsentStandby()})
	bed.Exec("CREATE TABLE t (id int PRIMARY KEY, body text); INSERT INTO t VALUES (1, repeat('x', 900000));")
	bed.Start()
	bed.Equal()
	streamFirstChange(bed, "INSERT INTO t VALUES (3, 'small');")
	show := commitUnseen(t, bed, "UPDATE t SET id = 2 WHERE id = 1")
	outlastUnseen(bed)
	show()
	bed.Equal()
}

func TestFaultWriterOpenWhenTableIsPublished(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{Server: &pgtest.Options{}}) // An open writer holds up every new slot of its server.
	bed.Exec("CREATE TABLE first (id int PRIMARY KEY);")
	bed.Start()
	bed.Equal()
	bed.Exec("CREATE TABLE t (id int PRIMARY KEY); GRANT SELECT ON t TO ${user}; INSERT INTO t VALUES (1);")
	// The lanes of tables that are published together share a look at the locks, and must each wait for their own writers only.
	others := strings.Fields("a b c d e f g h")
	for _, name := range others {
		bed.Exec("CREATE TABLE " + name + " (id int PRIMARY KEY); GRANT SELECT ON " + name + " TO ${user};")
	}
	bed.ExecIn("writer", "BEGIN;\nINSERT INTO t VALUES (2);")
	bed.Exec("ALTER PUBLICATION flink_pub ADD TABLE t, " + strings.Join(others, ", ") + ";")
	bed.Logs("waiting for the open transaction")
	for _, name := range others {
		bed.State("public."+name, testbed.Live)
	}
	bed.ExecIn("writer", "COMMIT;")
	bed.Equal()
}

func TestFaultLaggingStreamOverFreshCopy(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"update": "UPDATE t SET n = 2;\nALTER TABLE t ALTER n TYPE int USING n * 100;",
		"truncate": `TRUNCATE t;
			BEGIN;
			ALTER PUBLICATION flink_pub DROP TABLE t;
			INSERT INTO t VALUES (2, 2);
			ALTER PUBLICATION flink_pub ADD TABLE t;
			COMMIT;`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bed := startOneRow(t, testbed.Options{Server: &pgtest.Options{}})
			signalWalsender := bed.Suspend("walsender")
			bed.Exec(script)
			time.Sleep(5 * chanceToErr) // The catalog is read every three seconds.
			signalWalsender(syscall.SIGCONT)
			bed.Acknowledged()
			bed.Equal()
		})
	}
}

func TestFaultIdleJustPastPageHeader(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{Server: &pgtest.Options{Settings: map[string]string{"autovacuum": "off"}}})
	bed.Exec("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1);")
	bed.Start()
	bed.Equal()
	bed.Suspend("background writer") // It would write a record every 15 seconds.
	copyAgain := func() {
		before := strings.Count(bed.Process.Output(), "caught up")
		bed.Resync("t")
		bed.Until("the copy has ended", func() bool { return strings.Count(bed.Process.Output(), "caught up") > before })
	}
	bed.Exec("SELECT pg_switch_wal();")
	copyAgain()

	const pageSize, pageHeader, payload = 8192, 24, 300
	emit := func(ctx context.Context, size int) (offset int) {
		bed.Exec(fmt.Sprintf("SELECT pg_logical_emit_message(true, 'filler', repeat('x', %d));", size))
		bed.Must(bed.Session("main").QueryRow(ctx, "SELECT ((pg_current_wal_insert_lsn() - '0/0') % $1)::int", pageSize).Scan(&offset))
		return offset
	}
	bed.Await(func(ctx context.Context) error {
		first, second := emit(ctx, payload), emit(ctx, payload)
		if offset := emit(ctx, payload+pageSize-second-(second-first)); offset != pageHeader {
			return fmt.Errorf("the insert position is at byte %d of its page", offset)
		}
		return nil
	})
	copyAgain()
	bed.Equal()
}

// Two columns exchange their names. After the last rename the sink table looks as it did
// before the first, so only the saved state can tell that they have been made.
func TestFaultKilledAfterStepBeforeNextSave(t *testing.T) {
	t.Parallel()
	for _, fatal := range []int64{1, 3} {
		t.Run(fmt.Sprint("rename", fatal), func(t *testing.T) {
			t.Parallel()
			bed := testbed.New(t, testbed.Options{Simulator: &starsim.Options{}})
			bed.Exec("CREATE TABLE t (id int PRIMARY KEY, a int, b int); INSERT INTO t VALUES (1, 10, 20);")
			process := bed.Start()
			bed.Equal()
			// A save that walrock does not wait for is still on its way at the kill.
			bed.DelayLoads(starsim.Arrived, chanceToErr/2, func(starsim.Load) bool { return true })
			var renames atomic.Int64
			bed.Sink.Simulator.OnStatement(func(s starsim.Statement) starsim.StatementFault {
				if s.Executed && s.Err == nil && strings.Contains(s.SQL, "RENAME COLUMN") && renames.Add(1) == fatal {
					process.Kill()
				}
				return starsim.StatementFault{}
			})
			bed.Exec("ALTER TABLE t RENAME a TO c; ALTER TABLE t RENAME b TO a; ALTER TABLE t RENAME c TO b;")
			bed.Exits(-1)
			bed.Sink.Simulator.OnLoad(nil)
			bed.Start()
			bed.Acknowledged()
			bed.Equal()
			if rows := bed.Loaded("t"); rows != 1 {
				t.Errorf("the one row was loaded %d times", rows)
			}
		})
	}
}
