package web

import (
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/pipeline"
	"walrock/internal/plan"
	"walrock/internal/postgres"
)

const (
	rowValue = "alice@example.com"
	markup   = `<img src=x onerror="document.title='run'">`
	password = "hunter2"
)

func testConfig() *config.Config {
	return &config.Config{
		Pipeline: config.Pipeline{Name: "Shop to warehouse"},
		Source:   config.Source{Host: "pg.internal", Port: 5432, Database: "shop", Slot: "warehouse", Password: config.NewSecret(password)},
		Sink:     config.Sink{QueryAddresses: []string{"starrocks.internal:9030"}, FlushInterval: time.Second, Password: config.NewSecret(password)},
	}
}

func streaming(names ...string) pipeline.Snapshot {
	s := pipeline.Snapshot{Phase: pipeline.Streaming, Slot: postgres.Slot{Exists: true, Retained: 48 << 20}, QueuedBytes: 700 << 10}
	for i, name := range names {
		sink := change.TableName{Schema: "shop", Name: name}
		s.Tables = append(s.Tables, plan.TableStatus{Source: "public." + name, Sink: sink.String(), SinkName: sink, State: plan.Live})
		s.Sinks = append(s.Sinks, pipeline.SinkActivity{Name: sink, CopiedRows: 1000, StreamedRows: int64(200 * (i + 1)), MendedRows: 3,
			Loads: 10, Bytes: 5000, Errors: int64(i % 2), AlteredValues: 2, Lag: time.Duration(i%5) * 250 * time.Millisecond})
	}
	return s
}

func healthy() pipeline.Snapshot {
	s := streaming("customers", "order_items", "orders", "payments", "products")
	s.Events = []pipeline.Event{{Time: time.Now(), Table: "shop.orders", Text: "added column coupon"}}
	return s
}

func copying() pipeline.Snapshot {
	s := healthy()
	s.Tables[1].State, s.Tables[1].Reason = plan.Copying, "it is new"
	s.Tables[1].Progress = &plan.Progress{Rows: 1000, Bytes: 3 << 30, TotalBytes: 8 << 30}
	s.Tables[3].State, s.Tables[3].Reason = plan.Copying, "its copy has not begun"
	return s
}

// troubled has every metric, every state, a row value and a name that looks like markup.
func troubled() pipeline.Snapshot {
	s := streaming("customers", "events", "old_carts", "orders", "payments", markup, "订单")
	s.Slot.Headroom = new(int64(16 << 20))
	s.Tables[0].State, s.Tables[0].Reason = plan.Differs, "1 row is set aside; column email: the value is too long. Fix: widen the column"
	s.Tables[0].SetAside = []plan.SetAside{{Key: rowValue, Column: "email", Reason: "the value is too long", Fix: "widen the column"}}
	s.Tables[1].State, s.Tables[1].Reason = plan.Stopped, `public.events has no replica identity. Fix: ALTER TABLE "public"."events" REPLICA IDENTITY FULL;`
	s.Tables[2].State, s.Tables[2].Gone, s.Tables[2].Reason = plan.Stopped, true, "the source table was dropped or renamed, and its rows stay"
	s.Tables[3].State, s.Tables[3].Reason, s.Tables[3].Progress = plan.Copying, "it is new", &plan.Progress{Bytes: 1 << 20, TotalBytes: 4 << 20}
	s.Tables[4].Notes, s.Tables[4].Altered = []string{"the projection leaves out card_number"}, 2
	s.Events = []pipeline.Event{{Time: time.Now(), Table: "shop." + markup, Text: "added column " + markup}}
	return s
}

func thousand() pipeline.Snapshot {
	names := make([]string, 1000)
	for i := range names {
		names[i] = fmt.Sprint("tenant_", i)
	}
	s := streaming(names...)
	for i := 700; i < 710; i++ {
		s.Tables[i].State, s.Tables[i].Reason = plan.Stopped, fmt.Sprintf("cause %d. Fix: mend it", max(i, 704))
	}
	return s
}

func inPhase(phase pipeline.Phase, trouble string) pipeline.Snapshot {
	s := healthy()
	s.Phase, s.Trouble = phase, trouble
	return s
}

// siteOf shows s, after ten minutes of made-up history that lead up to it.
func siteOf(s pipeline.Snapshot) *site {
	r := newRecorder(func() pipeline.Snapshot { return s }, time.Now)
	point := sampleOf(s, r.started)
	for i := range 120 {
		wave := 1 + math.Sin(float64(i)/7)/3
		point.Time, point.Changed = point.Time-5000, point.Changed-int64(9000*wave)
		point.Streaming, point.Lag, point.Retained = true, 0.7*wave, int64(i%30+20)<<20
		r.samples = append([]sample{point}, r.samples...)
	}
	r.started = time.UnixMilli(point.Time)
	return &site{testConfig(), "v1.2.3", r}
}

func get(t *testing.T, s *site, path string) *httptest.ResponseRecorder {
	t.Helper()
	answer := httptest.NewRecorder()
	s.handler().ServeHTTP(answer, httptest.NewRequest(http.MethodGet, path, nil))
	return answer
}
