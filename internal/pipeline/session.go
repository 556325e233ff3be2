package pipeline

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"walrock/internal/change"
	"walrock/internal/clock"
	"walrock/internal/config"
	"walrock/internal/connect"
	"walrock/internal/courier"
	"walrock/internal/keys"
	"walrock/internal/lane"
	"walrock/internal/plan"
	"walrock/internal/postgres"
	"walrock/internal/scan"
	"walrock/internal/starrocks"
	"walrock/internal/state"
)

// drainLimit is how long a stop waits for the last loads. What misses it is streamed again at the next start.
const drainLimit = 10 * time.Second

// session is one spell of owning the pipeline.
type session struct {
	cfg     *config.Config
	log     *slog.Logger
	monitor *Monitor
	budget  budget

	sink    *starrocks.Client
	source  *postgres.Source
	stream  *postgres.Stream
	lease   lease
	courier *courier.Courier
	store   state.Store
	saver   *saver
	pace    *pace

	copyTurns scan.Turns
	batches   *semaphore.Weighted
	// readBacks are few at once, since what they read is not known beforehand.
	readBacks chan struct{}
	// So are comparisons, which each take memory, and creations of tables.
	audits, creations chan struct{}
	// spareLoads limits the loads of copies beyond two for each turn.
	spareLoads chan struct{}

	// Tables that have just been created are in no hurry, and may be a thousand.
	oldTables, newTables descriptions
	moments              shared[struct{}, struct{}, postgres.Moment]
	flushes              shared[struct{}, struct{}, change.LSN]
	writers              shared[struct{}, []uint32, *postgres.Writers]

	// fail ends the session, and stopping is closed when it is to end in good order.
	fail               context.CancelCauseFunc
	stopping           chan struct{}
	services, laborers sync.WaitGroup
	streamed           bool // the stream has started
	finishing          bool // a snapshot has ended, well or not
	noShortcut         bool // the last one did not get to its end

	refresh, report, room, makeWay signal
	// acknowledged is the position that is saved, and so may be reported.
	acknowledged atomic.Uint64

	enlisting sync.Mutex
	enlisted  map[string]bool

	// mu guards the board and its queues, and all below.
	mu       sync.Mutex
	board    *lane.Board
	disk     keys.Scratch // the board's
	pipeline state.Pipeline
	workers  map[change.TableName]*worker
	catalog  postgres.Moment
	// cataloged is closed when a newer catalog has been given to the workers.
	cataloged  chan struct{}
	assignment *plan.Assignment
	// pressed means that the reader waits for memory, so no lane should wait for its time.
	pressed bool
	slot    postgres.Slot
}

func newSession(cfg *config.Config, log *slog.Logger, monitor *Monitor, sink *starrocks.Client) *session {
	b := newBudget(cfg)
	return &session{
		cfg: cfg, log: log, monitor: monitor, budget: b, sink: sink, pace: newPace(cfg.Sink.FlushInterval),
		copyTurns: make(scan.Turns, b.copyWorkers), batches: semaphore.NewWeighted(b.batches), readBacks: make(chan struct{}, 2),
		audits: make(chan struct{}, 3), creations: make(chan struct{}, 8), spareLoads: make(chan struct{}, b.spareLoads), newTables: descriptions{rest: 4},
		disk: keys.Scratch{Dir: cfg.Pipeline.TempDir}, stopping: make(chan struct{}), refresh: newSignal(), report: newSignal(), room: newSignal(), makeWay: newSignal(),
		enlisted: map[string]bool{}, workers: map[change.TableName]*worker{}, cataloged: make(chan struct{}),
	}
}

// run returns when the session has failed, or has stopped in good order because stop ended.
func (s *session) run(stop context.Context) (err error) {
	ctx, fail := context.WithCancelCause(context.WithoutCancel(stop))
	s.fail = fail
	defer fail(nil)
	// Until the stream flows there is nothing to flush, so a stop is immediate.
	flowing := context.AfterFunc(stop, func() { fail(stop.Err()) })
	defer flowing()
	if s.source, err = connect.Source(ctx, s.cfg); err != nil {
		return err
	}
	defer s.source.Close()

	supervisor := &supervisor{session: s, seen: map[string]bool{}, finished: make(chan struct{})}
	if err := s.start(ctx, supervisor); err != nil {
		fail(err)
	} else if flowing() {
		s.streamed = true
		s.monitor.attach(s)
		s.serve(ctx, s.read)
		s.serve(ctx, supervisor.run)
		if s.cfg.Source.Startup == config.StartSnapshot {
			s.serve(ctx, supervisor.awaitSnapshot)
		}
		select {
		case <-ctx.Done():
		case <-stop.Done():
			fail(s.drain(ctx))
		case <-s.makeWay: // in good order, so that no reader of the sink sees changes loaded twice
			fail(cmp.Or(s.drain(ctx), postgres.ErrShortcutEnded))
		case <-supervisor.finished:
			s.finishing = true
			fail(errors.Join(s.drain(ctx), supervisor.verdict))
		}
	}
	s.monitor.attach(nil)
	if s.stream != nil {
		s.stream.Close()
	}
	s.services.Wait()
	s.laborers.Wait()
	s.disk.Clear()
	return s.conclude(stop, context.Cause(ctx))
}

// serve runs something that the session cannot do without.
func (s *session) serve(ctx context.Context, service func(context.Context) error) {
	s.services.Go(func() {
		if err := service(ctx); err != nil {
			s.fail(err)
		}
	})
}

// conclude deals with the slot, once the stream has let go of it.
func (s *session) conclude(ctx context.Context, cause error) error {
	complete := s.finishing && errors.Is(cause, context.Canceled)
	if !complete && !errors.Is(cause, postgres.ErrUndecodable) {
		return cause
	}
	// A slot that cannot be read past is a gap, which the next session mends with a new one.
	err := s.source.DropSlot(ctx)
	for tries := 0; errors.Is(err, postgres.ErrSlotActive) && tries < 20 && clock.Sleep(ctx, 100*time.Millisecond) == nil; tries++ {
		err = s.source.DropSlot(ctx)
	}
	switch {
	case err != nil:
		return err
	case complete:
		s.log.Info("the snapshot is complete, and its slot is dropped")
		return errFinished
	}
	return cause
}

// drain loads what has been read, saves the position and has PostgreSQL take it.
func (s *session) drain(ctx context.Context) error {
	timer := time.AfterFunc(drainLimit, func() {
		s.log.Warn("stopping before the last changes are loaded; the next run loads them")
		s.fail(context.DeadlineExceeded)
	})
	defer timer.Stop()
	s.mu.Lock() // so that no worker is being started
	close(s.stopping)
	s.mu.Unlock()
	s.laborers.Wait()
	if err := s.saver.close(ctx); err != nil {
		return err
	}
	position := change.LSN(s.acknowledged.Load())
	for {
		if err := s.stream.Report(position); err != nil {
			return err
		}
		if slot, err := s.source.Slot(ctx); err != nil || slot.Confirmed >= position {
			s.log.Info("stopped", "position", position)
			return err
		}
		if err := clock.Sleep(ctx, 5*time.Millisecond); err != nil {
			return err
		}
	}
}

func (s *session) isStopping() bool {
	select {
	case <-s.stopping:
		return true
	default:
		return false
	}
}

// enlist makes it safe to load into a database: the next owner will look for our labels there.
func (s *session) enlist(ctx context.Context, database string) error {
	s.enlisting.Lock()
	defer s.enlisting.Unlock()
	if s.enlisted[database] {
		return nil
	}
	// Labels are per database, so each needs a table on which to use one up.
	if err := (state.Store{Sink: s.sink, Database: database}).CreateTable(ctx, s.cfg.Sink.TableProperties); err != nil {
		return err
	}
	if err := s.saver.flush(ctx, func() { s.courier.Enlist(database) }); err != nil {
		return err
	}
	s.enlisted[database] = true
	return nil
}
