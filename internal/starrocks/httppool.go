package starrocks

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"
)

const idleHTTPConnections = 64

// httpPool reaches the front ends' HTTP ports, and whatever they redirect to.
type httpPool struct {
	rota[endpoint]
	options       *Options
	authorization string
	anyBackend    endpoint            // zero if there is no such override
	overrides     map[string]endpoint // by the host:port that StarRocks gives
	recent        recentBackend

	mutex  sync.Mutex
	idle   []*wire
	closed bool
}

func newHTTPPool(o *Options) (p *httpPool, err error) {
	p = &httpPool{options: o, authorization: o.authorizationHeader(), overrides: map[string]endpoint{}}
	for i, text := range o.LoadURLs {
		server, err := parseEndpoint("load URL "+strconv.Itoa(i+1), text)
		if err != nil {
			return nil, err
		}
		p.servers = append(p.servers, server)
	}
	for from, to := range o.BackendAddresses {
		given, err := parseEndpoint("a back end address to replace", from)
		if err != nil {
			return nil, err
		}
		if p.overrides[given.address], err = parseEndpoint("the replacement for "+given.address, to); err != nil {
			return nil, err
		}
	}
	if o.BackendAddress != "" {
		p.anyBackend, err = parseEndpoint("the back end address", o.BackendAddress)
	}
	return p, err
}

// takeIdle removes from the pool the connection to return, if there is one that matches.
func (p *httpPool) takeIdle(matches func(*wire) bool) *wire {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for i, w := range slices.Backward(p.idle) {
		if matches(w) {
			w.expiry.Stop()
			p.idle = slices.Delete(p.idle, i, i+1)
			return w
		}
	}
	return nil
}

func (p *httpPool) closeIdle(matches func(*wire) bool) {
	for w := p.takeIdle(matches); w != nil; w = p.takeIdle(matches) {
		w.hangUp()
	}
}

func (p *httpPool) close() {
	p.mutex.Lock()
	p.closed = true
	p.mutex.Unlock()
	p.closeIdle(func(*wire) bool { return true })
}

// release keeps a connection whose exchange has run to its end.
func (p *httpPool) release(w *wire, last answer) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !w.unwatch() || last.closing || w.reader.Buffered() > 0 || p.closed || len(p.idle) >= idleHTTPConnections {
		w.hangUp()
		return
	}
	w.expiry = time.AfterFunc(idleLimit, func() { p.closeIdle(func(other *wire) bool { return other == w }) })
	p.idle = append(p.idle, w)
}

// ask sends a request's head to one server. With 100 Continue it returns the
// connection too, which the caller must release or discard.
func (p *httpPool) ask(ctx context.Context, to endpoint, r request) (*wire, answer, error) {
	if ctx.Err() != nil {
		return nil, answer{}, interrupted(ctx)
	}
	leadsThere := func(w *wire) bool { return w.endpoint == to }
	w := p.takeIdle(leadsThere)
	reused := w != nil
	if !reused {
		var err error
		if w, err = connect(ctx, to, p.options); err != nil {
			return nil, answer{}, networkError(ctx, to.address, err)
		}
	}
	w.unwatch = context.AfterFunc(ctx, w.hangUp)
	a, err := w.ask(r, cmp.Or(r.patience, p.options.RequestTimeout))
	switch {
	case err != nil:
		w.discard()
		p.closeIdle(leadsThere)
		if reused && !errors.Is(err, os.ErrDeadlineExceeded) {
			return p.ask(ctx, to, r) // the server had closed it; a head alone does nothing twice
		}
		return nil, a, networkError(ctx, to.address, err)
	case a.status == http.StatusContinue:
		return w, a, nil
	case r.hasBody:
		w.discard() // the server may be waiting for the body still
	default:
		p.release(w, a)
	}
	return nil, a, nil
}
