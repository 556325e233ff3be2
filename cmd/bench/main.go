// Bench measures walrock beside clients that only drain PostgreSQL and, optionally, beside Flink CDC. All read the same
// data, in turn, and the replicators load into a simulated StarRocks that counts rows and keeps none.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"walrock/internal/testbed"
	"walrock/internal/testbed/pgtest"
)

type settings struct {
	workloads    []workload
	runs, rows   int
	scale        float64
	idle, limit  time.Duration
	walrock      string
	overlay      string
	classPath    string
	fullIdentity bool
	dir          string // for pipeline files
}

func main() {
	s, err := parseFlags()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err = run(ctx, s)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parseFlags() (settings, error) {
	var s settings
	workloads := slices.Concat(mainCases, wide())
	var known []string
	for _, w := range workloads {
		known = append(known, w.name)
	}
	chosen := flag.String("workloads", "main", "which to run: main, wide, or some of "+strings.Join(known, ", "))
	flag.IntVar(&s.runs, "runs", 3, "runs of each, for the median")
	flag.Float64Var(&s.scale, "scale", 1, "multiplies each workload's rows")
	flag.IntVar(&s.rows, "rows", 0, "replaces each workload's rows")
	flag.DurationVar(&s.idle, "idle", 10*time.Second, "how long the idle workload watches")
	flag.DurationVar(&s.limit, "limit", 2*time.Minute, "fail when no row arrives for this long")
	flag.StringVar(&s.walrock, "walrock", testbed.Sibling(), "the binary to measure")
	flag.StringVar(&s.overlay, "set", "", "YAML laid over walrock's pipeline file, such as 'pipeline: {parallelism: 1}'")
	flag.StringVar(&s.classPath, "flink", "", "class path of Flink 1.20 and Flink CDC with its postgres and starrocks connectors; needs a JDK")
	flag.BoolVar(&s.fullIdentity, "full-identity", false, "use REPLICA IDENTITY FULL; implied by -flink, which needs it")
	flag.Parse()
	s.fullIdentity = s.fullIdentity || s.classPath != ""
	for name := range strings.SplitSeq(*chosen, ",") {
		switch i := slices.Index(known, strings.TrimSpace(name)); {
		case name == "main":
			s.workloads = append(s.workloads, mainCases...)
		case name == "wide":
			s.workloads = append(s.workloads, wide()...)
		case i >= 0:
			s.workloads = append(s.workloads, workloads[i])
		default:
			return s, fmt.Errorf("no workload is called %q; choose from main, wide, %s", name, strings.Join(known, ", "))
		}
	}
	if s.runs < 1 || s.scale <= 0 || s.rows < 0 || s.idle <= 0 || flag.NArg() > 0 {
		return s, errors.New("-runs, -scale, -rows and -idle must be positive, and there are no other arguments")
	}
	return s, nil
}

func run(ctx context.Context, s settings) error {
	dir, err := os.MkdirTemp("", "walrock-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s.dir = dir
	replicators := []contender{walrock(s)}
	if s.classPath != "" {
		peer, err := flinkCDC(ctx, s.classPath, dir)
		if err != nil {
			return err
		}
		replicators = append(replicators, peer)
	}
	fmt.Printf("%d cores shared by all, %s/%s, REPLICA IDENTITY FULL: %t, medians of %d.\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, s.fullIdentity, s.runs)
	fmt.Println("The sink is a simulator that counts rows and keeps none.")
	fmt.Println("Rates include the wait for the last flush, and walrock's start-up but not Flink's.")
	for _, w := range s.workloads {
		contenders := replicators
		if !slices.ContainsFunc(mainCases, func(m workload) bool { return m.name == w.name }) {
			contenders = replicators[:1]
		}
		if w.rows = max(1, int(float64(w.rows)*s.scale)); s.rows > 0 {
			w.rows = s.rows
		}
		if err := runOnNewServer(ctx, s, w, slices.Concat(contenders, w.drains)); err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
	}
	return nil
}

func runOnNewServer(ctx context.Context, s settings, w workload, contenders []contender) error {
	server, err := pgtest.Start(pgtest.Options{TLS: w.tls, Settings: map[string]string{
		"shared_buffers": "1GB", "max_wal_size": "16GB", "checkpoint_timeout": "1h", "autovacuum": "off",
		"max_replication_slots": strconv.Itoa(8 * (s.runs + 1)), "max_locks_per_transaction": "256",
	}})
	if err != nil {
		return err
	}
	defer server.Close()
	fmt.Printf("\n%s (PostgreSQL %d)\n", w.expand(w.title), server.Major)
	return contest(ctx, s, server, w, contenders)
}
