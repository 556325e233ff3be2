package e2e

import (
	"os"
	"testing"
	"time"

	"walrock/internal/testbed"
	"walrock/internal/testbed/pgtest"
)

func TestInterruptFlushesAndAcknowledges(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{Server: &pgtest.Options{}}) // No other WAL moves the position.
	bed.Configure("sink: {sink.buffer-flush.interval-ms: 300000}")
	bed.Exec("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1);")
	bed.Start()
	bed.Equal()
	// The first change after a quiet spell goes out at once, so the second is the one left waiting.
	for _, id := range []string{"2", "3"} {
		bed.Exec("INSERT INTO t VALUES (" + id + ");")
	}
	var written string
	if err := bed.Session("main").QueryRow(t.Context(), "SELECT pg_current_wal_flush_lsn()::text").Scan(&written); err != nil {
		t.Fatal(err)
	}
	bed.SourceReturns(`SELECT sent_lsn >= '`+written+`' FROM pg_stat_replication
		WHERE pid = (SELECT active_pid FROM pg_replication_slots WHERE slot_name = '${slot}')`, "t")
	time.Sleep(time.Second) // Nothing shows from outside that walrock has read what was sent.
	if err := bed.Process.Stop(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	bed.Process = nil
	bed.SinkReturns("SELECT id FROM t ORDER BY id", "1", "2", "3")
	bed.SourceReturns("SELECT confirmed_flush_lsn >= '"+written+"' FROM pg_replication_slots WHERE slot_name = '${slot}'", "t")
}
