package testbed

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"walrock/internal/testbed/proc"
)

// The states of a table.
const (
	Copying = "copying"
	Live    = "live"
	Differs = "differs"
	Stopped = "stopped"
)

// Walrock is a binary and the path of the pipeline file to give it.
type Walrock struct{ Binary, File string }

// Status is the part of `walrock status --json` that tests rely on.
type Status struct {
	Slot struct {
		Name   string
		Active bool
	}
	Tables []TableStatus
}

// TableStatus is one source table going to one sink table.
type TableStatus struct{ Source, Sink, State, Reason string }

// A Result is how a command ended.
type Result struct {
	Code           int
	Stdout, Stderr string
}

// Sibling returns the path of the walrock binary in the running program's directory, where make puts both.
func Sibling() string {
	self, _ := os.Executable() // If that fails, the result is a name to find in PATH.
	return filepath.Join(filepath.Dir(self), "walrock")
}

// Run starts `walrock run FILE --listen off`. A later --listen in flags wins.
func (w Walrock) Run(flags ...string) (*proc.Process, error) {
	return proc.Start(w.Binary, append([]string{"run", w.File, "--listen", "off"}, flags...)...)
}

// Command runs `walrock VERB FILE ARGS` to its end. No exit code is an error.
func (w Walrock) Command(ctx context.Context, verb string, args ...string) (Result, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, w.Binary, append([]string{verb, w.File}, args...)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		err = ctx.Err()
	}
	return Result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}, err
}

// Status runs `walrock status FILE --json`.
func (w Walrock) Status(ctx context.Context) (Status, error) {
	var status Status
	result, err := w.Command(ctx, "status", "--json")
	if err != nil {
		return status, err
	}
	if err := json.Unmarshal([]byte(result.Stdout), &status); err != nil {
		return status, fmt.Errorf("status exited with %d and no JSON: %s%s", result.Code, result.Stdout, result.Stderr)
	}
	return status, nil
}

// Table returns the entries of a source table, spelled schema.table.
func (s Status) Table(source string) []TableStatus {
	var entries []TableStatus
	for _, table := range s.Tables {
		if table.Source == source {
			entries = append(entries, table)
		}
	}
	return entries
}

// AwaitLive waits until status lists tables and each is live.
func (w Walrock) AwaitLive(ctx context.Context, limit time.Duration, running *proc.Process) error {
	return Await(ctx, limit, running, func(ctx context.Context) error {
		status, err := w.Status(ctx)
		ailing := slices.ContainsFunc(status.Tables, func(table TableStatus) bool { return table.State != Live })
		if err == nil && (ailing || len(status.Tables) == 0) {
			err = fmt.Errorf("not every table is live: %+v", status.Tables)
		}
		return err
	})
}
