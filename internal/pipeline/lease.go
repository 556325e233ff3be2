package pipeline

import (
	"context"
	"errors"
	"sync"
	"time"
)

// leaseTime is how long a look at the slot is trusted.
const leaseTime = 2 * time.Second

// lease knows when PostgreSQL last said that our walsender holds the slot. The stream
// itself cannot tell: what a process reads on waking from a freeze may be old.
type lease struct {
	mu      sync.Mutex
	holder  string
	checked time.Time
}

var errDeposed = errors.New("this process no longer holds the slot")

// confirm is the session's courier.Confirm. Its failure ends the session.
func (s *session) confirm(ctx context.Context, fresh bool) error {
	asked := time.Now()
	l := &s.lease
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.checked.Before(asked) && fresh || time.Since(l.checked) > leaseTime {
		began := time.Now()
		holder, err := s.source.Holder(ctx, s.stream.PID)
		if err == nil && (holder == "" || l.holder != "" && holder != l.holder) {
			err = errDeposed
		}
		if err != nil {
			if ctx.Err() == nil {
				s.fail(err)
			}
			return err
		}
		l.holder, l.checked = holder, began
	}
	return nil
}
