package testbed

import (
	"context"
	"errors"
	"fmt"
	"time"

	"walrock/internal/testbed/proc"
)

// Await calls check, less and less often, until it returns nil. It gives up, with check's last error, when the limit
// has passed or the watched process, if there is one, has ended.
func Await(ctx context.Context, limit time.Duration, watched *proc.Process, check func(context.Context) error) error {
	deadline := time.Now().Add(limit)
	// A check that hangs is cut off too, but late enough that a working one reports its own error.
	ctx, cancel := context.WithDeadline(ctx, deadline.Add(limit/2))
	defer cancel()
	for pause := 20 * time.Millisecond; ; pause = min(pause*3/2, 500*time.Millisecond) {
		ended := watched != nil && watched.Exited()
		err := check(ctx)
		switch {
		case err == nil:
			return nil
		case ended:
			return fmt.Errorf("the process exited with %d: %w", watched.ExitCode(), err)
		case ctx.Err() != nil:
			return errors.Join(ctx.Err(), err)
		case time.Now().After(deadline):
			return fmt.Errorf("still after %s: %w", limit, err)
		}
		time.Sleep(pause)
	}
}
