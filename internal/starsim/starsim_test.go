package starsim_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"walrock/internal/starsim"
)

func get(t *testing.T, client *http.Client, url string) string {
	t.Helper()
	reply, err := client.Get(url)
	must(t, err)
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	must(t, err)
	return string(body)
}

func TestDiscardCountsRowsAndKeepsState(t *testing.T) {
	r := startWith(t, starsim.Options{Discard: true}, "v JSON")
	r.create("_walrock_state", "v JSON")
	const body = `[{"id":1,"v":"},{\"\\"},{"id":2,"v":{"a":[{}]}}]`
	r.wantLoad("Success", "state", body, "table", "_walrock_state")
	r.wantLoad("Success", "a", body)
	r.wantLoad("Fail", "cut", body[:20])
	if reply := r.load("b", body); reply.NumberLoadedRows != 2 {
		t.Errorf("got %+v, want 2 rows", reply)
	}
	r.want("SELECT count(*) FROM d.t", "0")
	r.want("SELECT count(*) FROM d._walrock_state", "2")
	var counts map[string]starsim.Count
	must(t, json.Unmarshal([]byte(get(t, http.DefaultClient, "http://"+r.HTTPAddr()+starsim.CountsPath)), &counts))
	commits := r.Commits()
	if c := counts["d.t"]; c.Rows != 4 || c.Loads != 2 || c.Bytes != 2*len(body) || !c.FirstCommit.Equal(commits[1].Time) || !c.LastCommit.Equal(commits[2].Time) {
		t.Errorf("got %+v from %+v", c, commits)
	}
}

func TestCompression(t *testing.T) {
	r := startWith(t, starsim.Options{}, "v STRING")
	for name, compressor := range map[string]func(io.Writer) io.WriteCloser{
		"gzip":      func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
		"LZ4_FRAME": func(w io.Writer) io.WriteCloser { return lz4.NewWriter(w) },
		"zstd": func(w io.Writer) io.WriteCloser {
			z, err := zstd.NewWriter(w)
			must(t, err)
			return z
		},
	} {
		var body bytes.Buffer
		w := compressor(&body)
		fmt.Fprintf(w, `[{"id":1,"v":%q}]`, name)
		must(t, w.Close())
		r.wantLoad("Fail Failed to decompress", name, oneRow, "compression", name)
		r.wantLoad("Success", name, body.String(), "compression", name)
		r.want("SELECT v FROM d.t", name)
	}
}

func TestErrorLogNamesTheRow(t *testing.T) {
	r := startWith(t, starsim.Options{}, "v INT NOT NULL")
	reply := r.load("a", `[{"id":1,"v":1},{"id":2}]`)
	if got, want := get(t, http.DefaultClient, reply.ErrorURL), "Error: NULL value in non-nullable column 'v'. Row: {\"id\":2}\n"; got != want || reply.NumberFilteredRows != 1 {
		t.Errorf("got %q after %+v, want %q", got, reply, want)
	}
}

func TestTransactionShowsNothingUntilCommit(t *testing.T) {
	r := startWith(t, starsim.Options{}, "v INT")
	call := func(addr, operation, label, body, want string) {
		t.Helper()
		got, err := sendHead(t, addr, "POST /api/transaction/"+operation+" HTTP/1.1", "Authorization", basic("root", ""), "Content-Length", fmt.Sprint(len(body)),
			"label", label, "db", "d", "table", "t", "format", "json", "strict_mode", "true").sendBody(body)
		if reply := decode(t, got, err); reply.Status != want {
			t.Errorf("%s of %s: got %+v, want %s", operation, label, reply, want)
		}
	}
	be := r.BEAddr()
	call(be, "load", "a", `{"id":1}`, "TXN_NOT_EXISTS")
	call(be, "begin", "a", "", "OK")
	call(be, "begin", "a", "", "LABEL_ALREADY_EXISTS")
	call(be, "load", "a", `{"id":1,"v":1}`, "OK")
	call(be, "load", "a", `{"id":2,"v":2}`, "OK")
	call(be, "prepare", "a", "", "OK")
	call(be, "begin", "bad", "", "OK")
	call(be, "load", "bad", `{"id":"x"}`, "OK")
	call(be, "commit", "bad", "", "INTERNAL_ERROR")
	r.want("SELECT * FROM d.t", "")
	r.Restart()
	call(r.HTTPAddr(), "commit", "a", "", "OK")
	r.want("SELECT * FROM d.t", "1|1; 2|2")
}

func TestTLS(t *testing.T) {
	donor := httptest.NewTLSServer(nil) // only for its certificate
	defer donor.Close()
	r := start(t, starsim.Options{TLS: donor.TLS})
	must(t, mysql.RegisterTLSConfig("donor", donor.Client().Transport.(*http.Transport).TLSClientConfig))
	must(t, r.open("root", "", "?tls=donor").Ping())
	if body := get(t, donor.Client(), "https://"+r.HTTPAddr()+"/api/health"); !strings.Contains(body, `"online_backend_num":1`) {
		t.Errorf("got %s", body)
	}
}

const (
	benchRows    = 100000
	benchColumns = "customer VARCHAR(150), amount DECIMAL(10,2), status VARCHAR(60), created_at DATETIME"
)

func benchBody(first int) string {
	rows := make([]string, benchRows)
	for i := range rows {
		rows[i] = fmt.Sprintf(`{"id":%d,"customer":"customer %d","amount":"%d.25","status":"shipped","created_at":"2024-01-02 03:04:05.123456","__op":0}`, first+i, i, i)
	}
	return "[" + strings.Join(rows, ",") + "]"
}

func BenchmarkLoad(b *testing.B) {
	for name, discard := range map[string]bool{"kept": false, "discarded": true} {
		b.Run(name, func(b *testing.B) {
			r := startWith(b, starsim.Options{Discard: discard}, benchColumns)
			for i := 0; b.Loop(); i++ {
				b.StopTimer()
				body := benchBody(i * benchRows)
				b.SetBytes(int64(len(body)))
				b.StartTimer()
				r.wantLoad("Success", fmt.Sprint("l", i), body)
			}
			b.ReportMetric(float64(b.N*benchRows)/b.Elapsed().Seconds(), "rows/s")
		})
	}
}

func BenchmarkSelect(b *testing.B) {
	r := startWith(b, starsim.Options{}, benchColumns)
	r.wantLoad("Success", "a", benchBody(0))
	for name, statement := range map[string]string{"all": "SELECT * FROM d.t", "sum": "SELECT sum(amount) FROM d.t", "sorted": "SELECT * FROM d.t ORDER BY id"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				r.exec(statement)
			}
			b.ReportMetric(float64(b.N*benchRows)/b.Elapsed().Seconds(), "rows/s")
		})
	}
}
