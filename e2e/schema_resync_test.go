package e2e

import (
	"context"
	"fmt"
	"testing"
	"time"

	"walrock/internal/testbed"
)

func TestSchemaReadersNeverMissRows(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{})
	bed.Exec(tableToMigrate)
	bed.Start()
	bed.Equal()
	stop := repeat(t, time.Millisecond, func(ctx context.Context, _ int) error {
		var rows int
		err := bed.SinkDB.QueryRowContext(ctx, "SELECT count(*) FROM t").Scan(&rows)
		if err == nil && rows < 99 {
			err = fmt.Errorf("a reader saw %d rows, and the source never had fewer than 99", rows)
		}
		return err
	})

	// Damage that nothing but a resync can notice.
	bed.ExecSink(`INSERT INTO t (id, a) VALUES (1, 'wrong'), (1000, 'extra');
		DELETE FROM t WHERE id = 2;`)
	bed.Resync("public.t")
	bed.Equal()
	for _, migration := range []string{"drop and add", "key"} {
		bed.Exec(migrationsByStep[migration] + "\nINSERT INTO t (id) VALUES (1);")
		bed.Equal()
	}
	bed.Prints(0, "resync --all --prune", "1 table copied again")
	bed.Equal()
	stop()
	bed.Stop()
}
