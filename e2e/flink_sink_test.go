package e2e

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
	"walrock/internal/testbed/compare"
	"walrock/internal/testbed/proxy"
)

const oneRowTable = `CREATE TABLE t (id int PRIMARY KEY, note text);
	INSERT INTO t VALUES (1, repeat('上海 ', 1000));`

func TestFlinkLoadOptionsReachStarRocks(t *testing.T) {
	t.Parallel()
	for _, compression := range []string{"lz4_frame", "zstd", "gzip"} {
		t.Run(compression, func(t *testing.T) {
			t.Parallel()
			bed := testbed.New(t, testbed.Options{Simulator: &starsim.Options{}})
			var mu sync.Mutex
			var loads []starsim.Load
			bed.Sink.Simulator.OnLoad(func(load starsim.Load) starsim.LoadFault {
				mu.Lock()
				defer mu.Unlock()
				if load.Table == "t" && load.Stage == starsim.Arrived {
					loads = append(loads, load)
				}
				return starsim.LoadFault{}
			})
			bed.Configure(`sink: {sink.label-prefix: nightly, sink.properties.timeout: 77, sink.properties.load_mem_limit: 123456789,
  sink.properties.format: csv, walrock.compression: ` + compression + `}`)
			bed.Exec(oneRowTable)
			bed.Start()
			bed.Equal()
			bed.Exec("INSERT INTO t SELECT 2, note FROM t")
			bed.Equal()
			bed.Stop()

			mu.Lock()
			defer mu.Unlock()
			if sent := bed.Loads(); len(loads) < 2 || sent.Bytes > 1000*sent.Rows {
				t.Fatalf("%d loads sent %+v, where a row has 7000 bytes before compression", len(loads), sent)
			}
			for _, load := range loads {
				checkHeaders(t, load.Header, map[string]string{"timeout": "77", "load_mem_limit": "123456789", "format": "json", "compression": compression})
				if !strings.HasPrefix(load.Label, "nightly") {
					t.Errorf("the label is %s", load.Label)
				}
			}
		})
	}
}

func checkHeaders(t *testing.T, got http.Header, want map[string]string) {
	t.Helper()
	for name, value := range want {
		if !strings.EqualFold(got.Get(name), value) {
			t.Errorf("header %s is %q, not %q", name, got.Get(name), value)
		}
	}
}

func TestFlinkSeveralFrontEnds(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{Simulator: &starsim.Options{}})
	query := []*proxy.Proxy{bed.NewProxy(bed.QueryAddr), bed.NewProxy(bed.QueryAddr)}
	load := []*proxy.Proxy{bed.NewProxy(bed.LoadAddr), bed.NewProxy(bed.LoadAddr)}
	bed.Configure(fmt.Sprintf("sink: {jdbc-url: 'jdbc:mysql://%s,%s', load-url: '%s;http://%s'}", query[0].Addr(), query[1].Addr(), load[0].Addr(), load[1].Addr()))
	bed.Exec(oneRowTable)
	query[0].Down()
	load[0].Down()
	bed.Start()
	bed.Equal()

	query[0].Heal()
	load[0].Heal()
	query[1].Down()
	load[1].Down()
	bed.Exec("INSERT INTO t VALUES (2, 'through the other')")
	bed.Equal()
	bed.Stop()
}

func TestFlinkBackendOverride(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{Simulator: &starsim.Options{}})
	own := bed.Sink.Simulator.BEAddr()
	way := bed.NewProxy(own)
	bed.Configure(fmt.Sprintf("sink: {walrock.backend-address: '%s=%s'}", own, way.Addr()))
	bed.Exec(oneRowTable)
	bed.Start()
	bed.Equal()

	// The back end's own address still works, so only a load that takes the stated way can fail.
	way.Down()
	bed.Exec("INSERT INTO t VALUES (2, 'held up')")
	bed.Logs(way.Addr())
	bed.SinkReturns("SELECT id FROM t", "1")
	way.Heal()
	bed.Equal()
	bed.Stop()
}

func TestFlinkSecrets(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{})
	bed.Configure("source: {password: '${env:SOURCE_PASSWORD}'}\nsink: {password: '${file:sink.password}'}")
	if err := os.WriteFile(filepath.Join(filepath.Dir(bed.Walrock.File), "sink.password"), []byte(testbed.Passwords[1]+"\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	bed.Exec(oneRowTable)
	bed.Prints(2, "status", "SOURCE_PASSWORD")
	bed.Launch("env", "SOURCE_PASSWORD="+testbed.Passwords[0], bed.Walrock.Binary, "run", bed.Walrock.File, "--listen", "off")
	bed.SinkReturns("SELECT id FROM t", "1")
	bed.Stop()
}

func TestFlinkTableLayout(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{})
	bed.Configure(`
sink: {table.create.num-buckets: 3, table.create.properties.compression: ZSTD}
transform:
  - source-table: public.shaped
    partition-keys: date_trunc('month', at)
    walrock.sort-key: customer
    table-options: table.create.num-buckets=5;compression=ZLIB;bloom_filter_columns=customer,id
    table-options.delimiter: ';'`)
	bed.Exec(`CREATE TABLE plain (id int PRIMARY KEY);
		CREATE TABLE shaped (id int PRIMARY KEY, customer varchar(10), at timestamp NOT NULL);
		ALTER TABLE shaped REPLICA IDENTITY FULL;
		INSERT INTO shaped VALUES (1, 'a', '2024-01-31'), (2, 'b', '2024-02-01');`)
	bed.Start()
	bed.Equal()
	for table, want := range map[string][]string{
		"plain":  {"BUCKETS 3", `"compression" = "ZSTD"`},
		"shaped": {"PRIMARY KEY(`id`, `at`)", "PARTITION BY date_trunc('month', ", "BUCKETS 5", "ORDER BY(`customer`)", `"compression" = "ZLIB"`, `"bloom_filter_columns" = "`},
	} {
		bed.Await(func(ctx context.Context) error {
			rows, err := compare.SinkRows(ctx, bed.SinkDB, "SHOW CREATE TABLE "+table)
			if err != nil {
				return err
			}
			return bed.Contains("the definition", string(rows[0][1]), want)
		})
	}
	bed.Exec(`UPDATE shaped SET at = '2024-03-01' WHERE id = 1;
		DELETE FROM shaped WHERE id = 2;`)
	bed.Equal()
	bed.Stop()
}
