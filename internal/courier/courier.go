// Package courier sends loads so that a late one can never overwrite a newer one.
//
// An owner has a few channels in each database. A channel has one load at a time,
// and numbers its labels. It moves on only when a load has committed under the label
// at hand, since only that bars a label for good. So all that a dead or frozen owner
// can still commit is one known label for each channel, and the next owner uses
// those up before it loads anything.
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

const longestWait = 2 * time.Second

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
	// reused means that the label at hand has been refused with another body.
	reused bool
}

func newChannel(database, prefix string, index int, counter uint64) *channel {
	c := &channel{database: database, prefix: fmt.Sprintf("%s-%d-", prefix, index)}
	c.counter.Store(counter)
	return c
}

func (c *channel) label() string { return fmt.Sprint(c.prefix, c.counter.Load()) }

func (c *channel) advance() {
	c.counter.Add(1)
	c.reused = false
}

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
	doubtful, err := c.try(ctx, ch, load)
	if doubtful {
		if err := c.bar(ctx, ch); err != nil {
			return err
		}
	}
	c.unsettled.Add(-1)
	pool <- ch
	return err
}

// try sends a body a few times under one label, and reports whether an attempt may yet commit.
func (c *Courier) try(ctx context.Context, ch *channel, load starrocks.Load) (doubtful bool, err error) {
	load.Proceed = func() error { return c.confirm(ctx, false) }
	for attempt := 1; ; attempt++ {
		if err := c.confirm(ctx, false); err != nil {
			return doubtful, err
		}
		load.Label = ch.label()
		if err = c.sink.Load(ctx, load); err == nil || starrocks.OutcomeOf(err) == starrocks.Miscounted {
			ch.advance()
			return false, err
		}
		switch starrocks.OutcomeOf(err) {
		case starrocks.LabelFinished:
			// It may be a new owner that used the label up.
			if err := c.confirm(ctx, true); err != nil {
				return true, err
			}
			ours := doubtful && !ch.reused
			if ch.advance(); ours {
				return false, c.sink.AwaitVisible(ctx, ch.database, load.Label)
			}
			doubtful = false
			continue
		case starrocks.LabelRunning:
			if doubtful = true; attempt > 1 {
				_, _ = c.sink.Cancel(ctx, load.Table, load.Label) // the next attempt shows whether it worked
			}
		case starrocks.Refused:
			if !Transient(err) {
				attempt = attempts
			}
		default:
			doubtful = true
		}
		if attempt >= attempts || clock.Sleep(ctx, clock.Backoff(attempt-1, longestWait)) != nil {
			ch.reused = true
			return doubtful, err
		}
	}
}

// Transient reports whether an error of StarRocks should pass by itself.
func Transient(err error) bool {
	switch starrocks.ClassOf(err) {
	case starrocks.Unreachable, starrocks.Interrupted, starrocks.SlowDown, starrocks.Busy:
		return true
	}
	return false
}
