package postgres

import (
	"math"
	"time"
)

// pacer spaces out the reads of a busy stream, which doubles what a walsender can emit.
//
// A walsender writes each message on its own, and while the receiver has room each
// write becomes a packet, which takes half of its time. So the stream keeps a small
// receive buffer and leaves it full for a while. The walsender's writes then only add to its
// socket's buffer, and are read in large packets until the stream has caught up again.
//
// The messages' own send times say when that is, and whether the pause was so long that the walsender had to wait.
type pacer struct {
	pause time.Duration
	// Times are in microseconds. sent is the last message's, by the server's clock.
	sent int64
	// transit is the least difference of late between our clock and a message's time.
	transit, transitAt int64
	// The last pause began at began, and ended at ended by the server's clock, when the walsender had been silent for stalled.
	began, ended, stalled int64
	messages              int64 // since then
}

const (
	shortestPause = 2 * time.Millisecond
	// longestPause is about what a walsender at full speed takes to fill its socket's buffer.
	longestPause = 25 * time.Millisecond
	// busyGap is the mean time between messages below which long pauses pay.
	busyGap = 50
	// A message is fresh if it has waited for less than this, and transit is relearnt this often, since clocks drift.
	freshAge, transitLife = 1000, 2_000_000
)

// receiveBuffer is a buffer that is full soon after a pause begins, yet lets through far more than a
// walsender can emit. Over a longer link there is none, and the kernel's own choice stays.
func receiveBuffer(roundTrip time.Duration) (size int, ok bool) {
	const bytesPerSecond, least, most = 200e6, 64_000, 200_000
	size = max(int(roundTrip.Seconds()*bytesPerSecond), least)
	return size, size <= most
}

// observe notes a message and the time at which it was sent.
func (p *pacer) observe(sent int64) {
	if sent >= p.ended && p.sent < p.ended {
		p.stalled = p.ended - p.sent
	}
	p.sent = sent
	p.messages++
}

// next says how long to wait before the next read.
func (p *pacer) next(now int64) time.Duration {
	if p.messages == 0 {
		return 0
	}
	if now-p.transitAt > transitLife {
		p.transit, p.transitAt = math.MaxInt64, now
	}
	if p.transit = min(p.transit, now-p.sent); now-p.sent-p.transit > freshAge {
		return 0
	}
	if p.messages*busyGap < now-p.began || p.stalled > p.pause.Microseconds()/10 {
		p.pause -= p.pause / 5
	} else {
		p.pause += p.pause / 3
	}
	p.pause = min(max(p.pause, shortestPause), longestPause)
	p.began, p.ended, p.stalled, p.messages = now, now+p.pause.Microseconds()-p.transit, 0, 0
	return p.pause
}
