package starrocks

import (
	"bufio"
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"time"
)

const (
	// longestAnswer is far above any reply of StarRocks, headers included.
	longestAnswer = 1 << 20
	// stretch is how much of a body must go out within one request timeout.
	stretch = 4 << 20
)

// A wire is one HTTP/1.1 connection. http.Transport will not do for loads: it
// sends the body when it tires of waiting for 100 Continue, and after some
// refusals; it copies the body; and it may go on reading it after it has returned.
type wire struct {
	endpoint
	tcp    net.Conn
	conn   net.Conn // tcp, or TLS over it
	budget io.LimitedReader
	reader *bufio.Reader
	// unwatch stops the call's context from closing the connection, and reports whether it had not yet.
	unwatch func() bool
	expiry  *time.Timer // while idle
}

// A request is all of an HTTP request but its host and body.
type request struct {
	method, path string
	headers      string // whole lines
	hasBody      bool   // which follows 100 Continue
	forBackend   bool   // a front end redirects it to one
	// anyBackend means that it matters little which back end that is, so a recent redirect will do.
	anyBackend bool
	// patience is how long the first answer may take. Zero is the request timeout.
	patience time.Duration
}

// An answer is an HTTP response, read to its end.
type answer struct {
	status   int
	location string
	body     []byte
	closing  bool
}

func connect(ctx context.Context, to endpoint, o *Options) (*wire, error) {
	ctx, cancel := context.WithTimeout(ctx, o.ConnectTimeout)
	defer cancel()
	tcp, err := dial(ctx, "tcp", to.address)
	if err != nil {
		return nil, err
	}
	w := &wire{endpoint: to, tcp: tcp, conn: tcp}
	if to.secure {
		config := &tls.Config{MinVersion: tls.VersionTLS12}
		if o.LoadTLS != nil {
			config = o.LoadTLS.Clone()
		}
		if config.ServerName == "" {
			config.ServerName, _, _ = net.SplitHostPort(to.address)
		}
		config.NextProtos = nil
		secure := tls.Client(tcp, config)
		if err := secure.HandshakeContext(ctx); err != nil {
			w.hangUp()
			return nil, err
		}
		w.conn = secure
	}
	w.budget.R = w.conn
	w.reader = bufio.NewReader(&w.budget)
	return w, nil
}

func (w *wire) hangUp() { _ = w.tcp.Close() }

func (w *wire) discard() {
	w.unwatch()
	w.hangUp()
}

// ask sends a request's head and reads the first answer, which may be 100 Continue.
func (w *wire) ask(r request, timeout time.Duration) (answer, error) {
	head := r.method + " " + r.path + " HTTP/1.1\r\nHost: " + w.address + "\r\n" + r.headers + "\r\n"
	if err := w.write([][]byte{[]byte(head)}, timeout); err != nil {
		return answer{}, err
	}
	return w.read(timeout, r.hasBody)
}

// write sends pieces without copying them, in as few system calls as it can.
func (w *wire) write(pieces [][]byte, timeout time.Duration) error {
	var rest []byte
	for len(pieces) > 0 || len(rest) > 0 {
		var batch net.Buffers
		for room := stretch; room > 0 && (len(pieces) > 0 || len(rest) > 0); {
			if len(rest) == 0 {
				rest, pieces = pieces[0], pieces[1:]
			}
			n := min(room, len(rest))
			batch, rest, room = append(batch, rest[:n]), rest[n:], room-n
		}
		if err := w.conn.SetWriteDeadline(time.Now().Add(timeout)); err != nil {
			return err
		}
		if _, err := batch.WriteTo(w.conn); err != nil {
			return err
		}
	}
	return nil
}

// read returns the next final answer or, if that is awaited, a 100 Continue.
func (w *wire) read(timeout time.Duration, awaitContinue bool) (answer, error) {
	if err := w.conn.SetReadDeadline(time.Now().Add(timeout)); err != nil {
		return answer{}, err
	}
	w.budget.N = longestAnswer
	for {
		response, err := http.ReadResponse(w.reader, nil)
		if err != nil {
			return answer{}, err
		}
		a := answer{status: response.StatusCode, location: response.Header.Get("Location"), closing: response.Close}
		a.body, err = io.ReadAll(response.Body)
		_ = response.Body.Close()
		if err != nil || a.status >= http.StatusOK || awaitContinue && a.status == http.StatusContinue {
			return a, err
		}
	}
}
