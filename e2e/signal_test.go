package e2e

import (
	"testing"

	"walrock/internal/testbed"
	"walrock/internal/testbed/pgtest"
)

func TestInterruptFlushesAndAcknowledges(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{Server: &pgtest.Options{}}) // No other WAL moves the position.
	bed.Configure("sink: {sink.buffer-flush.interval-ms: 300000}")
	bed.Exec("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1);")
	page := startWithPage(bed)
	bed.Equal()
	// The first change after a quiet spell goes out at once, so the second is the one left waiting.
	bed.Exec("INSERT INTO t VALUES (2);")
	bed.Equal()
	var beforeCommit string
	bed.Must(bed.Session("main").QueryRow(t.Context(), "INSERT INTO t VALUES (3) RETURNING pg_current_wal_insert_lsn()::text").Scan(&beforeCommit))
	awaitQueuedCommit(bed, page)
	bed.SinkReturns("SELECT id FROM t ORDER BY id", "1", "2")
	bed.Interrupt()
	bed.SinkReturns("SELECT id FROM t ORDER BY id", "1", "2", "3")
	bed.SourceReturns("SELECT confirmed_flush_lsn > '"+beforeCommit+"' FROM pg_replication_slots WHERE slot_name = '${slot}'", "t")
}
