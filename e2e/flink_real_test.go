//go:build flink

package e2e

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
	"walrock/internal/testbed/compare"
	"walrock/internal/testbed/flink"
	"walrock/internal/testbed/proc"
)

const flinkVariable = "WALROCK_FLINK"

// The tables hold only what Flink can load. It cuts the fraction from events.at, a key that must stay so,
// and from visits.seen, a value that walrock must mend.
const flinkTables = `
CREATE TABLE orders (id bigint PRIMARY KEY, customer varchar(50) NOT NULL, amount numeric(10,2) NOT NULL, paid boolean NOT NULL,
	ratio float8, doc jsonb, raw bytea, code uuid, day date, at timestamp, email text);
CREATE TABLE prices (price numeric(10,2) PRIMARY KEY, n int NOT NULL);
CREATE TABLE events (id int, at timestamp, n int, PRIMARY KEY (id, at));
CREATE TABLE visits (id int PRIMARY KEY, seen timestamp, n int);
ALTER TABLE orders REPLICA IDENTITY FULL;
ALTER TABLE prices REPLICA IDENTITY FULL;
ALTER TABLE events REPLICA IDENTITY FULL;
ALTER TABLE visits REPLICA IDENTITY FULL;
CREATE FUNCTION put(i int, v int) RETURNS void LANGUAGE sql AS $$
	INSERT INTO orders VALUES (i, '客户 ' || i, v / 100.0, i % 2 = 0, v / 7.0, jsonb_build_object('v', v), int4send(v), md5(v::text)::uuid,
		date '2024-01-01' + v % 999, timestamp '2024-01-01' + v * interval '1 s', nullif(v % 9, 0) || '@example.com')
		ON CONFLICT (id) DO UPDATE SET amount = excluded.amount, doc = excluded.doc;
	INSERT INTO prices VALUES (i % 1000 / 10.0, v) ON CONFLICT (price) DO UPDATE SET n = v;
	INSERT INTO events VALUES (i % 1000, '2024-01-01 00:00:00.25', v) ON CONFLICT (id, at) DO UPDATE SET n = v;
	INSERT INTO visits VALUES (i % 1000, '2024-01-01 00:00:00.25', v) ON CONFLICT (id) DO NOTHING;
$$;
CREATE FUNCTION take(i int) RETURNS void LANGUAGE sql AS $$
	DELETE FROM orders WHERE id = i;
	DELETE FROM prices WHERE price = i % 1000 / 10.0;
	DELETE FROM events WHERE id = i % 1000;
$$;
SELECT count(put(i, i)) FROM generate_series(1, 5000) i;`

const flinkSettings = `
source:
  debezium.column.mask.hash.v2.MD5.with.salt.pepper: public.orders.email
sink: {sink.buffer-flush.interval-ms: 1000}
transform:
  - {source-table: public.orders, projection: '\*, UPPER(customer) AS loud', filter: id > 100}
pipeline: {parallelism: 1}`

// startFlink runs the bed's own file.
func startFlink(t *testing.T, bed *testbed.Bed) *proc.Process {
	t.Helper()
	classPath := os.Getenv(flinkVariable)
	if classPath == "" {
		t.Fatalf("set %s to the class path of Flink 1.20 and Flink CDC 3.6 with its postgres and starrocks connectors", flinkVariable)
	}
	runner, err := flink.Prepare(t.Context(), classPath, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	process, err := runner.Start(bed.Walrock.File, "execution.checkpointing.interval=2s")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if process.Kill(); t.Failed() {
			output := process.Output()
			t.Logf("Flink's output ends:\n%s", output[max(0, len(output)-6000):])
		}
	})
	return process
}

func writeFlinkTables(t *testing.T, bed *testbed.Bed, seed uint64) (stop func() int) {
	random := rand.New(rand.NewPCG(seed, 0))
	return keepWriting(t, bed, 20*time.Millisecond, func(int) string {
		return fmt.Sprintf("SELECT put(%d, %d), take(%d)", random.IntN(6000), random.IntN(1e6), random.IntN(12000))
	})
}

// TestRealFlink hands a pipeline from Flink CDC to walrock, back, and over again, under writes. It needs a JDK:
//
//	WALROCK_FLINK=CLASSPATH go test -tags flink ./e2e -run TestRealFlink -v
func TestRealFlink(t *testing.T) {
	bed := testbed.New(t, testbed.Options{Simulator: &starsim.Options{}})
	bed.Patience = max(bed.Patience, 5*time.Minute)
	bed.Configure(flinkSettings)
	bed.Exec(flinkTables)
	bed.Prepare()
	queries := map[string]string{
		"orders": `SELECT id, customer, amount, paid, ratio, doc::text, raw, code, day, at, md5('pepper' || email) AS email, upper(customer) AS loud
			FROM orders WHERE id > 100`,
		"prices": "SELECT price::text, n FROM prices",
		"events": "SELECT id, date_trunc('second', at) AS at, n FROM events",
		"visits": "SELECT * FROM visits",
	}
	for table, query := range queries {
		bed.Compare(table, query)
	}
	await := func(peer *proc.Process, check func(context.Context) error) {
		t.Helper()
		if err := testbed.Await(t.Context(), bed.Patience, peer, check); err != nil {
			t.Fatal(err)
		}
	}
	// Flink moves the slot only once its snapshot is done and it is streaming.
	awaitSlotMoving := func(peer *proc.Process) {
		var first string
		await(peer, func(ctx context.Context) error {
			var now string
			err := bed.Session("main").QueryRow(ctx, "SELECT confirmed_flush_lsn::text FROM pg_replication_slots WHERE slot_name = $1", bed.Slot).Scan(&now)
			if first = cmp.Or(first, now); err == nil && now == first {
				err = errors.New("the slot has not moved")
			}
			return err
		})
	}

	stop := writeFlinkTables(t, bed, 1)
	peer := startFlink(t, bed)
	awaitSlotMoving(peer)
	// Until its fourth checkpoint or so, Flink acknowledges changes that it has not loaded, and a kill would lose them.
	time.Sleep(15 * time.Second)
	peer.Kill()
	byFlink := map[string]int64{}
	for table := range queries {
		byFlink[table] = bed.Loaded(table)
	}

	walrock := bed.Start()
	bed.Logs("taken over without a copy")
	for table := range queries {
		bed.State("public."+table, testbed.Live)
	}
	t.Logf("%d transactions ran from Flink's start until every table was live", stop())
	bed.Equal()
	for table, before := range byFlink {
		t.Logf("%s: Flink loaded %d rows and walrock %d", table, before, bed.Loaded(table)-before)
	}
	if strings.Contains(walrock.Output(), "msg=copying") {
		t.Error("walrock copied a table")
	}
	stop = writeFlinkTables(t, bed, 2)
	bed.Acknowledged()
	bed.Stop()
	t.Logf("walrock's output:\n%s", walrock.Output())

	bed.Configure("source: {scan.startup.mode: committed-offset}")
	peer = startFlink(t, bed)
	awaitSlotMoving(peer)
	t.Logf("%d transactions ran on the way back", stop())
	for table, query := range queries {
		await(peer, func(ctx context.Context) error {
			rows, err := compare.Equal(ctx, bed.Session("compare"), bed.Sink.Admin, compare.Pair{Query: query, Database: bed.SinkDatabase, Table: table})
			if err == nil {
				t.Logf("%s: %d rows are equal under Flink again", table, rows)
			}
			return err
		})
	}

	peer.Kill()
	bed.Exec("SELECT put(7000, 1), take(5000)")
	bed.Start()
	bed.Logs("every table is copied again")
	bed.Equal()
	bed.Stop()
}
