package starrocks

import (
	"context"
	"net"
	"sync/atomic"
	"time"

	"walrock/internal/clock"
)

// Client talks to one StarRocks cluster.
type Client struct {
	options     Options
	sql         *sqlPool
	http        *httpPool
	loadHeaders string
	// inStepsSince is when a proxy was last found to buffer loads, or nil.
	inStepsSince atomic.Pointer[time.Time]
}

// Open checks the options. It connects to nothing.
func Open(options Options) (*Client, error) {
	options.fillDefaults()
	if err := options.validate(); err != nil {
		return nil, err
	}
	c := &Client{options: options}
	var err error
	if c.loadHeaders, err = options.commonLoadHeaders(); err != nil {
		return nil, err
	}
	if c.http, err = newHTTPPool(&c.options); err != nil {
		return nil, err
	}
	if c.sql, err = newSQLPool(&c.options); err != nil {
		return nil, err
	}
	return c, nil
}

// Close closes idle connections, and the others as their calls return. It never fails.
func (c *Client) Close() error {
	c.http.close()
	c.sql.close()
	return nil
}

// idleLimit is below the time after which load balancers commonly forget a connection.
const idleLimit = 30 * time.Second

// dial resolves the name afresh and uses no proxy. Its probes notice a dead
// link within half a minute, even while a long answer is awaited.
func dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: 15 * time.Second, Interval: 5 * time.Second, Count: 3}}
	return dialer.DialContext(ctx, network, address)
}

// A rota is a list of equivalent servers. It stays with one until that fails.
type rota[Server any] struct {
	servers []Server
	current atomic.Int64
}

// try calls attempt on each server in turn while they are unreachable, or until
// attempt says that it must not be repeated. It returns the last error.
func (r *rota[Server]) try(attempt func(Server) (repeatable bool, err error)) error {
	var err error
	first, count := r.current.Load(), int64(len(r.servers))
	for i := range count {
		at := (first + i) % count
		var repeatable bool
		if repeatable, err = attempt(r.servers[at]); err == nil || ClassOf(err) != Unreachable {
			break
		}
		r.current.CompareAndSwap(at, (at+1)%count)
		if !repeatable {
			break
		}
	}
	return err
}

// poll calls check, at first often, until it is done or fails. It reports false if the limit passes first.
func poll(ctx context.Context, limit time.Duration, check func() (done bool, err error)) (bool, error) {
	deadline := time.Now().Add(limit)
	for pause := 10 * time.Millisecond; ; pause = min(pause*3/2, time.Second) {
		if done, err := check(); done || err != nil {
			return done, err
		}
		left := time.Until(deadline)
		if left <= 0 {
			return false, nil
		}
		if clock.Sleep(ctx, min(pause, left)) != nil {
			return false, interrupted(ctx)
		}
	}
}
