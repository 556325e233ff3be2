package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"walrock/internal/testbed"
	"walrock/internal/testbed/flink"
	"walrock/internal/testbed/proc"
)

const commonSettings = "sink: {sink.buffer-flush.interval-ms: 1000}\npipeline: {parallelism: null}"

// flinkTuning is the fastest that was found for Flink CDC 3.6.0.
const flinkTuning = `source:
  scan.incremental.snapshot.chunk.size: 250000
  debezium.poll.interval.ms: 20
  debezium.max.batch.size: 8192
  debezium.max.queue.size: 65536`

// A replicator is a process that loads into a trial's sink.
type replicator struct {
	process *proc.Process
	trial   *trial
	before  testbed.Loads
	// graceful says that it must exit with 0 on SIGTERM.
	graceful bool
}

func launch(t *trial, graceful bool, start func() (*proc.Process, error)) (*replicator, error) {
	r := &replicator{trial: t, before: t.site.Loads(), graceful: graceful}
	var err error
	r.process, err = start()
	return r, err
}

func (r *replicator) progress() (testbed.Loads, error) {
	if r.process.Exited() {
		return testbed.Loads{}, fmt.Errorf("exited with %d:\n%s", r.process.ExitCode(), r.process.Output())
	}
	now := r.trial.site.Loads()
	return testbed.Loads{Rows: now.Rows - r.before.Rows, Count: now.Count - r.before.Count, Bytes: now.Bytes - r.before.Bytes}, nil
}

func (r *replicator) usage() (proc.Usage, error) { return r.process.Usage() }

func (r *replicator) stop() error {
	if !r.graceful || r.process.Exited() {
		r.process.Kill()
	} else if err := r.process.Stop(syscall.SIGTERM); err != nil {
		return fmt.Errorf("%w\n%s", err, r.process.Output())
	}
	return nil
}

func (t *trial) writeFile(path string, overlays ...string) error {
	text, err := t.site.File(append([]string{commonSettings}, overlays...)...)
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o600)
}

func (s settings) program() testbed.Walrock {
	return testbed.Walrock{Binary: s.walrock, File: filepath.Join(s.dir, "walrock.yaml")}
}

func walrock(s settings) contender {
	program := s.program()
	start := func(t *trial) (*replicator, error) {
		if err := t.writeFile(program.File, t.work.overlay, s.overlay); err != nil {
			return nil, err
		}
		return launch(t, true, func() (*proc.Process, error) { return program.Run() })
	}
	return contender{
		name:  "walrock",
		start: func(_ context.Context, t *trial) (reader, error) { return start(t) },
		prime: func(ctx context.Context, t *trial) error {
			r, err := start(t)
			if err != nil {
				return err
			}
			if err := program.AwaitLive(ctx, t.limit, r.process); err != nil {
				r.process.Kill()
				return fmt.Errorf("%w\n%s", err, r.process.Output())
			}
			return r.stop()
		},
	}
}

func flinkCDC(ctx context.Context, classPath, dir string) (contender, error) {
	runner, err := flink.Prepare(ctx, classPath, dir)
	if err != nil {
		return contender{}, err
	}
	file := filepath.Join(dir, "flink.yaml")
	start := func(_ context.Context, t *trial) (reader, error) {
		mode := fmt.Sprintf("pipeline: {parallelism: %d}", runtime.NumCPU())
		if t.work.backlog != "" {
			mode = "pipeline: {parallelism: 1}\nsource: {scan.startup.mode: committed-offset}"
		}
		if err := t.writeFile(file, flinkTuning, mode); err != nil {
			return nil, err
		}
		return launch(t, false, func() (*proc.Process, error) { return runner.Start(file, "pipeline.object-reuse=true") })
	}
	return contender{name: "Flink CDC", prime: createSlot, start: start, slowStart: true}, nil
}
