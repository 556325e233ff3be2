package postgres

import (
	"testing"
	"time"
)

// paced plays two seconds of a sender that writes a message every so many microseconds while
// it has room for them. It returns the share of its time that it worked, and the last pause.
func paced(every, room int64) (share float64, pause time.Duration) {
	const skew, end = 123_456_789, 2_000_000
	var p pacer
	var now, next, sent int64
	for now < end {
		now = max(now, next)
		for queued := int64(0); next <= now; next += every {
			if queued++; queued > room {
				next = now
				break
			}
			p.observe(next + skew)
			sent++
		}
		if wait := p.next(now); wait > 0 {
			now, pause = now+wait.Microseconds(), wait
		}
	}
	return float64(sent*every) / float64(now), pause
}

func TestPausesSuitTheSender(t *testing.T) {
	if share, pause := paced(5, 1<<20); share < 0.98 || pause != longestPause {
		t.Errorf("a busy sender worked %.2f of the time, under pauses of %v", share, pause)
	}
	if _, pause := paced(1000, 1<<20); pause != shortestPause {
		t.Errorf("a quiet sender got pauses of %v", pause)
	}
	if share, _ := paced(5, 1000); share < 0.7 {
		t.Errorf("a sender with a small buffer worked only %.2f of the time", share)
	}
}
