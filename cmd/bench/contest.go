package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/jackc/pgx/v5"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
	"walrock/internal/testbed/pgtest"
	"walrock/internal/testbed/proc"
	"walrock/internal/testbed/proxy"
)

// A contender reads the source: a replicator, or a drain that shows PostgreSQL's limit.
type contender struct {
	name string
	// prime leaves a slot, and any saved state, from which start reads only later changes.
	prime func(context.Context, *trial) error
	start func(context.Context, *trial) (reader, error)
	// slowStart leaves the time and CPU up to the first load out of rates.
	slowStart bool
}

// A reader is a started contender.
type reader interface {
	// progress returns what has arrived since the start, and an error if no more can.
	progress() (testbed.Loads, error)
	usage() (proc.Usage, error)
	stop() error
}

// A trial is one run of one contender, with a slot and a sink of its own.
type trial struct {
	settings
	contender
	work   workload
	site   *testbed.Site
	source *pgx.Conn
}

// contest writes a workload's data once, lets each contender read it once a run, and prints the results.
func contest(ctx context.Context, s settings, server *pgtest.Server, w workload, contenders []contender) error {
	names := testbed.UniqueNames("bench_" + strings.ReplaceAll(w.name, "-", "_"))
	if err := server.Exec(ctx, "postgres", "CREATE DATABASE "+names.Database); err != nil {
		return err
	}
	source, err := server.Connect(ctx, names.Database)
	if err != nil {
		return err
	}
	defer source.Close(ctx)

	var trials []*trial
	for i := range s.runs * len(contenders) {
		sink, err := testbed.Simulate(starsim.Options{Discard: !w.keepsRows})
		if err != nil {
			return err
		}
		defer sink.Close()
		names.Slot = fmt.Sprint("trial_", i)
		site, err := testbed.NewSite(ctx, server, sink, names)
		if err != nil {
			return err
		}
		if w.roundTrip > 0 {
			link, err := proxy.Start(site.SourceAddr)
			if err != nil {
				return err
			}
			defer link.Close()
			link.Delay(w.roundTrip / 2)
			site.SourceAddr = link.Addr()
		}
		if w.loadTime > 0 {
			sink.Simulator.OnLoad(func(load starsim.Load) (fault starsim.LoadFault) {
				if load.Stage == starsim.BeforeCommit {
					fault.Delay = w.loadTime
				}
				return fault
			})
		}
		trials = append(trials, &trial{s, contenders[i%len(contenders)], w, site, source})
	}
	if err := writeData(ctx, trials); err != nil {
		return err
	}

	samples := map[string][]sample{}
	for _, t := range trials {
		result, err := w.measure(ctx, t)
		if err = errors.Join(err, t.dropSlot(ctx)); err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		samples[t.name] = append(samples[t.name], result)
	}
	return report(os.Stdout, contenders, samples)
}

func writeData(ctx context.Context, trials []*trial) error {
	first := trials[0]
	w := first.work
	script := w.schema + "\n" + w.existing
	if first.fullIdentity {
		script += `
			DO $$ DECLARE t regclass; BEGIN
				FOR t IN SELECT oid FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' LOOP
					EXECUTE format('ALTER TABLE %s REPLICA IDENTITY FULL', t);
				END LOOP;
			END $$;`
	}
	// Freezing spares the first reader the setting of hint bits.
	if err := first.exec(ctx, script+"\nVACUUM (FREEZE, ANALYZE);\nCHECKPOINT;"); err != nil {
		return err
	}
	if err := errors.Join(first.site.CreateRole(ctx), first.site.Publish(ctx)); err != nil || w.backlog == "" {
		return err
	}
	for _, t := range trials {
		if err := t.prime(ctx, t); err != nil {
			return fmt.Errorf("%s, before the backlog: %w", t.name, err)
		}
	}
	return first.exec(ctx, w.backlog+"\nCHECKPOINT;")
}

func (t *trial) exec(ctx context.Context, script string) error {
	return testbed.ExecScript(ctx, t.source, t.site.Expand(t.work.expand(script)))
}

func createSlot(ctx context.Context, t *trial) error {
	return t.exec(ctx, "SELECT pg_create_logical_replication_slot('${slot}', 'pgoutput');")
}

// dropSlot waits for the walsender to notice that its client has gone. Flink's copy adds slots with a suffix.
func (t *trial) dropSlot(ctx context.Context) error {
	return testbed.Await(ctx, t.limit, nil, func(ctx context.Context) error {
		return t.exec(ctx, "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name ~ '^${slot}(_|$)';")
	})
}
