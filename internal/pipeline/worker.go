package pipeline

import (
	"context"
	"errors"
	"log/slog"
	"reflect"
	"slices"
	"time"

	"walrock/internal/batch"
	"walrock/internal/change"
	"walrock/internal/lane"
	"walrock/internal/mapping"
	"walrock/internal/plan"
	"walrock/internal/postgres"
	"walrock/internal/state"
)

var errStopping = errors.New("the pipeline is stopping")

// worker does all that is done to one sink table, one thing at a time. So while it
// copies, alters or sweeps, no load of changes is in flight: the lane holds.
type worker struct {
	*session
	log      *slog.Logger
	item     state.Item
	counters *counters
	// wake is for changes in the queue, and news for new sources or errands.
	wake, news signal

	// The session's lock guards these.
	queue   *lane.Queue
	sources []plan.Source
	offered int // counts changes of sources
	errands []*errand
	// published is the record as last given to the saver, or a copy that would be saved alike.
	published         *state.Lane
	started           bool
	holding, spilling bool
	progressed        time.Time

	// The rest is the worker's own.
	record    *state.Lane
	planned   int // the value of offered that the plan is for, or -1
	plannedAt time.Time
	moment    postgres.Moment // of the catalog that the plan is for
	mappings  map[uint32]*mapping.Mapping
	flows     map[uint32]batch.Flow
	builder   batch.Builder
	trimmer   trimmer
	timing
	// copyBody is the size of a copy's loads, which shrinks where they stall.
	copyBody int64
	// keepsBodies says that a copy's load has failed after its body was freed, which costs a wave.
	keepsBodies bool
	approach    *approach
	audit       *audit
	approached  bool // for an audit
	// turn is where the worker has just taken a turn, if anywhere.
	turn     chan struct{}
	failures int
	// copyFailed keeps a failure standing while only the stream succeeds.
	copyFailed  bool
	failingFrom time.Time
}

// addWorker makes a worker, which deliver will start. The caller holds the lock.
func (s *session) addWorker(record *state.Lane) *worker {
	record.Waiting = ""
	w := &worker{session: s, log: s.log.With("table", record.Name), item: record.Item(), counters: s.monitor.countersOf(record.Name),
		wake: newSignal(), news: newSignal(),
		record: record, published: record.Clone(), planned: -1, copyBody: s.budget.copyBody, progressed: time.Now()}
	w.queue = s.board.Add(record.Position, w.wake.send)
	s.workers[record.Name] = w
	return w
}

// offer gives the worker its sources. The caller holds the lock.
func (w *worker) offer(sources []plan.Source) {
	if !w.started {
		// Changes are kept from the first, until the plan says which are wanted.
		var tables []uint32
		for _, f := range w.record.Flows {
			tables = append(tables, f.Table.OID)
		}
		for _, source := range sources {
			tables = append(tables, source.Table.OID)
		}
		slices.Sort(tables)
		w.queue.Follow(slices.Compact(tables))
	}
	if !slices.EqualFunc(w.sources, sources, func(a, b plan.Source) bool {
		return reflect.DeepEqual(a.Table, b.Table) && reflect.DeepEqual(a.Problem, b.Problem) && reflect.DeepEqual(a.Caution, b.Caution)
	}) {
		w.sources = sources
		w.offered++
		w.news.send()
	}
}

func (w *worker) run(ctx context.Context) {
	defer func() {
		w.abandonAudit()
		w.mu.Lock()
		defer w.mu.Unlock()
		w.queue.Follow(nil)
	}()
	for ctx.Err() == nil {
		stopping := w.isStopping()
		next, err := w.advance(ctx, stopping)
		if w.turn != nil {
			<-w.turn
			w.turn = nil
		}
		wake := w.wake
		if stopping || ctx.Err() != nil {
			return
		} else if err != nil {
			next, wake = pause{time: w.failed(ctx, err)}, nil
		} else if !w.copyFailed || !w.record.Copying() {
			w.recovered()
		}
		w.await(ctx, next, wake)
	}
}

// pause is what a worker waits for before it goes on, beside changes and news.
type pause struct {
	time time.Duration
	turn chan struct{}
}

func (w *worker) await(ctx context.Context, p pause, wake signal) {
	timer := time.NewTimer(p.time)
	defer timer.Stop()
	select {
	case p.turn <- struct{}{}:
		w.turn = p.turn
	case <-timer.C:
	case <-wake:
	case <-w.news:
	case <-w.stopping:
	case <-ctx.Done():
	}
}

// advance does what is due, and says what to wait for.
func (w *worker) advance(ctx context.Context, stopping bool) (next pause, err error) {
	w.takeErrands()
	untilLook, err := w.keepPlanned(ctx)
	if err != nil {
		return next, err
	}
	untilLoad, err := w.loadDue(ctx, stopping)
	if err != nil || stopping {
		return next, err
	}
	if plan.Pass(w.record, w.position()) {
		w.planned = -1
		w.commit()
		return next, nil
	}
	next, err = w.advanceCopy(ctx)
	w.copyFailed = w.copyFailed || err != nil && !passing(err)
	next.time = min(next.time, untilLook, untilLoad)
	if slices.ContainsFunc(w.record.Flows, func(f *state.Flow) bool { return f.GoneAt != 0 || f.Since != 0 }) || w.record.From != 0 {
		next.time = min(next.time, 200*time.Millisecond)
	}
	return next, err
}

func (w *worker) takeErrands() {
	w.mu.Lock()
	errands := w.errands
	w.errands = nil
	w.mu.Unlock()
	if len(errands) == 0 {
		return
	}
	w.restartCopySteps()
	w.copyFailed = false
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, e := range errands {
		plan.Obey(w.record, e.Request)
		// The request goes in the same write as the last record that takes it in.
		if e.waiting--; e.waiting == 0 {
			w.saver.remove(e.Request)
		}
	}
	w.planned = -1
	w.commitLocked()
	w.saver.urge.send()
}

func (w *worker) position() change.LSN {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.queue.Position()
}

// hold marks a time in which the lane loads no changes, so that its queue may spill.
func (w *worker) hold() (release func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	was := w.holding
	w.holding = true
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.holding, w.progressed = was, time.Now()
	}
}

// commit has the record saved with the next write, and so before any later position.
func (w *worker) commit() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.commitLocked()
}

func (w *worker) commitLocked() {
	w.record.Position = w.queue.Position()
	before := w.published
	w.published = w.record.Clone()
	w.saver.put(w.published)
	if before.Copying() != w.published.Copying() || (before.Problem == nil) != (w.published.Problem == nil) {
		w.saver.urge.send() // someone may be waiting to see it
	}
}

// save returns once the record is saved.
func (w *worker) save(ctx context.Context) error { return w.saver.flush(ctx, w.commitLocked) }

// recopy starts some copies again, by a change to the record.
func (w *worker) recopy(reason string, flows ...*state.Flow) {
	if len(flows) == 0 {
		plan.RecopyAll(w.record, reason)
	}
	for _, f := range flows {
		plan.Recopy(w.record, f, reason)
	}
	w.restartCopySteps()
	w.commit()
}

// waitFor shows what holds the lane up. An empty text clears it.
func (w *worker) waitFor(what string) {
	if w.record.Waiting != what {
		if w.record.Waiting = what; what != "" {
			w.log.Warn("waiting for " + what)
		}
		w.commit()
	}
}
