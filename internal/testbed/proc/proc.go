// Package proc runs a program under test: it signals it, keeps its output and measures what it uses.
package proc

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// stopLimit is generous because it only bounds a failure.
const stopLimit = time.Minute

// A Process is a started program. Its methods may be called concurrently.
type Process struct {
	// Started is when it was launched.
	Started time.Time

	cmd    *exec.Cmd
	output output
	done   chan struct{}
}

// Usage is what a running process has used so far.
type Usage struct {
	// EndedChildrenCPU is that of the children that it has waited for. Only Linux tells it.
	EndedChildrenCPU time.Duration
	CPU              time.Duration // User and system.
	RSS, PeakRSS     int64         // In bytes.
}

type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

// Start launches a program. On Linux it cannot outlive us.
func Start(path string, args ...string) (*Process, error) {
	p := &Process{Started: time.Now(), cmd: exec.Command(path, args...), done: make(chan struct{})}
	p.cmd.Stdout, p.cmd.Stderr = &p.output, &p.output
	p.cmd.SysProcAttr = attributes()
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait() // ExitCode tells.
		close(p.done)
	}()
	return p, nil
}

// Pid returns the process id.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Output returns all that the process has printed, on both streams.
func (p *Process) Output() string {
	p.output.mu.Lock()
	defer p.output.mu.Unlock()
	return p.output.text.String()
}

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// ExitCode waits for the end. It is -1 if a signal ended the process.
func (p *Process) ExitCode() int {
	<-p.done
	return p.cmd.ProcessState.ExitCode()
}

// Stop sends a signal, such as SIGTERM, and fails unless the process then exits with 0.
func (p *Process) Stop(signal os.Signal) error {
	if err := p.cmd.Process.Signal(signal); err != nil {
		return fmt.Errorf("send %q: %w", signal, err)
	}
	select {
	case <-p.done:
	case <-time.After(stopLimit):
		p.Dump()
		return fmt.Errorf("still running %s after %q", stopLimit, signal)
	}
	if p.ExitCode() != 0 {
		return fmt.Errorf("after %q: %s", signal, p.cmd.ProcessState)
	}
	return nil
}

// Kill is kill -9, and waits for the end. The process may have ended already.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill()
	<-p.done
}

// Dump ends a Go program with its goroutines' stacks added to Output.
func (p *Process) Dump() {
	if errors.Join(p.cmd.Process.Signal(syscall.SIGQUIT), p.Thaw()) == nil {
		select {
		case <-p.done:
		case <-time.After(5 * time.Second):
		}
	}
	p.Kill()
}

// Freeze suspends the process.
func (p *Process) Freeze() error { return p.cmd.Process.Signal(syscall.SIGSTOP) }

// Thaw resumes a frozen process.
func (p *Process) Thaw() error { return p.cmd.Process.Signal(syscall.SIGCONT) }

// Usage measures the process while it runs.
func (p *Process) Usage() (Usage, error) { return UsageOf(p.Pid()) }
