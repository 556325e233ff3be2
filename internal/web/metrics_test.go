package web

import (
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"

	"walrock/internal/pipeline"
)

func scrape(t *testing.T, s pipeline.Snapshot) string {
	t.Helper()
	return get(t, siteOf(s), "/metrics").Body.String()
}

func TestMetrics(t *testing.T) {
	s := troubled()
	s.Tables[6].Sink = "not UTF-8: \xff"
	text := scrape(t, s)
	for line := range strings.Lines(`walrock_build_info{slot="warehouse",version="v1.2.3"} 1
walrock_phase{phase="streaming",slot="warehouse"} 1
walrock_phase{phase="standby",slot="warehouse"} 0
walrock_rows_total{kind="copied",slot="warehouse",table="shop.订单"} 1000
walrock_rows_total{kind="streamed",slot="warehouse",table="shop.events"} 400
walrock_rows_total{kind="mended",slot="warehouse",table="shop.<img src=x onerror=\"document.title='run'\">"} 3
walrock_errors_total{slot="warehouse",table="shop.events"} 1
walrock_loads_total{slot="warehouse"} 70
walrock_loaded_bytes_total{slot="warehouse"} 35000
walrock_altered_values_total{slot="warehouse"} 14
walrock_sink_up{slot="warehouse"} 1
walrock_lag_seconds{slot="warehouse"} 1
walrock_queued_bytes{slot="warehouse"} 716800
walrock_slot_retained_bytes{slot="warehouse"} 5.0331648e+07
walrock_slot_headroom_bytes{slot="warehouse"} 1.6777216e+07
walrock_tables{slot="warehouse",state="live"} 3
walrock_tables{slot="warehouse",state="stopped"} 1
walrock_table_state{slot="warehouse",source="public.old_carts",state="gone",table="shop.old_carts"} 1
walrock_table_lag_seconds{slot="warehouse",table="shop.events"} 0.25
walrock_table_set_aside_rows{slot="warehouse",source="public.customers",table="shop.customers"} 1
walrock_table_copy_progress_ratio{slot="warehouse",source="public.orders",table="shop.orders"} 0.25
`) {
		if !strings.Contains(text, "\n"+line) {
			t.Errorf("missing: %s", line)
		}
	}
	if faults, err := promlint.New(strings.NewReader(text)).Lint(); err != nil || len(faults) > 0 {
		t.Error(faults, err)
	}
}

func TestGaugesAreNotShownStale(t *testing.T) {
	text := scrape(t, inPhase(pipeline.Retrying, "down"))
	for name, want := range map[string]bool{"walrock_rows_total": true, "walrock_lag_seconds": false, "walrock_slot_retained_bytes": false, "walrock_tables": false} {
		if strings.Contains(text, name) != want {
			t.Errorf("while retrying, %s should be shown: %t", name, want)
		}
	}
}
