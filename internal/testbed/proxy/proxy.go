// Package proxy is a loopback TCP proxy whose link a test can cut, stall or lengthen.
package proxy

import (
	"bytes"
	"net"
	"sync"
	"time"
)

const (
	chunkSize = 64 << 10
	// chunksInFlight bounds what a delayed link holds, as a TCP window does: up to 16 MiB each way.
	chunksInFlight = 256
)

// A Proxy forwards connections to one address. Its methods may be called concurrently.
type Proxy struct {
	target   string
	listener net.Listener
	workers  sync.WaitGroup

	mu      sync.Mutex
	changed *sync.Cond
	links   map[*link]struct{}
	down    bool
	stalled bool
	delay   time.Duration
}

type link struct{ client, server *net.TCPConn }

type chunk struct {
	data []byte
	due  time.Time
}

// Start listens on a free loopback port and forwards to target.
func Start(target string) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &Proxy{target: target, listener: listener, links: map[*link]struct{}{}}
	p.changed = sync.NewCond(&p.mu)
	p.workers.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			p.workers.Go(func() { p.serve(client.(*net.TCPConn)) })
		}
	})
	return p, nil
}

// Addr returns the host:port to connect to.
func (p *Proxy) Addr() string { return p.listener.Addr().String() }

// Cut resets the open connections. New ones work.
func (p *Proxy) Cut() { p.change(p.resetAll) }

// Down resets the open connections, and each new one until Heal.
func (p *Proxy) Down() { p.change(func() { p.down = true; p.resetAll() }) }

// Stall keeps connections open and passes nothing, not even a close, until Heal.
func (p *Proxy) Stall() { p.change(func() { p.stalled = true }) }

// Delay adds to each direction's latency, so a round trip takes twice d longer.
func (p *Proxy) Delay(d time.Duration) { p.change(func() { p.delay = d }) }

// Heal undoes Down, Stall and Delay.
func (p *Proxy) Heal() { p.change(func() { p.down, p.stalled, p.delay = false, false, 0 }) }

// Open counts the connections being forwarded.
func (p *Proxy) Open() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.links)
}

// Close ends the proxy and its connections.
func (p *Proxy) Close() {
	p.listener.Close()
	p.Down()
	p.workers.Wait()
}

func (p *Proxy) change(apply func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	apply()
	p.changed.Broadcast()
}

func (p *Proxy) resetAll() {
	for l := range p.links {
		reset(l.client)
		reset(l.server)
	}
	clear(p.links)
}

func reset(conn *net.TCPConn) {
	_ = conn.SetLinger(0) // Fails only if it is closed already.
	conn.Close()
}

func (p *Proxy) serve(client *net.TCPConn) {
	defer client.Close()
	server, err := net.Dial("tcp", p.target)
	if err != nil {
		return
	}
	defer server.Close()
	l := &link{client, server.(*net.TCPConn)}
	p.change(func() {
		p.links[l] = struct{}{}
		if p.down {
			p.resetAll()
		}
	})
	var directions sync.WaitGroup
	directions.Go(func() { p.forward(l, l.client, l.server) })
	directions.Go(func() { p.forward(l, l.server, l.client) })
	directions.Wait()
	p.change(func() { delete(p.links, l) })
}

func (p *Proxy) forward(l *link, from, to *net.TCPConn) {
	chunks := make(chan chunk, chunksInFlight)
	go func() {
		defer close(chunks)
		buffer := make([]byte, chunkSize)
		for {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			chunks <- chunk{bytes.Clone(buffer[:n]), time.Now().Add(p.awaitFlow(l))}
		}
	}()
	for c := range chunks {
		time.Sleep(time.Until(c.due))
		p.awaitFlow(l)
		if _, err := to.Write(c.data); err != nil {
			from.Close() // Ends the reader, and so this loop.
		}
	}
	p.awaitFlow(l)
	_ = to.CloseWrite() // The peer may have gone.
}

// awaitFlow waits out a stall, unless the link is cut meanwhile, and returns the present delay.
func (p *Proxy) awaitFlow(l *link) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	for {
		if _, open := p.links[l]; !open || !p.stalled {
			return p.delay
		}
		p.changed.Wait()
	}
}
