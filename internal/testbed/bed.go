package testbed

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"walrock/internal/starsim"
	"walrock/internal/testbed/pgtest"
	"walrock/internal/testbed/proc"
	"walrock/internal/testbed/proxy"
)

// testSettings make a test quick, and make it copy in parallel on any machine.
const testSettings = `
sink: {sink.buffer-flush.interval-ms: 100}
pipeline: {parallelism: 2}
`

// Options are what a test needs beyond a database on the shared PostgreSQL and a sink.
type Options struct {
	// Server, if set, gives the test a PostgreSQL of its own, which it may stop.
	Server *pgtest.Options
	// Simulator, if set, keeps the simulator even when a real StarRocks is named, for its faults and counters.
	Simulator *starsim.Options
	// Proxies puts Bed.Links between walrock and the servers. It keeps the simulator too.
	Proxies bool
	// Tutorial uses the tutorial's own names and file, on a server of its own, and leaves all of PostgreSQL's set-up
	// to the test. On a real StarRocks only one such test can run at a time.
	Tutorial bool
}

// Links are walrock's four ways to the servers. The test's own queries do not pass through them.
type Links struct{ Source, Query, FrontEnd, BackEnd *proxy.Proxy }

// A Bed is one test's site, pipeline file and walrock process. Text given to its methods may hold the placeholders
// of [Names.Expand].
type Bed struct {
	*Site
	Walrock Walrock
	// Process is the walrock last started, or nil after Stop or Kill.
	Process *proc.Process
	Links   Links
	// Patience bounds each wait. It is generous because it only bounds a failure.
	Patience time.Duration

	t         testing.TB
	overlays  []string
	prepared  bool
	sessions  map[string]*pgx.Conn
	processes []*proc.Process
	expected  expectations
}

// New sets up both sides with no table yet. When the test ends it kills walrock, checks that no password was printed,
// and shows the logs if the test has failed.
func New(t testing.TB, options Options) *Bed {
	t.Helper()
	b := &Bed{
		Walrock:  Walrock{Binary: binary, File: filepath.Join(t.TempDir(), "pipeline.yaml")},
		Patience: patience(t), t: t, sessions: map[string]*pgx.Conn{}, expected: newExpectations(),
	}
	server, names := b.newSource(options)
	var err error
	b.Site, err = NewSite(t.Context(), server, b.newSink(options), names)
	b.Must(err)
	t.Cleanup(b.finish)

	if options.Tutorial {
		b.prepared = true
		b.WriteFile(b.TutorialFile())
		return b
	}
	b.Must(b.CreateRole(t.Context()))
	if options.Proxies {
		b.Links = Links{b.NewProxy(b.SourceAddr), b.NewProxy(b.QueryAddr), b.NewProxy(b.LoadAddr), b.NewProxy(b.Sink.Simulator.BEAddr())}
		b.SourceAddr, b.QueryAddr, b.LoadAddr = b.Links.Source.Addr(), b.Links.Query.Addr(), b.Links.FrontEnd.Addr()
		b.Configure("sink: {walrock.backend-address: '" + b.Links.BackEnd.Addr() + "'}")
	}
	b.Configure(testSettings)
	return b
}

func patience(t testing.TB) time.Duration {
	text := os.Getenv("WALROCK_PATIENCE")
	if text == "" {
		return time.Minute
	}
	limit, err := time.ParseDuration(text)
	if err != nil {
		t.Fatalf("WALROCK_PATIENCE: %v", err)
	}
	return limit
}

func (b *Bed) newSource(options Options) (*pgtest.Server, Names) {
	var server *pgtest.Server
	switch {
	case options.Server != nil:
		server = pgtest.New(b.t, *options.Server)
	case options.Tutorial:
		server = pgtest.New(b.t, pgtest.Options{})
	default:
		server = pgtest.Shared(b.t)
	}
	if options.Tutorial {
		b.Must(server.Exec(b.t.Context(), "postgres", "CREATE DATABASE "+TutorialNames.Database))
		return server, TutorialNames
	}
	return server, UniqueNames(server.NewDB(b.t).Name)
}

func (b *Bed) newSink(options Options) *Sink {
	open := func() (*Sink, error) { return Simulate(*cmp.Or(options.Simulator, &starsim.Options{})) }
	switch {
	case !realSinkNamed():
	case options.Simulator != nil || options.Proxies:
		Note("on the simulator, for its faults or counters: %s", b.t.Name())
	default:
		open = realSink
	}
	sink, err := open()
	b.Must(err)
	b.t.Cleanup(sink.Close)
	return sink
}

// NewProxy starts a proxy that lasts as long as the test.
func (b *Bed) NewProxy(target string) *proxy.Proxy {
	p, err := proxy.Start(target)
	b.Must(err)
	b.t.Cleanup(p.Close)
	return p
}

func (b *Bed) finish() {
	for i, p := range b.processes {
		p.Kill()
		b.checkNoPassword(p.Output())
		if b.t.Failed() {
			b.t.Logf("output of walrock run %d:\n%s", i+1, tail(p.Output(), 60))
		}
	}
	if b.t.Failed() {
		var ours []string
		for line := range strings.Lines(b.Postgres.Log()) {
			if strings.Contains(line, "] "+b.Database+" ") {
				ours = append(ours, line)
			}
		}
		b.t.Logf("PostgreSQL's log:\n%s", tail(strings.Join(ours, ""), 15))
	}
	for _, conn := range b.sessions {
		_ = conn.Close(context.Background()) // The server may be down.
	}
	if err := b.Close(); err != nil {
		b.t.Error(err)
	}
}

func (b *Bed) checkNoPassword(output string) {
	for _, password := range Passwords {
		if strings.Contains(output, password) {
			b.t.Errorf("walrock printed the password %s", password)
		}
	}
}

func tail(text string, lines int) string {
	all := strings.SplitAfter(text, "\n")
	return strings.Join(all[max(0, len(all)-lines-1):], "")
}

// Must fails the test on an error.
func (b *Bed) Must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}
