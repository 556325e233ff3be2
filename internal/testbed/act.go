package testbed

import (
	"context"
	"fmt"
	"os"
	"strings"
	"syscall"

	"walrock/internal/testbed/proc"
)

// Configure changes the pipeline file by an overlay, as [Site.File] describes. A running walrock does not see it.
func (b *Bed) Configure(overlay string) {
	b.t.Helper()
	b.overlays = append(b.overlays, overlay)
	text, err := b.File(b.overlays...)
	b.Must(err)
	b.WriteFile(text)
}

// WriteFile replaces the pipeline file.
func (b *Bed) WriteFile(text string) {
	b.t.Helper()
	b.Must(os.WriteFile(b.Walrock.File, []byte(b.Expand(text)), 0o600))
}

// Start starts walrock and does not wait. If one is running, it goes on, and the caller keeps its handle.
func (b *Bed) Start(flags ...string) *proc.Process {
	b.t.Helper()
	b.Prepare()
	return b.watch(b.Walrock.Run(flags...))
}

// Launch is Start for a whole command line of the test's own.
func (b *Bed) Launch(program string, args ...string) {
	b.t.Helper()
	b.Prepare()
	b.watch(proc.Start(program, args...))
}

func (b *Bed) watch(p *proc.Process, err error) *proc.Process {
	b.t.Helper()
	b.Must(err)
	b.Process, b.processes = p, append(b.processes, p)
	return p
}

// Stop sends SIGTERM and wants exit code 0.
func (b *Bed) Stop() {
	b.t.Helper()
	b.stop(syscall.SIGTERM)
}

// Interrupt is Stop by SIGINT, as Ctrl-C sends it.
func (b *Bed) Interrupt() {
	b.t.Helper()
	b.stop(syscall.SIGINT)
}

func (b *Bed) stop(signal os.Signal) {
	b.t.Helper()
	p := b.running()
	// Until it has printed something, it may not yet be handling signals.
	b.Until("walrock has begun", func() bool { return p.Output() != "" })
	b.Must(p.Stop(signal))
	b.Process = nil
}

// Kill is kill -9. walrock may have ended already.
func (b *Bed) Kill() {
	b.t.Helper()
	b.running().Kill()
	b.Process = nil
}

// Freeze sends SIGSTOP.
func (b *Bed) Freeze() {
	b.t.Helper()
	b.Must(b.running().Freeze())
}

// Thaw sends SIGCONT.
func (b *Bed) Thaw() {
	b.t.Helper()
	b.Must(b.running().Thaw())
}

// PeakRSS returns the most memory, in bytes, that the running walrock has held.
func (b *Bed) PeakRSS() int64 {
	b.t.Helper()
	usage, err := b.running().Usage()
	b.Must(err)
	return usage.PeakRSS
}

func (b *Bed) running() *proc.Process {
	b.t.Helper()
	if b.Process == nil {
		b.t.Fatal("walrock has not been started")
	}
	return b.Process
}

// Command runs `walrock VERB FILE ARGS` to its end.
func (b *Bed) Command(verb string, args ...string) Result {
	b.t.Helper()
	b.Prepare()
	ctx, cancel := context.WithTimeout(b.t.Context(), b.Patience)
	defer cancel()
	result, err := b.Walrock.Command(ctx, verb, args...)
	if err != nil {
		b.t.Fatalf("walrock %s: %v\n%s%s", verb, err, result.Stdout, result.Stderr)
	}
	b.checkNoPassword(result.Stdout + result.Stderr)
	return result
}

// Prints runs a verb with its arguments, and checks its exit code and that it has printed each fragment.
func (b *Bed) Prints(code int, command string, fragments ...string) {
	b.t.Helper()
	words := strings.Fields(b.Expand(command))
	result := b.Command(words[0], words[1:]...)
	output := result.Stdout + result.Stderr
	if result.Code != code {
		b.t.Fatalf("walrock %s exited with %d, not %d:\n%s", command, result.Code, code, output)
	}
	b.Must(b.Contains("the output", output, fragments))
}

// Resync asks for tables to be copied again, and does not wait for that.
func (b *Bed) Resync(args ...string) {
	b.t.Helper()
	b.Await(func(context.Context) error {
		if result := b.Command("resync", append(args, "--no-wait")...); result.Code != 0 {
			return fmt.Errorf("walrock resync exited with %d: %s", result.Code, result.Stderr)
		}
		return nil
	})
}
