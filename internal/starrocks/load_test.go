package starrocks

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

type received struct {
	*http.Request
	body []byte
}

// capture is a back end that accepts every load and passes it on.
func capture(t *testing.T) (address string, requests chan received) {
	requests = make(chan received, 8)
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- received{r, body}
		succeeds(w, r)
	}), requests
}

func TestLoadRequest(t *testing.T) {
	backEnd, requests := capture(t)
	follower := serve(t, redirectTo(serve(t, redirectTo("u:p@"+backEnd))))
	client := open(t, Options{LoadHeaders: map[string]string{"Warehouse": "w", "format": "JSON"}}, follower)
	load := twoRows()
	load.Table.Name = "订 a/b+?"
	must(t, client.Load(t.Context(), load))

	r := <-requests
	equal(t, r.Method+" "+r.RequestURI, "PUT /api/shop/%E8%AE%A2%20a%2Fb%2B%3F/_stream_load")
	equal(t, string(r.body), twoRowsText)
	equal(t, r.ContentLength, int64(len(twoRowsText)))
	user, given, _ := r.BasicAuth()
	equal(t, user+":"+given, "flink_sink:"+password)
	for name, want := range map[string]string{
		"label": "l1", "columns": "`id`,`v`,`__op`", "format": "json", "strip_outer_array": "true", "strict_mode": "true",
		"max_filter_ratio": "0", "timeout": "600", "timezone": "+00:00", "warehouse": "w", "compression": "",
		"partial_update": "",
	} {
		equal(t, name+"="+strings.Join(r.Header.Values(name), ","), name+"="+want)
	}
}

func TestColumnsHeader(t *testing.T) {
	backEnd, requests := capture(t)
	client := open(t, Options{}, backEnd)
	var wide []string
	for i := range 2000 {
		wide = append(wide, fmt.Sprintf("a_long_column_%d", i))
	}
	for _, c := range []struct {
		columns []string
		all     bool
		header  string
		refusal string
	}{
		{[]string{"id", "a,b c"}, true, "`id`,`a,b c`,`__op`", ""},
		{[]string{"名"}, false, "`名`,`__op`", ""},
		{[]string{"名"}, true, "", ""},
		{[]string{"a\r\nb"}, true, "", ""},
		{wide, true, "", ""},
		{[]string{"a\r\nb"}, false, "", "control character"},
		{wide, false, "", "32 KiB"},
		{[]string{"a`b"}, true, "", "backtick"},
	} {
		load := twoRows()
		load.Columns, load.AllColumns = c.columns, c.all
		if err := client.Load(t.Context(), load); c.refusal != "" {
			endsAs(t, err, Invalid, Refused, c.refusal)
		} else {
			must(t, err)
			equal(t, (<-requests).Header.Get("columns"), c.header)
		}
	}
	for _, spoil := range []func(*Load){
		func(l *Load) { l.Rows = 0 }, func(l *Load) { l.Label = "0/16B3748" }, func(l *Load) { l.Label = "" },
	} {
		load := twoRows()
		spoil(&load)
		endsAs(t, client.Load(t.Context(), load), Invalid, Refused)
	}
	equal(t, len(requests), 0)
}

func TestBodiesArriveWhole(t *testing.T) {
	backEnd, requests := capture(t)
	load := twoRows()
	load.Body = [][]byte{bytes.Repeat([]byte("0123456"), stretch/7+100)}
	for i := range 3000 { // more than one writev takes
		load.Body = append(load.Body, fmt.Appendf(nil, "%d,", i))
	}
	want := bytes.Join(load.Body, nil)
	for codec, decoder := range map[Compression]func(io.Reader) (io.Reader, error){
		"":       func(r io.Reader) (io.Reader, error) { return r, nil },
		LZ4Frame: func(r io.Reader) (io.Reader, error) { return lz4.NewReader(r), nil },
		Zstd:     func(r io.Reader) (io.Reader, error) { return zstd.NewReader(r, zstd.WithDecoderConcurrency(1)) },
		Gzip:     func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
	} {
		client := open(t, Options{Compression: codec}, backEnd)
		for range 2 { // with a used encoder, and a body that has been sent before
			must(t, client.Load(t.Context(), load))
			r := <-requests
			equal(t, r.Header.Get("compression"), string(codec))
			reader, err := decoder(bytes.NewReader(r.body))
			must(t, err)
			got, err := io.ReadAll(reader)
			must(t, err)
			equal(t, bytes.Equal(got, want), true)
		}
	}
}

func TestLoadOutcomes(t *testing.T) {
	clash := func(status string) http.HandlerFunc {
		return says(200, `{"Status":"Label Already Exists","ExistingJobStatus":"`+status+`"}`)
	}
	for name, c := range map[string]struct {
		load    http.HandlerFunc
		state   string
		class   Class
		outcome Outcome
		mention string
	}{
		"wrong password":      {replays(t, "wrong password"), "", Denied, Refused, "password"},
		"no privilege":        {replays(t, "no privilege"), "", Denied, Refused, "GRANT INSERT ON ALL TABLES IN DATABASE `shop` TO USER 'flink_sink'"},
		"front end error":     {replays(t, "no expect"), "", Unknown, Refused, "t: There is no 100-continue header"},
		"HTML":                {replays(t, "headers too long"), "", Unknown, Refused, "HTTP 400"},
		"not implemented":     {replays(t, "not implemented"), "", Unknown, Refused, "Not implemented"},
		"no back end":         {says(200, `{"Status":"FAILED","Message":"class a.DdlException: No backend alive."}`), "", Unreachable, Refused, "No backend alive"},
		"no table":            {failed(`unknown table "shop.t"`), "", Missing, Refused, "unknown table"},
		"too large":           {failed("The size of this batch exceed the max size [104857600]"), "", TooLarge, Refused, "smaller"},
		"finished":            {clash("FINISHED"), "", Interrupted, LabelFinished, "l1"},
		"running":             {clash("RUNNING"), "", Interrupted, LabelRunning, "l1"},
		"clash, visible":      {clash(""), "VISIBLE", Interrupted, LabelFinished, ""},
		"clash, open":         {clash(""), "PREPARE", Interrupted, LabelRunning, ""},
		"clash, aborted":      {clash(""), "ABORTED", Interrupted, Refused, ""},
		"clash, no state":     {clash(""), "ok", Unknown, InDoubt, ""},
		"success for no body": {loaded("Success", 2, 0), "", Unknown, InDoubt, "other load"},
		"another label":       {afterBody(says(200, `{"Status":"Success","Label":"x","NumberLoadedRows":2}`)), "", Unknown, InDoubt, "other load"},
		"rows lost":           {afterBody(loaded("Success", 1, 0)), "", Rejected, Miscounted, "1 of 2"},
		"rows filtered":       {afterBody(loaded("Publish Timeout", 2, 1)), "", Rejected, Miscounted, "filtered out 1"},
		"publish not seen":    {afterBody(loaded("Publish Timeout", 2, 0)), "UNKNOWN", Interrupted, LabelFinished, ""},
		"versions":            {afterBody(failed("tablet 12: Too many versions")), "", SlowDown, Refused, "too many versions"},
		"cancelled":           {afterBody(failed("fail to execute commit task: user cancel")), "", Interrupted, Refused, "user cancel"},
		"commit broke":        {afterBody(failed("Transaction status unknown, you can retry with same label.")), "", Interrupted, InDoubt, ""},
		"new failure":         {afterBody(failed("Something odd, value: private")), "", Unknown, InDoubt, "Something odd"},
		"value in message":    {afterBody(failed(`Failed to parse 'private too many versions'`)), "", Rejected, Refused, "Failed to parse"},
		"filtered":            {afterBody(says(200, `{"Status":"Fail","Message":"too many filtered rows","ErrorURL":"http://be/log"}`)), "", Rejected, Refused, "http://be/log"},
		"gateway before body": {says(503, password), "", Unreachable, Refused, "HTTP 503"},
		"gateway after body":  {afterBody(says(504, twoRowsText)), "", Unreachable, InDoubt, "HTTP 504"},
		"redirect after body": {afterBody(says(307, "")), "", Unknown, InDoubt, ""},
		"redirect to nowhere": {says(307, ""), "", Unknown, Refused, "no host"},
		"cut JSON":            {afterBody(says(200, `{"Status":"Success"`)), "", Unknown, InDoubt, ""},
		"endless answer":      {afterBody(says(200, strings.Repeat(" ", 2*longestAnswer))), "", Unreachable, InDoubt, ""},
		"no answer":           {afterBody(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }), "", Unreachable, InDoubt, ""},
	} {
		t.Run(name, func(t *testing.T) {
			others := says(500, "")
			if c.state != "" {
				others = replays(t, c.state)
			}
			err := open(t, Options{}, serve(t, byMethod(c.load, others))).Load(t.Context(), twoRows())
			endsAs(t, err, c.class, c.outcome, c.mention)
			if text := fmt.Sprintf("%#v", err); strings.Contains(text, "private") || strings.Contains(text, password) {
				t.Errorf("leak in %s", text)
			}
		})
	}
}

func TestPublishTimeoutWaitsUntilVisible(t *testing.T) {
	var polls atomic.Int32
	committed, visible := says(200, `{"state":"COMMITTED","status":"OK"}`), replays(t, "VISIBLE")
	unpublished := afterBody(loaded("Publish Timeout", 2, 0))
	leader := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.RequestURI != "/api/shop/get_load_state?label=l1" || polls.Add(1) < 3 {
			committed(w, r)
		} else {
			visible(w, r)
		}
	})
	backEnd := serve(t, unpublished)
	follower := serve(t, redirectTo(leader))
	must(t, open(t, Options{BackendAddress: backEnd}, follower).Load(t.Context(), twoRows()))
	equal(t, polls.Load(), 3)

	stuck := serve(t, byMethod(unpublished, committed))
	endsAs(t, open(t, impatient, stuck).Load(t.Context(), twoRows()), SlowDown, LabelFinished, "not visible")
}

func TestRecordedStateAndCancel(t *testing.T) {
	for _, c := range []struct{ cancel, state string }{{"ok", "ABORTED"}, {"transaction not found", "VISIBLE"}, {"transaction not found", "UNKNOWN"}} {
		mux := http.NewServeMux()
		mux.Handle("POST /api/shop/t/_cancel", replays(t, c.cancel))
		mux.Handle("GET /api/shop/get_load_state", replays(t, c.state))
		state, err := open(t, Options{}, serve(t, mux.ServeHTTP)).Cancel(t.Context(), shop("t"), "l1")
		must(t, err)
		equal(t, state, State(c.state))
	}
	_, err := open(t, Options{}, serve(t, replays(t, "unknown database"))).Cancel(t.Context(), shop("t"), "l1")
	failsAs(t, err, Missing, "database=nodb")
	endsAs(t, open(t, Options{}, serve(t, replays(t, "ABORTED"))).AwaitVisible(t.Context(), "shop", "l1"), Interrupted, Refused)
	endsAs(t, open(t, impatient, serve(t, replays(t, "PREPARE"))).AwaitVisible(t.Context(), "shop", "l1"), Interrupted, LabelRunning)
}

func BenchmarkLoad(b *testing.B) {
	load := twoRows()
	load.Body = nil
	for range 256 {
		load.Body = append(load.Body, bytes.Repeat([]byte("x"), 64<<10))
	}
	client := open(b, Options{}, serve(b, redirectTo(serve(b, succeeds))))
	b.SetBytes(int64(size(load.Body)))
	b.ReportAllocs()
	for b.Loop() {
		must(b, client.Load(b.Context(), load))
	}
}
