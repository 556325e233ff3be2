package e2e

import (
	"fmt"
	"testing"
	"time"

	"walrock/internal/testbed"
)

// watchRowCount reads a sink table until stop is called, which says if it ever had fewer rows than least.
func watchRowCount(bed *testbed.Bed, table string, least int) (stop func() error) {
	stopped, result := make(chan struct{}), make(chan error, 1)
	go func() {
		for {
			var rows int
			err := bed.SinkDB.QueryRow("SELECT count(*) FROM " + table).Scan(&rows)
			if err == nil && rows < least {
				err = fmt.Errorf("a reader saw %d rows in %s, which should never have fewer than %d", rows, table, least)
			}
			select {
			case <-stopped:
			case <-time.After(time.Millisecond):
				if err == nil {
					continue
				}
			}
			result <- err
			return
		}
	}()
	return func() error {
		close(stopped)
		return <-result
	}
}

func TestSchemaReadersNeverMissRows(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{})
	bed.Exec(tableToMigrate)
	bed.Start()
	bed.Equal()
	stop := watchRowCount(bed, "t", 99)
	defer func() { bed.Must(stop()) }()

	// Damage that nothing but a resync can notice.
	bed.ExecSink(`INSERT INTO t (id, a) VALUES (1, 'wrong'), (1000, 'extra');
		DELETE FROM t WHERE id = 2;`)
	bed.Resync("public.t")
	bed.Equal()
	for _, migration := range []string{"drop and add", "key"} {
		bed.Exec(migrationsByStep[migration] + "\nINSERT INTO t (id) VALUES (1);")
		bed.Equal()
	}
	bed.Resync("--all", "--prune")
	bed.Equal()
	bed.Stop()
}
