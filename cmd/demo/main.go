// Demo runs the tutorial's shop with live traffic: a throwaway PostgreSQL, walrock, and a simulated StarRocks.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"walrock/examples"
	"walrock/internal/starsim"
	"walrock/internal/testbed"
	"walrock/internal/testbed/pgtest"
)

type options struct {
	walrock  string
	duration time.Duration
	keep     bool
	listen   string
}

func main() {
	var o options
	flag.StringVar(&o.walrock, "walrock", testbed.Sibling(), "the binary to run")
	flag.DurationVar(&o.duration, "duration", 8*time.Second, "how long the shop trades before both sides are compared")
	flag.BoolVar(&o.keep, "keep", false, "then go on trading until Ctrl-C, so that you can look around")
	flag.StringVar(&o.listen, "listen", "off", "walrock's --listen, such as 127.0.0.1:8080")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, o)
	interrupted := ctx.Err() != nil
	stop()
	if err != nil && !interrupted {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	server, err := pgtest.Start(pgtest.Options{})
	if err != nil {
		return err
	}
	defer server.Close()
	sink, err := testbed.Simulate(starsim.Options{})
	if err != nil {
		return err
	}
	defer sink.Close()
	fmt.Printf("Source: PostgreSQL %d at %s, real and throwaway.\n", server.Major, server.Addr())
	fmt.Printf("Sink:   a SIMULATED StarRocks at %s. No real StarRocks is running.\n", sink.QueryAddr)

	s, err := openShop(ctx, server, sink)
	if err != nil {
		return err
	}
	defer s.source.Close(ctx)
	dir, err := os.MkdirTemp("", "walrock-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s.walrock = testbed.Walrock{Binary: o.walrock, File: filepath.Join(dir, "pipeline.yaml")}
	if err := os.WriteFile(s.walrock.File, []byte(s.TutorialFile()), 0o600); err != nil {
		return err
	}

	fmt.Println("\nRunning examples/tutorial/pipeline.yaml, a Flink CDC file, with only its ports changed. It flushes every 5 s.")
	if s.process, err = s.walrock.Run("--listen", o.listen); err != nil {
		return err
	}
	err = s.show(ctx, o)
	if err = errors.Join(err, s.process.Stop(syscall.SIGTERM)); err != nil {
		return fmt.Errorf("%w\nwalrock printed:\n%s", err, s.process.Output())
	}
	return nil
}

func openShop(ctx context.Context, server *pgtest.Server, sink *testbed.Sink) (*shop, error) {
	names := testbed.TutorialNames
	if err := server.Exec(ctx, "postgres", "CREATE DATABASE "+names.Database); err != nil {
		return nil, err
	}
	site, err := testbed.NewSite(ctx, server, sink, names)
	if err != nil {
		return nil, err
	}
	source, err := site.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &shop{Site: site, source: source}, testbed.ExecScript(ctx, source, examples.TutorialPostgres+history)
}
