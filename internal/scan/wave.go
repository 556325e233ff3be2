// Package scan reads whole tables in short transactions, several ranges of pages at
// a time. A Wave does that for a bounded time; a Comparison sets all that it reads
// against a sink table.
//
// A row that nobody touches is read exactly once. One that is changed meanwhile may
// be read twice or not at all, and the caller must learn of it from the stream.
package scan

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"walrock/internal/change"
	"walrock/internal/postgres"
)

// rangeBytes is large enough to hide a round trip, and small enough to end a wave on time.
const rangeBytes = 16 << 20

// Job is a table that is being read. The pages before Next are done.
type Job struct {
	Table  *change.Table
	Extent postgres.Extent
	Next   int64
}

// open reads a table whose rows are still at the places that they had when it was described.
func open(ctx context.Context, source *postgres.Source, table *change.Table) (*postgres.Reader, error) {
	reader, err := source.Read(ctx, table)
	if err == nil && reader.FileNode != table.FileNode {
		reader.Close()
		return nil, postgres.ErrShapeChanged
	}
	return reader, err
}

// Visitor takes the rows that one worker reads.
type Visitor interface {
	// Table says which slots to read of a job's rows, where to put them, and what to call for each.
	Table(job int) (slots []int, row change.Row, each func() error, err error)
	// End comes once, after the worker's last transaction has ended, with its error so far.
	// It may call leave to give the worker's turn back before it returns.
	End(err error, leave func()) error
}

// Turns limits the workers of all waves together. To take a turn is to send to it.
type Turns chan struct{}

// Wave reads on in some jobs.
type Wave struct {
	Source *postgres.Source
	Jobs   []*Job
	Turns  Turns
	// No range is begun after Limit, or once Stop is closed.
	Limit time.Duration
	Stop  <-chan struct{}
	// Visitor makes a visitor for each worker.
	Visitor func() Visitor

	mu    sync.Mutex
	job   int
	dealt bool
	over  context.Context
	end   context.CancelFunc
}

// Run runs the wave, on a turn that the caller has taken and on any others that come
// free. It gives them all back. After an error, the jobs' Next means nothing.
func (w *Wave) Run(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	w.over, w.end = context.WithTimeout(ctx, w.Limit)
	defer w.end()
	for i := range cap(w.Turns) {
		group.Go(func() error {
			if i > 0 {
				select {
				case w.Turns <- struct{}{}:
				case <-w.over.Done():
					return nil
				}
			}
			leave := sync.OnceFunc(func() { <-w.Turns })
			defer leave()
			visitor := w.Visitor()
			return visitor.End(w.work(ctx, visitor), leave)
		})
	}
	return group.Wait()
}

// deal hands out the next range.
func (w *Wave) deal() (job int, first, end int64, ok bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.job < len(w.Jobs) && w.Jobs[w.job].Next >= w.Jobs[w.job].Extent.Pages {
		w.job++
	}
	select {
	case <-w.Stop:
		w.end()
	default:
	}
	if w.job == len(w.Jobs) || w.dealt && w.over.Err() != nil {
		w.end()
		return 0, 0, 0, false
	}
	j := w.Jobs[w.job]
	pages := max(1, int64(float64(rangeBytes)*float64(j.Extent.Pages)/float64(j.Extent.Bytes)))
	first, w.dealt = j.Next, true
	j.Next = min(first+pages, j.Extent.Pages)
	return w.job, first, j.Next, true
}

func (w *Wave) work(ctx context.Context, visitor Visitor) error {
	job, first, end, ok := w.deal()
	for ok {
		current := job
		slots, row, each, err := visitor.Table(job)
		if err != nil {
			return err
		}
		reader, err := open(ctx, w.Source, w.Jobs[job].Table)
		if err != nil {
			return err
		}
		err = w.Source.AwaitDurable(ctx, reader.Moment)
		for err == nil && ok && job == current {
			if err = reader.Pages(ctx, first, end, slots, row, each); err == nil {
				job, first, end, ok = w.deal()
			}
		}
		if reader.Close(); err != nil {
			return err
		}
	}
	return nil
}
