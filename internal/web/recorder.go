package web

import (
	"context"
	"slices"
	"sync"
	"time"

	"walrock/internal/clock"
	"walrock/internal/pipeline"
)

const (
	historySpan = time.Hour
	// sampleGap bounds the history's size, however many are looking.
	sampleGap = 1500 * time.Millisecond
	// With nobody looking, samples are taken the less often the more tables there are, as each costs a snapshot.
	idleGap, idleGapPerTable = 5 * time.Second, 25 * time.Millisecond
)

// sample is one point of the charts. The counts are totals, so that a rate is right over any gap.
type sample struct {
	Time    int64 `json:"time"` // Unix milliseconds
	Copied  int64 `json:"copied"`
	Changed int64 `json:"changed"`
	// Lag and Retained are unknown unless Streaming.
	Streaming bool    `json:"streaming"`
	Lag       float64 `json:"lag"`
	Retained  int64   `json:"retained"`
}

func sampleOf(s pipeline.Snapshot, at time.Time) sample {
	total := s.Total()
	return sample{Time: at.UnixMilli(), Copied: total.CopiedRows + total.MendedRows, Changed: total.StreamedRows,
		Streaming: s.Phase == pipeline.Streaming, Lag: total.Lag.Seconds(), Retained: s.Slot.Retained}
}

// recorder takes the snapshots, and keeps the charts' history so that it outlives a reload.
type recorder struct {
	snapshot func() pipeline.Snapshot
	now      func() time.Time
	started  time.Time

	mu      sync.Mutex
	samples []sample
}

func newRecorder(snapshot func() pipeline.Snapshot, now func() time.Time) *recorder {
	return &recorder{snapshot: snapshot, now: now, started: now()}
}

func (r *recorder) run(ctx context.Context) {
	for ctx.Err() == nil {
		_ = clock.Sleep(ctx, idleGap+time.Duration(len(r.look().Tables))*idleGapPerTable) // it fails only when ctx ends
	}
}

// look takes a snapshot. Lookers take turns, so that totals never seem to fall.
func (r *recorder) look() pipeline.Snapshot {
	r.mu.Lock()
	defer r.mu.Unlock()
	s, now := r.snapshot(), r.now()
	if n := len(r.samples); n == 0 || now.UnixMilli()-r.samples[n-1].Time >= sampleGap.Milliseconds() {
		r.samples = append(samplesAfter(r.samples, now.Add(-historySpan).UnixMilli()), sampleOf(s, now))
	}
	return s
}

func (r *recorder) history(after int64) []sample {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(samplesAfter(r.samples, after))
}

func samplesAfter(samples []sample, after int64) []sample {
	if first := slices.IndexFunc(samples, func(s sample) bool { return s.Time > after }); first >= 0 {
		return samples[first:]
	}
	return nil
}
