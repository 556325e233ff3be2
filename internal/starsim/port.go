package starsim

import (
	"net"
	"sync"
)

// port is a loopback listener that can drop its connections. While it is down it resets new
// ones instead of closing its socket, so that no other process can take its number.
type port struct {
	*net.TCPListener
	mu    sync.Mutex
	down  bool
	conns map[*trackedConn]bool
}

type trackedConn struct {
	*net.TCPConn
	port *port
}

func listen(number int) (*port, error) {
	l, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: number})
	return &port{TCPListener: l, conns: map[*trackedConn]bool{}}, err
}

func (p *port) Accept() (net.Conn, error) {
	for {
		socket, err := p.AcceptTCP()
		if err != nil {
			return nil, err
		}
		if conn := (&trackedConn{socket, p}); p.admit(conn) {
			return conn, nil
		}
	}
}

func (p *port) admit(conn *trackedConn) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.down {
		conn.reset()
		return false
	}
	p.conns[conn] = true
	return true
}

func (p *port) setDown(down bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.down = down; down {
		for conn := range p.conns {
			conn.reset()
		}
		clear(p.conns)
	}
}

func (c *trackedConn) reset() {
	_ = c.SetLinger(0)
	_ = c.TCPConn.Close()
}

func (c *trackedConn) Close() error {
	c.port.mu.Lock()
	delete(c.port.conns, c)
	c.port.mu.Unlock()
	return c.TCPConn.Close()
}
