package pipeline

import (
	"testing"
	"time"

	"walrock/internal/change"
)

// admitted counts the loads that ask at every millisecond of a span, from the start, and are let through.
func admitted(lanes int, behind change.LSN, span time.Duration) (loads int) {
	const reached = 1 << 30
	limit := newPace(time.Second).limit(lanes, reached, reached+behind)
	start := time.Now()
	for at := time.Duration(0); at <= span; at += time.Millisecond {
		for limit.AllowN(start.Add(at), 1) {
			loads++
		}
	}
	return loads
}

func TestSmallLoadsKeepToTheirLimit(t *testing.T) {
	for name, c := range map[string]struct {
		lanes           int
		behind          change.LSN
		atOnce, aSecond int
	}{
		"a few tables":         {3, 0, 500, 100},
		"many tables":          {2000, 0, 2000, 100},
		"a little behind":      {2000, 1 << 20, 2000, 100},
		"in a backlog":         {2000, 2 << 20, 25, 25},
		"ahead of the catalog": {3, ^change.LSN(0), 500, 100},
	} {
		atOnce := admitted(c.lanes, c.behind, 0)
		later := admitted(c.lanes, c.behind, 10*time.Second+time.Millisecond) - atOnce
		if atOnce != c.atOnce || later != 10*c.aSecond {
			t.Errorf("%s: %d loads went at once, and %d in the next ten seconds", name, atOnce, later)
		}
	}
}
