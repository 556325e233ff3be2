package screen

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"walrock/internal/clock"
	"walrock/internal/pipeline"
	"walrock/internal/plan"
	"walrock/internal/status"
	"walrock/internal/words"
)

const (
	mostBars = 8
	barWidth = 20
	// rateWindow spans a few waves of a copy, each of which reports only at its end.
	rateWindow = 10 * time.Second
)

// meter gives the recent rate of a count.
type meter struct{ readings []reading }

type reading struct {
	at    time.Time
	count int64
}

// rate takes a reading, and gives the rise per second. It starts afresh if the count falls.
func (m *meter) rate(now time.Time, count int64, window time.Duration) float64 {
	if n := len(m.readings); n > 0 && count < m.readings[n-1].count {
		m.readings = nil
	}
	m.readings = append(m.readings, reading{now, count})
	for len(m.readings) > 2 && now.Sub(m.readings[1].at) >= window {
		m.readings = m.readings[1:]
	}
	if first := m.readings[0]; now.After(first.at) {
		return float64(count-first.count) / now.Sub(first.at).Seconds()
	}
	return 0
}

func bar(done, total int64) span {
	filled := int(min(barWidth*done/max(total, 1), barWidth))
	return cyan.f("%s%s %3d%%", strings.Repeat("█", filled), strings.Repeat("░", barWidth-filled), min(100*done/max(total, 1), 100))
}

// bars has a line for each of the first few tables that are being copied, those under way first.
func (l *Live) bars(now time.Time, tables []plan.TableStatus) []line {
	copying := beingCopied(tables)
	rank := func(t plan.TableStatus) int {
		if t.Progress == nil {
			return 0
		}
		return 1 + int(min(t.Progress.Bytes, 1))
	}
	slices.SortStableFunc(copying, func(a, b plan.TableStatus) int { return rank(b) - rank(a) })
	var rows []line
	meters := map[string]*meter{}
	for _, t := range copying[:min(len(copying), mostBars)] {
		p, name := t.Progress, t.Source+" "+t.Sink
		if p == nil {
			rows = append(rows, line{plain.of(t.Source), dim.of(t.Reason)})
			continue
		}
		if meters[name] = l.copies[name]; meters[name] == nil {
			meters[name] = &meter{}
		}
		facts := words.Size(p.TotalBytes)
		if perSecond := meters[name].rate(now, p.Bytes, rateWindow); perSecond > 0 {
			left := time.Duration(float64(p.TotalBytes-p.Bytes) / perSecond * float64(time.Second))
			facts = humanize.Comma(int64(perSecond*float64(p.Rows)/float64(p.Bytes))) + " rows/s  ETA " + left.Round(time.Second).String()
		}
		rows = append(rows, line{plain.of(t.Source), bar(p.Bytes, p.TotalBytes), plain.of(facts)})
	}
	l.copies = meters
	if rows = columns(rows); len(copying) > mostBars {
		rows = append(rows, line{dim.f("and %d more", len(copying)-mostBars)})
	}
	return rows
}

// Waiting shows the tables that a verb waits for. Only one goroutine may call it.
func (l *Live) Waiting(r status.Report) {
	summary := append(tally(r.Tables), dim.f("  %s behind", words.Size(r.Slot.LagBytes)))
	switch {
	case r.Error != "":
		summary = line{yellow.of("waiting for StarRocks: " + r.Error)}
	case !r.Slot.Active:
		summary = line{yellow.of("waiting for a process to take the slot")}
	case r.Requests > 0:
		summary = line{plain.of("waiting for the process to take up the request")}
	}
	l.show(append(l.bars(time.Now(), r.Tables), summary))
}

// Comparing shows how many tables have been compared.
func (l *Live) Comparing(done, total int) {
	l.show([]line{{bar(int64(done), int64(total)), plain.f("  %d of %s compared", done, words.Plural(total, "table"))}})
}

// Watch shows a running pipeline until ctx ends: its copies, then its lag.
func (l *Live) Watch(ctx context.Context, monitor *pipeline.Monitor) {
	defer l.Clear()
	var loaded meter
	for l.terminal && clock.Sleep(ctx, 250*time.Millisecond) == nil {
		l.show(l.running(time.Now(), monitor.Snapshot(), &loaded))
	}
}

func (l *Live) running(now time.Time, s pipeline.Snapshot, loaded *meter) []line {
	if s.Phase != pipeline.Streaming {
		return []line{{}, {yellow.of(string(s.Phase)), plain.of("  " + s.Trouble)}}
	}
	total := s.Total()
	lines := append([]line{{}}, l.bars(now, s.Tables)...)
	if s.Trouble != "" {
		lines = append(lines, line{red.of(s.Trouble)})
	}
	return append(lines, append(tally(s.Tables), plain.f("   lag %.1f s   %s rows/s   WAL kept %s",
		total.Lag.Seconds(), humanize.Comma(int64(loaded.rate(now, total.Rows(), rateWindow/2))), words.Size(s.Slot.Retained))))
}
