package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"walrock/internal/testbed"
)

// recopy times a first copy, a resync and a verify, and during the resync the changes to another table.
func recopy(ctx context.Context, t *trial) (sample, error) {
	began := time.Now()
	return t.running(ctx, func(r reader) (sample, error) {
		program := t.program()
		if _, err := t.await(ctx, r, t.work.rows); err != nil {
			return nil, err
		}
		result := sample{copyTime: time.Since(began).Seconds()}
		timed := func(m metric, verb string) error {
			began := time.Now()
			ended, err := program.Command(ctx, verb, "orders")
			if result[m] = time.Since(began).Seconds(); err == nil && ended.Code != 0 {
				err = fmt.Errorf("walrock %s: %s%s", verb, ended.Stdout, ended.Stderr)
			}
			return err
		}
		if err := program.AwaitLive(ctx, t.limit, nil); err != nil {
			return nil, err
		}
		var delays []float64
		var group errgroup.Group
		resyncing, done := context.WithCancel(ctx)
		group.Go(func() error { defer done(); return timed(recopyTime, "resync") })
		group.Go(func() error {
			for resyncing.Err() == nil {
				delay, err := t.timeSideChange(ctx)
				if delays = append(delays, delay); err != nil {
					return err
				}
				time.Sleep(1100 * time.Millisecond) // so that the table is quiet again
			}
			return nil
		})
		if err := group.Wait(); err != nil {
			return nil, err
		}
		slices.Sort(delays)
		result[medianDelay], result[tailDelay] = median(delays), delays[len(delays)-1]
		return result, timed(verifyTime, "verify")
	})
}

func (t *trial) timeSideChange(ctx context.Context) (milliseconds float64, err error) {
	loaded := func() int { return t.site.Sink.Simulator.Counts()[t.site.SinkDatabase+".side"].Rows }
	before := loaded()
	if err := t.exec(ctx, "INSERT INTO side DEFAULT VALUES;"); err != nil {
		return 0, err
	}
	committed := time.Now()
	for loaded() == before {
		if time.Sleep(pollInterval); time.Since(committed) > t.limit {
			return 0, fmt.Errorf("a change to the other table took more than %v", t.limit)
		}
	}
	return time.Since(committed).Seconds() * 1e3, nil
}

// untilAcknowledged is for changes that merge, so that the sink's count says nothing. It includes the wait for the last save.
func untilAcknowledged(ctx context.Context, t *trial) (sample, error) {
	began := time.Now()
	var end string
	if err := t.source.QueryRow(ctx, "SELECT pg_current_wal_flush_lsn()::text").Scan(&end); err != nil {
		return nil, err
	}
	return t.running(ctx, func(r reader) (sample, error) {
		err := testbed.Await(ctx, t.limit, nil, func(ctx context.Context) error {
			return t.source.QueryRow(ctx, "SELECT 1 FROM pg_replication_slots WHERE slot_name = $1 AND confirmed_flush_lsn >= $2::text::pg_lsn", t.site.Slot, end).Scan(new(int))
		})
		if err != nil {
			return nil, err
		}
		return t.rates(r, testbed.Loads{}, float64(t.work.rows), time.Since(began), 0)
	})
}
