package pipeline

import (
	"math"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"walrock/internal/change"
)

const (
	// loadsPerSecond bounds the loads that are not full, of all lanes together.
	loadsPerSecond = 100
	// burstLoads, or one for each lane, may go at once after a lull in them, as at the end of a backlog.
	burstLoads = 5 * loadsPerSecond
	// backlogLoadsPerSecond holds while the stream is far behind. What a load brings
	// is old in any case, and to wait makes it larger.
	backlogLoadsPerSecond = 25
	// backlogWAL is how far behind that is.
	backlogWAL   = 1 << 20
	mostSlowdown = 16
	// recovery is how long StarRocks must not push back for the slowdown to halve.
	recovery = 5 * time.Second
)

// pace slows all lanes together when many are busy, or when StarRocks pushes back.
type pace struct {
	loads, backlogLoads *rate.Limiter
	// door is held by the lane whose load is next.
	door chan struct{}
	base time.Duration

	mu       sync.Mutex
	slowdown int
	since    time.Time
}

func newPace(interval time.Duration) *pace {
	// A limiter starts full, and limit cuts that down to size.
	return &pace{loads: rate.NewLimiter(loadsPerSecond, math.MaxInt32), backlogLoads: rate.NewLimiter(backlogLoadsPerSecond, backlogLoadsPerSecond),
		door: make(chan struct{}, 1), base: interval, slowdown: 1}
}

// limit is the limit on the loads of so many lanes, for a stream that has reached a position when the WAL had lately got to another.
func (p *pace) limit(lanes int, reached, written change.LSN) *rate.Limiter {
	p.loads.SetBurst(max(burstLoads, lanes))
	if isFarBehind(reached, written) {
		return p.backlogLoads
	}
	return p.loads
}

func isFarBehind(reached, written change.LSN) bool { return written > reached+backlogWAL }

// interval is the time from one load of a lane to its next.
func (p *pace) interval() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.slowdown > 1 && time.Since(p.since) > recovery {
		p.slowdown, p.since = p.slowdown/2, p.since.Add(recovery)
	}
	return p.base * time.Duration(p.slowdown)
}

func (p *pace) pushedBack() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.since) > p.base {
		p.slowdown, p.since = min(2*p.slowdown, mostSlowdown), time.Now()
	}
}
