package web

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"time"

	"walrock/internal/pipeline"
	"walrock/internal/plan"
)

func TestServeAnswersLocalNamesAndEndsWithItsContext(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error)
	go func() { ended <- Serve(ctx, listener, testConfig(), &pipeline.Monitor{}, "v1") }()

	for host, want := range map[string]int{"127.0.0.1:8181": 200, "[::1]:8181": 200, "LocalHost": 200, "site.example:8181": 421} {
		request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+listener.Addr().String()+"/page/data.json", nil)
		request.Host = host
		answer, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if answer.Body.Close(); answer.StatusCode != want {
			t.Errorf("Host %s: %s, want %d", host, answer.Status, want)
		}
	}
	cancel()
	if err := <-ended; err != nil {
		t.Error(err)
	}
}

func TestProbes(t *testing.T) {
	for phase, want := range map[pipeline.Phase]int{
		pipeline.Streaming: 200, pipeline.Standby: 200, pipeline.Starting: 503, pipeline.Retrying: 503, pipeline.Halted: 503,
	} {
		s := siteOf(inPhase(phase, ""))
		if ready, alive := get(t, s, "/readyz").Code, get(t, s, "/healthz").Code; ready != want || alive != 200 {
			t.Errorf("%s: /readyz %d and /healthz %d, want %d and 200", phase, ready, alive, want)
		}
	}
}

func TestEveryPathIsReadOnlyAndTellsNoSecret(t *testing.T) {
	s := siteOf(troubled())
	paths := []string{"/", "/metrics", "/healthz", "/readyz", "/page/data.json"}
	files, _ := fs.Glob(page, "page/*") // The pattern is well formed.
	for _, file := range files {
		if file != "page/index.html" { // It is served as /.
			paths = append(paths, "/"+file)
		}
	}
	for _, path := range paths {
		answer := get(t, s, path)
		if answer.Code != 200 || !strings.HasPrefix(answer.Header().Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("GET %s: %d %v", path, answer.Code, answer.Header())
		}
		for _, secret := range []string{rowValue, password} {
			if strings.Contains(answer.Body.String(), secret) {
				t.Errorf("%s shows %q", path, secret)
			}
		}
		answer = httptest.NewRecorder()
		if s.handler().ServeHTTP(answer, httptest.NewRequest(http.MethodPost, path, nil)); answer.Code != http.StatusMethodNotAllowed {
			t.Errorf("POST %s: %d", path, answer.Code)
		}
	}
}

func TestVerdictIsTheWorstThingTrue(t *testing.T) {
	with := func(edit func(*pipeline.Snapshot)) pipeline.Snapshot {
		s := healthy()
		edit(&s)
		return s
	}
	for want, s := range map[verdict]pipeline.Snapshot{
		{good, "All 5 tables are live"}:              healthy(),
		{good, "The table is live"}:                  streaming("t"),
		{quiet, "No table to replicate"}:             streaming(),
		{quiet, "Standing by"}:                       inPhase(pipeline.Standby, "the slot is active"),
		{busy, "2 tables are being copied"}:          copying(),
		{bad, "1 table is stopped"}:                  troubled(),
		{bad, "Not replicating"}:                     inPhase(pipeline.Retrying, "down"),
		{bad, "Halted until a resync"}:               inPhase(pipeline.Halted, "another cluster"),
		{bad, "StarRocks takes no loads"}:            inPhase(pipeline.Streaming, "down"),
		{warning, "StarRocks is behind"}:             with(func(s *pipeline.Snapshot) { s.Sinks[0].Lag = 62 * time.Second }),
		{warning, "The slot is near its WAL limit"}:  with(func(s *pipeline.Snapshot) { s.Slot.Headroom = new(int64(-1)) }),
		{warning, "1 table differs from its source"}: with(func(s *pipeline.Snapshot) { s.Tables[0].State = plan.Differs }),
		{good, "All 4 tables are live"}:              with(func(s *pipeline.Snapshot) { s.Tables[0].State, s.Tables[0].Gone = plan.Stopped, true }),
	} {
		if got := judge(s, time.Second); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestProblemsAreGroupedWithTheWorstFirst(t *testing.T) {
	s := troubled()
	s.Tables[6].State, s.Tables[6].Reason = s.Tables[0].State, s.Tables[0].Reason
	var got []string
	for _, p := range problems(s) {
		got = append(got, fmt.Sprint(p.Tone, p.Tables, p.Fix))
	}
	want := []string{
		`bad[public.events]ALTER TABLE "public"."events" REPLICA IDENTITY FULL;`,
		"warning[]mend what holds the slot back, or raise max_slot_wal_keep_size",
		"warning[public.customers public.订单]widen the column",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
	if found := problems(inPhase(pipeline.Standby, "the slot is active")); len(found) > 0 {
		t.Errorf("a standby has the problem %+v", found[0])
	}
}

func TestHistoryIsBoundedAndSentOnce(t *testing.T) {
	now := time.Now()
	s := &site{testConfig(), "v1", newRecorder(healthy, func() time.Time { return now })}
	for range 3 * historySpan / (sampleGap / 3) {
		now = now.Add(sampleGap / 3)
		s.recorder.look()
	}
	samples := func(after int64) []sample {
		var v view
		if err := json.Unmarshal(get(t, s, fmt.Sprint("/page/data.json?after=", after)).Body.Bytes(), &v); err != nil {
			t.Fatal(err)
		}
		return v.Samples
	}
	all := samples(0)
	if len(all) != int(historySpan/sampleGap) {
		t.Fatalf("%d samples are kept", len(all))
	}
	want := []sample{{Time: all[len(all)-1].Time, Copied: 5015, Changed: 3000, Streaming: true, Lag: 1, Retained: 48 << 20}}
	if got := samples(all[len(all)-2].Time); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
