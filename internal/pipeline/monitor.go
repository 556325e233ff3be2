package pipeline

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"walrock/internal/change"
	"walrock/internal/plan"
	"walrock/internal/postgres"
	"walrock/internal/state"
)

const keptEvents = 200

// Monitor lets others watch a running pipeline. The zero Monitor is ready, and it is safe for concurrent use.
type Monitor struct {
	mu           sync.Mutex
	session      *session
	interruption error
	sinkFailure  error
	counters     map[change.TableName]*counters
	events       []Event
	last         Snapshot
}

type counters struct{ copied, streamed, mended, altered, loads, bytes, errors atomic.Int64 }

// Phase is what the process as a whole is doing.
type Phase string

// The phases.
const (
	Starting  Phase = "starting"
	Standby   Phase = "standby" // another process holds the slot
	Streaming Phase = "streaming"
	Retrying  Phase = "retrying"
	Halted    Phase = "halted"
)

// Snapshot is how the pipeline stands. Outside Streaming, Tables and Slot are as they last were.
type Snapshot struct {
	Phase Phase
	// Trouble says why it is not Streaming, or why StarRocks takes no loads.
	Trouble string
	Slot    postgres.Slot
	Tables  []plan.TableStatus
	Sinks   []SinkActivity
	// Events are the latest schema changes, copies and stops, oldest first.
	Events []Event
	// QueuedBytes is the memory that changes waiting to be loaded take.
	QueuedBytes int64
}

// SinkActivity is what has been done to one sink table since the process began.
type SinkActivity struct {
	Name                                 change.TableName
	CopiedRows, StreamedRows, MendedRows int64
	AlteredValues                        int64
	Loads, Bytes, Errors                 int64
	// Lag is the age of the oldest commit that has been read and is not yet loaded, or zero.
	Lag time.Duration
}

// Rows are all that have been loaded.
func (a SinkActivity) Rows() int64 { return a.CopiedRows + a.StreamedRows + a.MendedRows }

// Total is the activity of all sink tables together: the sum of each count, and the greatest lag.
func (s Snapshot) Total() (all SinkActivity) {
	for _, sink := range s.Sinks {
		all.CopiedRows += sink.CopiedRows
		all.StreamedRows += sink.StreamedRows
		all.MendedRows += sink.MendedRows
		all.AlteredValues += sink.AlteredValues
		all.Loads += sink.Loads
		all.Bytes += sink.Bytes
		all.Errors += sink.Errors
		all.Lag = max(all.Lag, sink.Lag)
	}
	return all
}

// Event is something that happened to a sink table, or with no Table to the pipeline. It holds no row value.
type Event struct {
	Time  time.Time `json:"time"`
	Table string    `json:"table,omitempty"`
	Text  string    `json:"text"`
}

// Snapshot takes a snapshot. Its cost grows with the number of tables.
func (m *Monitor) Snapshot() Snapshot {
	m.mu.Lock()
	s := m.session
	m.mu.Unlock()
	var now Snapshot
	lags := map[change.TableName]time.Duration{}
	if s != nil {
		now.Tables = s.tables()
		s.mu.Lock()
		now.Slot, now.QueuedBytes = s.slot, s.board.Resident()
		for name, w := range s.workers {
			if oldest, waiting := w.queue.Oldest(); waiting {
				lags[name] = max(time.Since(time.UnixMicro(oldest.Micros)), 0)
			}
		}
		s.mu.Unlock()
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	trouble := m.interruption
	switch {
	case s != nil:
		m.last, now.Phase, trouble = now, Streaming, m.sinkFailure
	case trouble == nil:
		now.Phase = Starting
	case errors.Is(trouble, postgres.ErrSlotActive):
		now.Phase = Standby
	case errors.As(trouble, &haltError{}):
		now, now.Phase = m.last, Halted
	default:
		now, now.Phase = m.last, Retrying
	}
	if trouble != nil {
		now.Trouble = trouble.Error()
	}
	for name, c := range m.counters {
		now.Sinks = append(now.Sinks, SinkActivity{name, c.copied.Load(), c.streamed.Load(), c.mended.Load(), c.altered.Load(),
			c.loads.Load(), c.bytes.Load(), c.errors.Load(), lags[name]})
	}
	slices.SortFunc(now.Sinks, func(a, b SinkActivity) int { return plan.CompareNames(a.Name, b.Name) })
	now.Events = slices.Clone(m.events)
	return now
}

// tables says how each table stands.
func (s *session) tables() []plan.TableStatus {
	s.mu.Lock()
	assignment, lanes := s.assignment, s.records()
	s.mu.Unlock()
	return plan.Report(s.cfg, assignment, lanes, nil)
}

// records are the lanes' records as last committed. The caller holds the lock.
func (s *session) records() map[change.TableName]*state.Lane {
	lanes := make(map[change.TableName]*state.Lane, len(s.workers))
	for name, w := range s.workers {
		lanes[name] = w.published
	}
	return lanes
}

func (m *Monitor) attach(s *session) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.session, m.sinkFailure = s, nil
}

func (m *Monitor) interrupted(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.interruption = err
}

func (m *Monitor) sinkFailing(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sinkFailure = err
}

func (m *Monitor) countersOf(name change.TableName) *counters {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.counters == nil {
		m.counters = map[change.TableName]*counters{}
	}
	if m.counters[name] == nil {
		m.counters[name] = &counters{}
	}
	return m.counters[name]
}

func (m *Monitor) note(table, text string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.events = append(m.events[max(len(m.events)-keptEvents+1, 0):], Event{time.Now(), table, text})
}
