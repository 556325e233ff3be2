// Package courier sends loads so that a late one can never overwrite a newer one.
//
// An owner has a few channels in each database. A channel has one load at a time,
// and numbers its labels. It moves on only when a load has committed under the label
// at hand, since only that bars a label for good. So all that a dead or frozen owner
// can still commit is one known label for each channel, and the next owner uses
// those up before it loads anything. StarRocks forgets labels in time, so rows also
// go only into a transaction that it has opened, and into no second one with that label.
package courier

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"walrock/internal/clock"
	"walrock/internal/starrocks"
	"walrock/internal/state"
)

// attempts is how often one body is tried before its sender hears of the failure.
const attempts = 4

const (
	longestWait = 2 * time.Second
	// grace is how long a load whose answer was lost may take to commit.
	grace = 200 * time.Millisecond
)

// Confirm fails unless this process still owns the pipeline. Unless fresh is set, it
// may rely on having been told so a moment ago.
type Confirm func(ctx context.Context, fresh bool) error

// Courier sends one owner's loads. It is safe for concurrent use.
type Courier struct {
	sink    *starrocks.Client
	confirm Confirm
	prefix  string
	width   int

	mu        sync.Mutex
	databases map[string]*database
	unsettled atomic.Int64
}

type database struct {
	channels []*channel
	// The first channel is the state's own, so that saving never waits behind data.
	forState, forData chan *channel
}

type channel struct {
	database string
	prefix   string
	counter  atomic.Uint64
}

func newChannel(database, prefix string, index int, counter uint64) *channel {
	c := &channel{database: database, prefix: fmt.Sprintf("%s-%d-", prefix, index)}
	c.counter.Store(counter)
	return c
}

func (c *channel) label() string { return fmt.Sprint(c.prefix, c.counter.Load()) }

func (c *channel) advance() { c.counter.Add(1) }

// New makes the courier of a new owner, which can have width loads of data in flight in each database.
func New(sink *starrocks.Client, labelPrefix, slot string, width int, confirm Confirm) *Courier {
	pipeline := sha256.Sum256([]byte(slot))
	prefix := strings.TrimPrefix(fmt.Sprintf("%s-walrock-%x-%s", labelPrefix, pipeline[:4], strings.ToLower(rand.Text()[:12])), "-")
	return &Courier{sink: sink, confirm: confirm, prefix: prefix, width: width, databases: map[string]*database{}}
}

// Enlist opens channels in a database, which must have a state table. Owner must be
// saved before any load but that one is sent there.
func (c *Courier) Enlist(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.databases[name] != nil {
		return
	}
	d := &database{forState: make(chan *channel, 1), forData: make(chan *channel, c.width)}
	for i := range 1 + c.width {
		d.channels = append(d.channels, newChannel(name, c.prefix, i, 0))
	}
	d.forState <- d.channels[0]
	for _, ch := range d.channels[1:] {
		d.forData <- ch
	}
	c.databases[name] = d
}

// Owner is the record from which the next owner can find this one's labels.
func (c *Courier) Owner() *state.Owner {
	c.mu.Lock()
	defer c.mu.Unlock()
	owner := &state.Owner{Prefix: c.prefix, Counters: map[string][]uint64{}}
	for name, d := range c.databases {
		for _, ch := range d.channels {
			owner.Counters[name] = append(owner.Counters[name], ch.counter.Load())
		}
	}
	return owner
}

// Settled reports whether no load is in flight or in doubt.
func (c *Courier) Settled() bool { return c.unsettled.Load() == 0 }

// Send loads a body, and gives it its label. When it returns, the load is visible or
// can no longer commit, unless the owner's time is over: ctx has ended or Confirm has failed.
// After an error the rows may or may not be there, and sending them again is harmless.
// A load with Sent is not tried again once that has been called.
func (c *Courier) Send(ctx context.Context, load starrocks.Load) error {
	c.mu.Lock()
	d := c.databases[load.Table.Schema]
	c.mu.Unlock()
	pool := d.forData
	if load.Table.Name == state.TableName {
		pool = d.forState
	}
	var ch *channel
	select {
	case ch = <-pool:
	case <-ctx.Done():
		return ctx.Err()
	}
	c.unsettled.Add(1)
	settled, err := c.deliver(ctx, ch, load)
	if settled {
		c.unsettled.Add(-1)
		pool <- ch
	}
	return err
}

// deliver tries a body a few times, and reports whether every attempt has been settled.
func (c *Courier) deliver(ctx context.Context, ch *channel, load starrocks.Load) (settled bool, err error) {
	load.Proceed = func() error { return c.confirm(ctx, false) }
	spent := false
	if sent := load.Sent; sent != nil {
		load.Sent = func() {
			spent = true
			sent()
		}
	}
	for attempt := 1; ; attempt++ {
		if err := c.confirm(ctx, false); err != nil {
			return true, err
		}
		load.Label = ch.label()
		err := c.sink.Load(ctx, load)
		switch outcome := starrocks.OutcomeOf(err); {
		case err == nil || outcome == starrocks.Miscounted:
			ch.advance()
			return true, err
		case outcome == starrocks.Refused:
		case outcome == starrocks.InDoubt && c.committed(ctx, load):
			ch.advance()
			return true, c.sink.AwaitVisible(ctx, ch.database, load.Label)
		default:
			if err := c.bar(ctx, ch); err != nil {
				return false, err
			}
		}
		if attempt == attempts || spent || !worthRetrying(err) || clock.Sleep(ctx, clock.Backoff(attempt-1, longestWait)) != nil {
			return true, err
		}
	}
}

// committed gives a load in doubt a moment, cancels it, and reports whether it is known to have committed first.
func (c *Courier) committed(ctx context.Context, load starrocks.Load) bool {
	if clock.Sleep(ctx, grace) != nil {
		return false
	}
	state, err := c.sink.Cancel(ctx, load.Table, load.Label)
	// It may be a new owner that used the label up.
	return err == nil && state.Committed() && c.confirm(ctx, true) == nil
}

func worthRetrying(err error) bool {
	if starrocks.OutcomeOf(err) == starrocks.Refused {
		return Transient(err)
	}
	class := starrocks.ClassOf(err)
	return class != starrocks.Rejected && class != starrocks.TooLarge
}

// Transient reports whether an error of StarRocks should pass by itself.
func Transient(err error) bool {
	switch starrocks.ClassOf(err) {
	case starrocks.Unreachable, starrocks.Interrupted, starrocks.SlowDown, starrocks.Busy:
		return true
	}
	return false
}
