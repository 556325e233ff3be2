package web

import (
	"strings"
	"time"

	"walrock/internal/change"
	"walrock/internal/pipeline"
	"walrock/internal/plan"
	"walrock/internal/status"
)

// view is all that the page is told. It names its fields one by one, so that no row value can come along.
type view struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Source  string `json:"source"`
	Sink    string `json:"sink"`
	Slot    string `json:"slot"`
	// Started, Now and FlushInterval are in milliseconds.
	Started       int64 `json:"started"`
	Now           int64 `json:"now"`
	FlushInterval int64 `json:"flushInterval"`

	Phase    pipeline.Phase   `json:"phase"`
	Verdict  verdict          `json:"verdict"`
	Headroom *int64           `json:"headroom,omitempty"`
	Queued   int64            `json:"queued"`
	Problems []*problem       `json:"problems,omitempty"`
	Tables   []table          `json:"tables,omitempty"`
	Events   []pipeline.Event `json:"events,omitempty"`
	Samples  []sample         `json:"samples,omitempty"`
}

// table is a source table. Rows and Lag are its sink table's.
type table struct {
	Source   string         `json:"source"`
	Sink     string         `json:"sink"`
	State    plan.State     `json:"state"`
	Reason   string         `json:"reason,omitempty"`
	Notes    []string       `json:"notes,omitempty"`
	Progress *plan.Progress `json:"progress,omitempty"`
	Rows     int64          `json:"rows"`
	Lag      float64        `json:"lag"`
}

func (s *site) view(after int64) view {
	now, source := s.recorder.look(), s.cfg.Source
	v := view{
		Name: s.cfg.Pipeline.Name, Version: s.version, Slot: source.Slot,
		Source:  source.Address() + "/" + source.Database,
		Sink:    strings.Join(s.cfg.Sink.QueryAddresses, ", "),
		Started: s.recorder.started.UnixMilli(), Now: s.recorder.now().UnixMilli(), FlushInterval: s.cfg.Sink.FlushInterval.Milliseconds(),
		Phase: now.Phase, Verdict: judge(now, s.cfg.Sink.FlushInterval), Headroom: now.Slot.Headroom, Queued: now.QueuedBytes,
		Problems: problems(now), Events: now.Events, Samples: s.recorder.history(after),
	}
	sinks := map[change.TableName]pipeline.SinkActivity{}
	for _, sink := range now.Sinks {
		sinks[sink.Name] = sink
	}
	for _, t := range now.Tables {
		sink := sinks[t.SinkName]
		v.Tables = append(v.Tables, table{t.Source, t.Sink, status.StateOf(t), t.Reason, status.Notes(t), t.Progress,
			sink.Rows(), sink.Lag.Round(time.Millisecond).Seconds()})
	}
	return v
}
