// Package starsim is a strict stand-in for a StarRocks cluster, for tests, the demo and benchmarks.
//
// Start opens three loopback ports: MySQL queries, the front end's HTTP and the back end's HTTP.
// The user root has no password. Hooks let a test hold or break any load or statement.
//
// It shares no code with the product, so that one mistake cannot hide in both.
package starsim

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"walrock/internal/starsim/cluster"
	"walrock/internal/starsim/load"
	"walrock/internal/starsim/wire"
)

const defaultJobDuration = 100 * time.Millisecond

// Options configures a simulator. The zero value is a one-node cluster on any free ports.
type Options struct {
	QueryPort, HTTPPort, BEPort int
	// Discard counts the rows of loads without keeping them, except in tables named _walrock*.
	Discard bool
	// RepeatedKeys says what becomes of a key that one load holds more than once.
	RepeatedKeys RepeatedKeys
	// JobDuration is how long a background ALTER takes if no load holds it up. Unset, 100 ms.
	JobDuration time.Duration
	// Backends is the number of nodes that replication_num is held against. Unset, 1.
	Backends int
	// TLS is offered on the query port, and required on the front end's HTTP port.
	TLS *tls.Config
}

// RepeatedKeys is a way to treat a key that one load holds more than once.
type RepeatedKeys = cluster.RepeatedKeys

// The ways to treat a repeated key.
const (
	LastWins      = cluster.LastWins
	DeletesWin    = cluster.DeletesWin
	RejectRepeats = cluster.RejectRepeats
)

// Simulator is a running cluster. Its methods may be called from any goroutine, hooks included.
type Simulator struct {
	cluster       *cluster.Cluster
	query, fe, be *port
	stop          context.CancelFunc
	loadHook      atomic.Pointer[func(Load) LoadFault]
	statementHook atomic.Pointer[func(Statement) StatementFault]
}

// Start returns a simulator that is ready for connections.
func Start(o Options) (*Simulator, error) {
	var ports []*port
	for _, number := range []int{o.QueryPort, o.HTTPPort, o.BEPort} {
		p, err := listen(number)
		if err != nil {
			for _, opened := range ports {
				_ = opened.Close()
			}
			return nil, fmt.Errorf("starting the StarRocks simulator: %w", err)
		}
		ports = append(ports, p)
	}
	ctx, stop := context.WithCancel(context.Background())
	s := &Simulator{query: ports[0], fe: ports[1], be: ports[2], stop: stop, cluster: cluster.New(cluster.Config{
		Discard: o.Discard, RepeatedKeys: o.RepeatedKeys, JobDuration: cmp.Or(o.JobDuration, defaultJobDuration), Backends: cmp.Or(o.Backends, 1),
	})}
	s.OnLoad(nil)
	s.OnStatement(nil)
	loads := load.NewServer(s.cluster, s.BEAddr(), func() func(Load) LoadFault { return *s.loadHook.Load() })
	var fe net.Listener = s.fe
	if o.TLS != nil {
		fe = tls.NewListener(fe, o.TLS)
	}
	go serveHTTP(fe, s.withCounts(loads.ServeFrontend))
	go serveHTTP(s.be, loads.ServeBackend)
	go s.serveQueries(ctx, &wire.Server{Cluster: s.cluster, TLS: o.TLS, Hook: s.interceptStatement})
	return s, nil
}

func serveHTTP(l net.Listener, handler http.HandlerFunc) {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	_ = server.Serve(l) // returns when the listener is closed
}

func (s *Simulator) serveQueries(ctx context.Context, server *wire.Server) {
	for {
		conn, err := s.query.Accept()
		if err != nil {
			return
		}
		go server.Serve(ctx, conn)
	}
}

// QueryAddr is the host and port for MySQL clients.
func (s *Simulator) QueryAddr() string { return s.query.Addr().String() }

// HTTPAddr is the host and port of the front end's HTTP.
func (s *Simulator) HTTPAddr() string { return s.fe.Addr().String() }

// BEAddr is the host and port that loads are redirected to.
func (s *Simulator) BEAddr() string { return s.be.Addr().String() }

func (s *Simulator) ports() []*port { return []*port{s.query, s.fe, s.be} }

// Close stops the simulator. It does not wait for hooks that are blocked.
func (s *Simulator) Close() {
	s.stop()
	s.Down()
	for _, p := range s.ports() {
		_ = p.Close()
	}
}
