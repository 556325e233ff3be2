package e2e

import (
	"fmt"
	"testing"
	"time"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
	"walrock/internal/testbed/pgtest"
)

// memoryBed runs under the default budget in a soak, and otherwise under the least, with a twentieth of the rows.
type memoryBed struct {
	*testbed.Bed
	t          *testing.T
	rows       int64
	ceilingMiB int64
}

func newMemoryBed(t *testing.T, soakRows int64) memoryBed {
	bed := testbed.New(t, testbed.Options{Server: &pgtest.Options{}, Simulator: &starsim.Options{Discard: true}})
	if numberFromEnvironment(t, soakVariable) > 0 {
		bed.Patience = 15 * time.Minute
		return memoryBed{bed, t, soakRows, 256}
	}
	bed.Configure("pipeline: {walrock.memory: 32MiB}")
	return memoryBed{bed, t, soakRows / 20, 96}
}

func (b memoryBed) awaitRows(what string, rows int64) {
	b.t.Helper()
	b.Until(what+" is loaded", func() bool { return b.Loaded("t") >= rows })
	b.Acknowledged()
	peak := b.PeakRSS() >> 20
	b.t.Logf("%s, %d rows: peak RSS %d MiB", what, b.rows, peak)
	if loaded := b.Loaded("t"); loaded != rows || peak >= b.ceilingMiB {
		b.t.Errorf("want %d rows in under %d MiB, got %d in %d MiB", rows, b.ceilingMiB, loaded, peak)
	}
}

func TestTortureMemoryOfOneTransaction(t *testing.T) {
	t.Parallel()
	bed := newMemoryBed(t, 5_000_000)
	bed.Exec("CREATE TABLE t (id int PRIMARY KEY, n int, note text);")
	bed.Start()
	bed.Equal()
	bed.Exec(fmt.Sprintf("INSERT INTO t SELECT g, g, md5(g::text) FROM generate_series(1, %d) g;", bed.rows))
	bed.awaitRows("one transaction", bed.rows)
}

func TestTortureMemoryOfLargeRows(t *testing.T) {
	t.Parallel()
	bed := newMemoryBed(t, 2000)
	// The values compress well, so the table's size on disk gives no warning of them.
	insert := "INSERT INTO t SELECT %d + g, 0, repeat(md5(g::text), 31250) FROM generate_series(1, %d) g;"
	bed.Exec("CREATE TABLE t (id int PRIMARY KEY, n int, body text);" + fmt.Sprintf(insert, 0, bed.rows))
	bed.Start()
	bed.State("public.t", testbed.Live)
	bed.awaitRows("a copy of 1 MB rows", bed.rows)
	bed.Exec("UPDATE t SET n = 1;")
	bed.awaitRows("an update beside 1 MB values", 2*bed.rows)
	bed.Exec(fmt.Sprintf(insert, bed.rows, bed.rows))
	bed.awaitRows("an insert of 1 MB rows", 3*bed.rows)
}
