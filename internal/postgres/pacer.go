package postgres

import (
	"net"
	"time"
)

// pacer spaces out reads of a busy stream. The walsender writes each message on
// its own, and a reader that wakes for each costs both sides a packet and a switch.
type pacer struct {
	lastRead time.Time
	busy     bool
}

const readPause = 2 * time.Millisecond

func newPacer(net.Conn) pacer { return pacer{} }

func (p *pacer) wait() {
	if p.busy {
		time.Sleep(readPause)
	}
}

func (p *pacer) observe(bytes int) {
	now := time.Now()
	p.busy = now.Sub(p.lastRead) < 2*readPause && bytes < streamBuffer/2
	p.lastRead = now
}
