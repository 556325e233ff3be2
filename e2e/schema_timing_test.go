package e2e

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
	"walrock/internal/testbed/compare"
)

const tableToMigrate = `
	CREATE TABLE t (id int PRIMARY KEY, a text, b text, code varchar(5), n int);
	INSERT INTO t SELECT g, 'a' || g, 'b' || g, 'c', g FROM generate_series(1, 100) g;`

// migrationsByStep make walrock take each kind of step in the sink.
var migrationsByStep = map[string]string{
	"add and widen": `ALTER TABLE t ADD c int DEFAULT 5, ALTER code TYPE varchar(50);
		UPDATE t SET code = repeat('x', 50), c = NULL WHERE id = 1;`,
	"trade names": `ALTER TABLE t RENAME a TO spare;
		ALTER TABLE t RENAME b TO a;
		ALTER TABLE t RENAME spare TO b;
		UPDATE t SET a = 'new' WHERE id = 1;`,
	"drop and add": `ALTER TABLE t DROP a, ADD a text, ALTER b TYPE int USING length(b);
		DELETE FROM t WHERE id = 1;`,
	"key": `ALTER TABLE t ALTER id TYPE bigint;
		UPDATE t SET id = 10000000000 WHERE id = 1;`,
}

func eachMigration(t *testing.T, test func(t *testing.T, bed *testbed.Bed, migration string)) {
	t.Parallel()
	for name, migration := range migrationsByStep {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bed := testbed.New(t, testbed.Options{Simulator: &starsim.Options{}})
			bed.Configure("pipeline: {schema.change.behavior: evolve}")
			bed.Exec(tableToMigrate)
			test(t, bed, migration)
			bed.Equal()
			bed.Exec("UPDATE t SET n = 0 WHERE id = 2;")
			bed.Equal()
			bed.Stop()
		})
	}
}

// walrock is killed after each statement that changes the sink, before it hears the answer.
func TestSchemaCrashAfterEachStep(t *testing.T) {
	eachMigration(t, func(t *testing.T, bed *testbed.Bed, migration string) {
		bed.Start()
		bed.Equal()
		bed.Stop()
		bed.Exec(migration)

		var seen sync.Map
		var caught atomic.Bool
		killed := make(chan struct{})
		defer close(killed)
		bed.Sink.Simulator.OnStatement(func(s starsim.Statement) starsim.StatementFault {
			isStep := strings.HasPrefix(s.SQL, "ALTER TABLE") || strings.HasPrefix(s.SQL, "CREATE TABLE") && strings.Contains(s.SQL, "_swap_")
			if !isStep || !s.Executed {
				return starsim.StatementFault{}
			}
			if _, again := seen.LoadOrStore(s.SQL, true); !again {
				caught.Store(true)
				<-killed
			}
			return starsim.StatementFault{}
		})
		for crashes := 0; ; crashes++ {
			bed.Start()
			bed.Await(func(ctx context.Context) error {
				if caught.Load() {
					return nil
				}
				return migrationDone(ctx, bed)
			})
			if !caught.Swap(false) {
				if crashes < 2 {
					t.Fatalf("the migration took %d steps, and should take several", crashes)
				}
				return
			}
			bed.Kill()
		}
	})
}

func migrationDone(ctx context.Context, bed *testbed.Bed) error {
	pair := compare.Pair{Query: "TABLE t", Database: bed.SinkDatabase, Table: "t"}
	if _, err := compare.Equal(ctx, bed.Session("compare"), bed.Sink.Admin, pair); err != nil {
		return err
	}
	if table := bed.Status().Tables[0]; table.State != testbed.Live {
		return errors.New(table.Reason)
	}
	return nil
}

// The migration commits while rows of the old shape are on their way to the sink.
func TestSchemaChangeDuringCopy(t *testing.T) {
	eachMigration(t, func(_ *testing.T, bed *testbed.Bed, migration string) {
		held := bed.HoldLoad(starsim.BeforeCommit, loadOfTable("t"))
		bed.Start()
		held.Await()
		// The copy may hold its lock until the load ends, so the migration is either done or next in line.
		conn, done := bed.Session("migration"), make(chan error, 1)
		go func() { done <- testbed.ExecScript(context.Background(), conn, migration) }()
		bed.Await(func(ctx context.Context) error {
			if len(done) > 0 {
				return nil
			}
			return bed.Session("compare").QueryRow(ctx, "SELECT FROM pg_locks WHERE pid = $1 AND NOT granted", conn.PgConn().PID()).Scan()
		})
		held.Release()
		bed.Must(<-done)
	})
}

// While StarRocks works on one table's ALTER, the other tables flow.
func TestSchemaSlowAlterHoldsUpNoOtherTable(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{Simulator: &starsim.Options{}})
	bed.Exec(tableToMigrate + "\nCREATE TABLE other (id int PRIMARY KEY);")
	bed.Start()
	bed.Equal()

	var caught atomic.Bool
	released := make(chan struct{})
	release := sync.OnceFunc(func() { close(released) })
	defer release()
	bed.Sink.Simulator.OnStatement(func(s starsim.Statement) starsim.StatementFault {
		if strings.HasPrefix(s.SQL, "ALTER TABLE") {
			caught.Store(true)
			<-released
		}
		return starsim.StatementFault{}
	})
	bed.Exec(migrationsByStep["add and widen"])
	bed.Until("the ALTER is held", caught.Load)
	bed.Exec("INSERT INTO other VALUES (1);")
	bed.SinkReturns("SELECT id FROM other", "1")
	bed.State("public.t", testbed.Copying)
	release()
	bed.Equal()
	bed.Stop()
}

// Each ANALYZE makes PostgreSQL send the Relation again. The writes end only once rows have arrived.
func TestSchemaTableDescribedAnewAllTheTimeStillFlows(t *testing.T) {
	t.Parallel()
	bed := startOneRow(t, testbed.Options{})
	stop := keepWriting(t, bed, 2*time.Millisecond, func(n int) string { return fmt.Sprintf("INSERT INTO t VALUES (-%d); ANALYZE t", n) })
	bed.SinkReturns("SELECT count(*) > 300 FROM t", "1")
	stop()
	bed.Equal()
}
