package starrocks

import (
	"sync"
	"time"
)

// A redirect costs both sides a new connection, which is much of a small load's cost. So one serves
// a few such loads: few enough that the front ends still spread them, and soon steer them from a node.
const (
	smallLoad        = 1 << 20
	loadsPerRedirect = 16
	redirectLife     = time.Second
)

// recentBackend is the back end to which a small load was last redirected.
type recentBackend struct {
	mutex sync.Mutex
	to    endpoint
	until time.Time
	left  int
}

func (b *recentBackend) note(to endpoint) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.to, b.until, b.left = to, time.Now().Add(redirectLife), loadsPerRedirect-1
}

func (b *recentBackend) use() (to endpoint, ok bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.left--
	return b.to, b.left >= 0 && time.Now().Before(b.until)
}

func (b *recentBackend) forget() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.left = 0
}
