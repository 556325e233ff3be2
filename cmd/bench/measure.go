package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"walrock/internal/testbed"
	"walrock/internal/testbed/proc"
)

const (
	pollInterval = time.Millisecond
	mebibyte     = 1 << 20
)

// running starts the trial's contender, calls measure and stops it.
func (t *trial) running(ctx context.Context, measure func(reader) (sample, error)) (sample, error) {
	r, err := t.start(ctx, t)
	if err != nil {
		return nil, err
	}
	result, err := measure(r)
	return result, errors.Join(err, r.stop())
}

// await returns once that many rows have arrived. It is how each workload checks that none is lost.
func (t *trial) await(ctx context.Context, r reader, rows int) (testbed.Loads, error) {
	var seen int64
	for moved := time.Now(); ; time.Sleep(pollInterval) {
		loads, err := r.progress()
		if err = errors.Join(err, ctx.Err()); err != nil || loads.Rows >= int64(rows) {
			return loads, err
		}
		if loads.Rows > seen {
			seen, moved = loads.Rows, time.Now()
		} else if time.Since(moved) > t.limit {
			return loads, fmt.Errorf("only %d of %d rows arrived", loads.Rows, rows)
		}
	}
}

func throughput(ctx context.Context, t *trial) (sample, error) {
	time.Sleep(500 * time.Millisecond) // A session of the last trial that is still ending would be counted in this one.
	sourceBefore, err := t.sourceCPU(ctx)
	if err != nil {
		return nil, err
	}
	began := time.Now()
	return t.running(ctx, func(r reader) (sample, error) {
		timedRows, cpuBefore := float64(t.work.rows), time.Duration(0)
		if t.slowStart {
			first, err := t.await(ctx, r, 1)
			if err != nil {
				return nil, err
			}
			usage, err := r.usage()
			if began, cpuBefore, timedRows = time.Now(), usage.CPU, timedRows-float64(first.Rows); timedRows <= 0 {
				err = errors.New("every row came in the first load, so no rate can be given; use more rows")
			}
			if err != nil {
				return nil, err
			}
		}
		loads, err := t.await(ctx, r, t.work.rows)
		if err != nil {
			return nil, err
		}
		elapsed := time.Since(began)
		if loads.Rows > int64(t.work.rows) {
			return nil, fmt.Errorf("%d rows arrived for %d, and a repeat could hide a loss", loads.Rows, t.work.rows)
		}
		result, err := t.rates(r, loads, timedRows, elapsed, cpuBefore)
		if err != nil || loads.Count == 0 { // A drain's sessions are ending just now, and could be missed.
			return result, err
		}
		source, err := t.sourceCPU(ctx)
		result[sourceCPUPerRow] = (source - sourceBefore).Seconds() * 1e6 / float64(t.work.rows)
		return result, err
	})
}

// sourceCPU is what PostgreSQL's processes have taken so far, with those that have ended.
func (t *trial) sourceCPU(ctx context.Context) (time.Duration, error) {
	rows, _ := t.source.Query(ctx, "SELECT pid FROM pg_stat_activity")
	pids, err := pgx.CollectRows(rows, pgx.RowTo[int])
	if err != nil {
		return 0, err
	}
	var total time.Duration
	for _, pid := range pids {
		usage, _ := proc.UsageOf(pid) // If it has just ended, it is counted below.
		total += usage.CPU
	}
	server, err := proc.UsageOf(t.site.Postgres.Pid())
	return total + server.EndedChildrenCPU, err
}

func (t *trial) rates(r reader, loads testbed.Loads, rows float64, elapsed, cpuBefore time.Duration) (sample, error) {
	usage, err := r.usage()
	result := sample{rowsPerSecond: rows / elapsed.Seconds(), cpuPerRow: (usage.CPU - cpuBefore).Seconds() * 1e6 / rows}
	if usage.PeakRSS > 0 { // Not a drain.
		result[peakMemory] = float64(usage.PeakRSS) / mebibyte
	}
	if loads.Count > 0 {
		size := float64(loads.Bytes) / float64(loads.Rows)
		result[loadCount], result[bytesPerRow] = float64(loads.Count), size
		result[megabytesPerSecond], result[cpuPerByte] = result[rowsPerSecond]*size/1e6, result[cpuPerRow]*1e3/size
	}
	return result, err
}

func firstRow(ctx context.Context, t *trial) (sample, error) {
	began := time.Now()
	return t.running(ctx, func(r reader) (sample, error) {
		if _, err := t.await(ctx, r, 1); err != nil {
			return nil, err
		}
		result := sample{startTime: time.Since(began).Seconds() * 1e3}
		_, err := t.await(ctx, r, t.work.rows)
		return result, err
	})
}

// streaming calls measure once the contender has copied the one order and streamed another. Later orders get ids from 1.
func (t *trial) streaming(ctx context.Context, measure func(r reader, before testbed.Loads) (sample, error)) (sample, error) {
	if err := t.exec(ctx, "TRUNCATE orders;\n"+oneOrder); err != nil {
		return nil, err
	}
	return t.running(ctx, func(r reader) (sample, error) {
		loads, err := t.await(ctx, r, 1)
		if err == nil {
			err = t.exec(ctx, "CALL add_orders(-1, -1, 1);")
		}
		if err == nil {
			loads, err = t.await(ctx, r, int(loads.Rows)+1)
		}
		if err != nil {
			return nil, err
		}
		return measure(r, loads)
	})
}

// latency commits a few inserts at each interval. They arrive in order, so the sink's count says which have been loaded.
func latency(perCommit int, interval time.Duration) func(context.Context, *trial) (sample, error) {
	return func(ctx context.Context, t *trial) (sample, error) {
		return t.streaming(ctx, func(r reader, before testbed.Loads) (sample, error) {
			commits := max(1, t.work.rows/perCommit)
			sent, delays := make(chan time.Time, commits), make([]float64, 0, commits)
			began := time.Now()
			var writing time.Duration
			group, ctx := errgroup.WithContext(ctx)
			group.Go(func() error {
				defer close(sent)
				for i := range commits {
					time.Sleep(time.Until(began.Add(time.Duration(i+1) * interval)))
					if _, err := t.source.Exec(ctx, "CALL add_orders($1, $2, $3)", i*perCommit+1, (i+1)*perCommit, perCommit); err != nil {
						return err
					}
					sent <- time.Now()
				}
				writing = time.Since(began)
				return nil
			})
			loads := before
			group.Go(func() (err error) {
				for committed := range sent {
					if loads, err = t.await(ctx, r, int(before.Rows)+(len(delays)+1)*perCommit); err != nil {
						return err
					}
					delays = append(delays, time.Since(committed).Seconds()*1e3)
				}
				return nil
			})
			if err := group.Wait(); err != nil {
				return nil, err
			}
			slices.Sort(delays)
			return sample{
				medianDelay: delays[commits/2], tailDelay: delays[commits*99/100],
				writeRate: float64(commits*perCommit) / writing.Seconds(), loadCount: float64(loads.Count - before.Count),
			}, nil
		})
	}
}

func idle(ctx context.Context, t *trial) (sample, error) {
	return t.streaming(ctx, func(r reader, _ testbed.Loads) (sample, error) {
		before, beforeErr := r.usage()
		select {
		case <-time.After(t.idle):
		case <-ctx.Done():
		}
		after, afterErr := r.usage()
		result := sample{memory: float64(after.RSS) / mebibyte, coreShare: 100 * (after.CPU - before.CPU).Seconds() / t.idle.Seconds()}
		return result, errors.Join(ctx.Err(), beforeErr, afterErr)
	})
}
