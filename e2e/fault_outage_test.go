package e2e

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
	"walrock/internal/testbed/pgtest"
)

// bulkyChanges makes about that many megabytes of changes to row 1 of a table, in small transactions and little WAL.
func bulkyChanges(bed *testbed.Bed, table string, megabytes int) {
	for i := range megabytes {
		bed.Exec(fmt.Sprintf("UPDATE %s SET body = repeat(md5('%d'), 31000) WHERE id = 1;", table, i))
	}
}

func TestFaultSinkDownPastWalSenderTimeout(t *testing.T) {
	t.Parallel()
	const timeout = 6 * time.Second
	bed := testbed.New(t, testbed.Options{Proxies: true, Server: &pgtest.Options{Settings: map[string]string{"wal_sender_timeout": timeout.String()}}})
	bed.Configure("pipeline: {walrock.memory: 32MiB}")
	bed.Exec("CREATE TABLE t (id int PRIMARY KEY, body text); INSERT INTO t VALUES (1);")
	bed.Start()
	bed.Equal()

	bed.Sink.Simulator.Down()
	bed.Exec("INSERT INTO t VALUES (2, 'before the reader stops');")
	bulkyChanges(bed, "t", 120)
	bed.Exec("INSERT INTO t VALUES (3, 'after');")
	time.Sleep(timeout + chanceToErr)
	if strings.Contains(bed.Postgres.Log(), "replication timeout") {
		t.Error("the walsender timed out")
	}
	if peak := bed.PeakRSS() >> 20; peak > 96 {
		t.Errorf("walrock held %d MiB", peak)
	}
	began := time.Now()
	bed.Must(bed.Postgres.Restart())
	t.Logf("peak RSS %d MiB; PostgreSQL restarted in %s", bed.PeakRSS()>>20, time.Since(began).Round(time.Millisecond))
	time.Sleep(2 * chanceToErr)
	bed.Until("walrock holds no connection to PostgreSQL between its tries", func() bool { return bed.Links.Source.Open() == 0 })

	bed.Sink.Simulator.Up()
	bed.Equal()
	bed.SourceReturns("SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'walsender'", "1")
	// Idle connections stay for a while, and taking over opens one for each of the last session's labels.
	bed.Await(func(context.Context) error {
		links := bed.Links
		if source, sink := links.Source.Open(), max(links.Query.Open(), links.FrontEnd.Open(), links.BackEnd.Open()); source > 6 || sink > 12 {
			return fmt.Errorf("%d connections to PostgreSQL are open, and %d to one port of StarRocks", source, sink)
		}
		return nil
	})
	bed.Stop()
}

func TestFaultBlockedLaneSpillsThenLetsGo(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{Server: &pgtest.Options{}, Simulator: &starsim.Options{}}) // Other tests' WAL would count.
	bed.Configure("{pipeline: {walrock.memory: 32MiB, walrock.temp-dir: '" + t.TempDir() + "'}, source: {walrock.max-blocked-wal: 64MiB}}")
	bed.Exec(`CREATE TABLE blocked (id int PRIMARY KEY, body text); INSERT INTO blocked SELECT generate_series(1, 1000);
		CREATE TABLE free (id int PRIMARY KEY);`)
	bed.Start()
	bed.Equal()
	block := testbed.AtStage(starsim.Arrived, func(load starsim.Load) (fault starsim.LoadFault) {
		if load.Table == "blocked" {
			fault.Fail = "tablet 10001 has no usable replica"
		}
		return fault
	})

	bed.Sink.Simulator.OnLoad(block)
	bulkyChanges(bed, "blocked", 24) // Three times what the queues may hold.
	bed.Exec("INSERT INTO free VALUES (1);")
	bed.SinkReturns("SELECT id FROM free", "1")
	bed.Sink.Simulator.OnLoad(nil)
	bed.Equal()
	if rows := bed.Loaded("blocked"); rows >= 2000 {
		t.Fatalf("%d rows were loaded, so the table was copied again though its changes were kept", rows)
	}

	bed.Sink.Simulator.OnLoad(block)
	bed.Exec("DELETE FROM blocked WHERE id = 2; UPDATE blocked SET body = 'let go' WHERE id = 3;")
	for i := range 6 {
		bed.Exec(fmt.Sprintf("SELECT pg_switch_wal();\nINSERT INTO free VALUES (%d);", 2+i))
	}
	bed.Logs("lets go of the slot")
	bed.Acknowledged()
	bed.State("public.blocked", testbed.Stopped, "no usable replica")
	bed.Equal()
	bed.Sink.Simulator.OnLoad(nil)
	bed.State("public.blocked", testbed.Live)
	bed.Equal()
}

func TestFaultIdleDatabaseBesideBusyOne(t *testing.T) {
	t.Parallel()
	bed := startOneRow(t, testbed.Options{Server: &pgtest.Options{}})
	bed.Must(bed.Postgres.Exec(t.Context(), "postgres", "CREATE TABLE busy AS SELECT generate_series(1, 50000)"))
	awaitWALFreed(t, bed)
}
