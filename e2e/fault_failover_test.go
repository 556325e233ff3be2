package e2e

import (
	"context"
	"testing"

	"walrock/internal/testbed"
	"walrock/internal/testbed/pgtest"
)

// moveToServer crashes the bed's PostgreSQL, and starts walrock again on another.
func moveToServer(bed *testbed.Bed, server *pgtest.Server) {
	bed.Must(bed.Postgres.Crash())
	bed.Kill()
	bed.Postgres, bed.SourceAddr = server, server.Addr()
	bed.Configure("")
	bed.Start()
}

func TestFaultFailoverWithSyncedSlot(t *testing.T) {
	t.Parallel()
	if leftOut(t, t.Name(), 17) {
		return
	}
	bed := startOneRow(t, testbed.Options{Server: &pgtest.Options{}})
	standby, err := bed.Postgres.Standby(t.Context(), map[string]string{"primary_slot_name": "standby", "hot_standby_feedback": "on"})
	pgtest.Keep(t, standby, err)
	bed.Exec("ALTER SYSTEM SET synchronized_standby_slots = 'standby';\nSELECT pg_reload_conf();\nINSERT INTO t SELECT generate_series(2, 1000);")
	bed.Equal()
	bed.Stop()
	bed.Start()
	bed.Await(func(ctx context.Context) error {
		bed.Exec("SELECT pg_log_standby_snapshot();")
		return standby.Exec(ctx, bed.Database, `SELECT pg_sync_replication_slots();
			SELECT 1 / count(*) FROM pg_replication_slots WHERE synced AND NOT temporary`)
	})
	bed.Acknowledged()
	before := bed.Loaded("t")

	bed.Freeze()
	bed.Exec("UPDATE t SET n = 1 WHERE id = 1;")
	bed.Await(func(ctx context.Context) error {
		return standby.Exec(ctx, bed.Database, "SELECT 1 / count(*) FROM t WHERE n = 1")
	})
	bed.Must(standby.Promote())
	moveToServer(bed, standby)
	bed.Exec("DELETE FROM t WHERE id = 2;")
	bed.Acknowledged()
	bed.Equal()
	if rows := bed.Loaded("t") - before; rows > 2 {
		t.Errorf("%d rows were loaded for two changes", rows)
	}
}

func TestFaultLostHistoryHaltsUntilResync(t *testing.T) {
	t.Parallel()
	for name, branch := range map[string]func(*testing.T, *pgtest.Server) *pgtest.Server{
		"restored clone": func(t *testing.T, primary *pgtest.Server) *pgtest.Server {
			clone, err := primary.Clone(t.Context())
			return pgtest.Keep(t, clone, err)
		},
		"lossy failover": func(t *testing.T, primary *pgtest.Server) *pgtest.Server {
			standby, err := primary.Standby(t.Context(), map[string]string{"primary_slot_name": "standby"})
			if err := pgtest.Keep(t, standby, err).Promote(); err != nil {
				t.Fatal(err)
			}
			// Its position passes the saved one, so only the timeline tells.
			for range 4 {
				if err := standby.Exec(t.Context(), "postgres", "SELECT pg_logical_emit_message(true, '', ''), pg_switch_wal()"); err != nil {
					t.Fatal(err)
				}
			}
			return standby
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bed := startOneRow(t, testbed.Options{Server: &pgtest.Options{}})
			other := branch(t, bed.Postgres)
			bed.Exec("INSERT INTO t VALUES (2, 0);\nSELECT pg_switch_wal();\nUPDATE t SET n = 1;")
			bed.Acknowledged()
			moveToServer(bed, other)
			bed.Exec("INSERT INTO t VALUES (3, 0);")
			bed.Logs("resync --all")
			bed.State("public.t", testbed.Stopped, "resync --all")
			if result := bed.Command("resync", "t", "--no-wait"); result.Code == 0 {
				t.Error("a resync of one table was taken")
			}
			bed.SinkReturns("SELECT id, n FROM t ORDER BY id", "1 | 1", "2 | 1")
			bed.SourceReturns("SELECT count(*) FROM pg_replication_slots", "0")
			bed.Resync("--all")
			bed.State("public.t", testbed.Live)
			bed.Equal()
		})
	}
}
