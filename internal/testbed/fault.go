package testbed

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"walrock/internal/starsim"
)

// AtStage makes a hook for the simulator that is called at one stage of each load.
func AtStage(stage starsim.Stage, hook func(starsim.Load) starsim.LoadFault) func(starsim.Load) starsim.LoadFault {
	return func(load starsim.Load) starsim.LoadFault {
		if load.Stage == stage {
			return hook(load)
		}
		return starsim.LoadFault{Buffer: stage == starsim.Buffered && load.Stage == starsim.Arrived}
	}
}

// DelayLoads delays each load that matches, at a stage. It replaces the simulator's hook.
func (b *Bed) DelayLoads(stage starsim.Stage, delay time.Duration, matches func(starsim.Load) bool) {
	b.Sink.Simulator.OnLoad(AtStage(stage, func(load starsim.Load) (fault starsim.LoadFault) {
		if matches(load) {
			fault.Delay = delay
		}
		return fault
	}))
}

// A HeldLoad is a load that the simulator keeps waiting.
type HeldLoad struct {
	// Release lets it go on. It may be called again.
	Release func()

	bed    *Bed
	count  int32
	caught atomic.Int32
}

// HoldLoad holds the next load that matches, at a stage. It replaces the simulator's hook for later loads.
func (b *Bed) HoldLoad(stage starsim.Stage, matches func(starsim.Load) bool) *HeldLoad {
	return b.HoldLoads(1, stage, matches)
}

// HoldLoads is HoldLoad for several loads, which are awaited and released together.
func (b *Bed) HoldLoads(count int32, stage starsim.Stage, matches func(starsim.Load) bool) *HeldLoad {
	released := make(chan struct{})
	held := &HeldLoad{bed: b, count: count, Release: sync.OnceFunc(func() { close(released) })}
	b.t.Cleanup(held.Release)
	b.Sink.Simulator.OnLoad(AtStage(stage, func(load starsim.Load) starsim.LoadFault {
		if matches(load) && held.caught.Add(1) <= count {
			<-released
		}
		return starsim.LoadFault{}
	}))
	return held
}

// Await waits until a load is being held.
func (h *HeldLoad) Await() {
	h.bed.t.Helper()
	h.bed.Until("a load is held", func() bool { return h.caught.Load() >= h.count })
}

// Depose ends the walsender that holds the slot, as its timeout would, and waits until the slot is free.
func (b *Bed) Depose() {
	b.t.Helper()
	b.SourceReturns("SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE slot_name = '${slot}' AND active")
}

// Suspend sends SIGSTOP to the process of one backend_type, in a PostgreSQL of the test's own. It returns
// a function that sends it another signal; if that is never called, the process is resumed when the test ends.
func (b *Bed) Suspend(backendType string) (signal func(syscall.Signal)) {
	b.t.Helper()
	var pid int
	b.Await(func(ctx context.Context) error {
		// It must be stopped while it waits, or it could be holding a lock.
		const idle = "SELECT pid FROM pg_stat_activity WHERE backend_type = $1 AND wait_event_type IN ('Activity', 'Client')"
		conn := b.Session("compare")
		if err := conn.QueryRow(ctx, idle, backendType).Scan(&pid); err != nil {
			return fmt.Errorf("find an idle %s: %w", backendType, err)
		}
		b.Must(syscall.Kill(pid, syscall.SIGSTOP))
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		if _, err := conn.Exec(ctx, "SELECT 1 / count(*) FROM ("+idle+") p", backendType); err != nil {
			return errors.Join(err, syscall.Kill(pid, syscall.SIGCONT))
		}
		return nil
	})
	var once sync.Once
	signal = func(s syscall.Signal) { once.Do(func() { b.Must(syscall.Kill(pid, s)) }) }
	b.t.Cleanup(func() { signal(syscall.SIGCONT) })
	return signal
}
