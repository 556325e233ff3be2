package web

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"walrock/internal/pipeline"
	"walrock/internal/status"
)

type metric struct {
	*prometheus.Desc
	kind prometheus.ValueType
}

func gauge(name, help string, labels ...string) metric {
	return metric{prometheus.NewDesc(name, help, labels, nil), prometheus.GaugeValue}
}

func counter(name, help string, labels ...string) metric {
	return metric{prometheus.NewDesc(name, help, labels, nil), prometheus.CounterValue}
}

// The label table is always a sink table.
var (
	buildInfo = gauge("walrock_build_info", "Always 1.", "version")
	phase     = gauge("walrock_phase", "1 for what the process is doing, and 0 for the other phases.", "phase")

	rows          = counter("walrock_rows_total", "Rows loaded, deletes included.", "table", "kind")
	failures      = counter("walrock_errors_total", "Failed attempts to load, copy or alter a table.", "table")
	loads         = counter("walrock_loads_total", "Stream Loads committed.")
	loadedBytes   = counter("walrock_loaded_bytes_total", "Size of the Stream Loads committed.")
	alteredValues = counter("walrock_altered_values_total", "Values rounded, cut or made NULL, as the pipeline file asks.")

	sinkUp       = gauge("walrock_sink_up", "0 while StarRocks takes no loads, else 1.")
	lag          = gauge("walrock_lag_seconds", "Age of the oldest commit that has been read and is not yet loaded.")
	queuedBytes  = gauge("walrock_queued_bytes", "Memory taken by changes that wait to be loaded.")
	retained     = gauge("walrock_slot_retained_bytes", "WAL that the slot keeps on PostgreSQL's disk.")
	headroom     = gauge("walrock_slot_headroom_bytes", "WAL that may still be written before PostgreSQL gives up the slot, if it has a limit.")
	tableCount   = gauge("walrock_tables", "Source tables in each state.", "state")
	tableState   = gauge("walrock_table_state", "1 for the state that a source table is in.", "source", "table", "state")
	tableLag     = gauge("walrock_table_lag_seconds", "The lag of one sink table.", "table")
	setAside     = gauge("walrock_table_set_aside_rows", "Rows that do not fit the sink table, if there are any.", "source", "table")
	copyProgress = gauge("walrock_table_copy_progress_ratio", "How far a running copy has come, from 0 to 1.", "source", "table")
)

func (s *site) metrics() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	prometheus.WrapRegistererWith(prometheus.Labels{"slot": s.cfg.Source.Slot}, registry).MustRegister(collector{s})
	// One table with a name that Prometheus cannot take must not cost the others their metrics.
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError, MaxRequestsInFlight: 8})
}

type collector struct{ *site }

// Describe describes nothing: which metrics there are depends on the phase.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(metrics chan<- prometheus.Metric) {
	s, out := c.recorder.look(), output(metrics)
	out.add(buildInfo, 1, c.version)
	for _, p := range []pipeline.Phase{pipeline.Starting, pipeline.Standby, pipeline.Streaming, pipeline.Retrying, pipeline.Halted} {
		out.add(phase, oneIf(s.Phase == p), string(p))
	}
	out.addCounters(s)
	// In any other phase the gauges would be stale, and a lag of 0 would read as good news.
	if s.Phase == pipeline.Streaming {
		out.addGauges(s)
	}
}

type output chan<- prometheus.Metric

func (out output) add(m metric, value float64, labels ...string) {
	made, err := prometheus.NewConstMetric(m.Desc, m.kind, value, labels...)
	if err != nil {
		made = prometheus.NewInvalidMetric(m.Desc, err)
	}
	out <- made
}

func (out output) addCounters(s pipeline.Snapshot) {
	for _, sink := range s.Sinks {
		name := sink.Name.String()
		out.add(rows, float64(sink.CopiedRows), name, "copied")
		out.add(rows, float64(sink.StreamedRows), name, "streamed")
		out.add(rows, float64(sink.MendedRows), name, "mended")
		out.add(failures, float64(sink.Errors), name)
	}
	total := s.Total()
	out.add(loads, float64(total.Loads))
	out.add(loadedBytes, float64(total.Bytes))
	out.add(alteredValues, float64(total.AlteredValues))
}

func (out output) addGauges(s pipeline.Snapshot) {
	out.add(sinkUp, oneIf(s.Trouble == ""))
	out.add(lag, s.Total().Lag.Seconds())
	out.add(queuedBytes, float64(s.QueuedBytes))
	out.add(retained, float64(s.Slot.Retained))
	if s.Slot.Headroom != nil {
		out.add(headroom, float64(*s.Slot.Headroom))
	}
	counts := status.Counts(s.Tables)
	for _, state := range status.States {
		out.add(tableCount, float64(counts[state]), string(state))
	}
	for _, sink := range s.Sinks {
		out.add(tableLag, sink.Lag.Seconds(), sink.Name.String())
	}
	for _, t := range s.Tables {
		out.add(tableState, 1, t.Source, t.Sink, string(status.StateOf(t)))
		if len(t.SetAside) > 0 {
			out.add(setAside, float64(len(t.SetAside)), t.Source, t.Sink)
		}
		if t.Progress != nil {
			out.add(copyProgress, min(float64(t.Progress.Bytes)/float64(t.Progress.TotalBytes), 1), t.Source, t.Sink)
		}
	}
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
