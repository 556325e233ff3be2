// Package clock waits.
package clock

import (
	"context"
	"time"
)

// Sleep waits for a time. It fails only if ctx ends first, with the cause.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Backoff is the wait after so many failures in a row: a tenth of a second, doubled for each, up to a limit.
func Backoff(failures int, limit time.Duration) time.Duration {
	return min(100*time.Millisecond<<min(failures, 10), limit)
}
