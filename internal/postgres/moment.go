package postgres

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"walrock/internal/change"
)

// Moment is a snapshot, and a position that the stream can reach and that lies
// past every commit the snapshot sees.
type Moment struct {
	Position change.LSN
	// The snapshot is of some time between these.
	taken, answered time.Time
	flushed         bool
	xmax            uint64
	running         []uint64
}

// Sees reports whether a committed transaction was visible. A commit is streamed
// once it is on disk, which can be long before that.
func (m Moment) Sees(xid uint32) bool {
	age := int32(uint32(m.xmax) - xid)
	return m.xmax != 0 && age > 0 && !slices.Contains(m.running, m.xmax-uint64(age))
}

// After reports whether m sees all that another sees.
func (m Moment) After(other Moment) bool {
	return m.taken.After(other.answered) || m.xmax == other.xmax && slices.Equal(m.running, other.running)
}

// Now takes a fresh Moment.
func (s *Source) Now(ctx context.Context) (Moment, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	m, err := s.moment(ctx, s.control)
	return m, s.explain(err)
}

type rowQuerier interface {
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

const momentColumns = `txid_current_snapshot()::text, (pg_current_wal_insert_lsn() - '0/0')::int8, (pg_current_wal_flush_lsn() - '0/0')::int8`

func (s *Source) moment(ctx context.Context, q rowQuerier) (Moment, error) {
	return s.momentBeside(ctx, q, "", nil)
}

// momentBeside takes a Moment by a query that goes on with more columns and clauses, which saves a round trip.
func (s *Source) momentBeside(ctx context.Context, q rowQuerier, more string, args []any, into ...any) (m Moment, err error) {
	var snapshot string
	var flush change.LSN
	m.taken = time.Now()
	into = append([]any{&snapshot, (*uint64)(&m.Position), (*uint64)(&flush)}, into...)
	if err = q.QueryRow(ctx, "SELECT "+momentColumns+more, args...).Scan(into...); err != nil {
		return m, err
	}
	m.Position, m.answered = s.recordEnd(m.Position), time.Now()
	m.flushed = flush >= m.Position
	for i, field := range strings.FieldsFunc(snapshot, func(r rune) bool { return r == ':' || r == ',' }) {
		xid, err := strconv.ParseUint(field, 10, 64)
		switch {
		case err != nil:
			return m, fmt.Errorf("snapshot %q: %w", snapshot, err)
		case i == 1:
			m.xmax = xid
		case i > 1:
			m.running = append(m.running, xid)
		}
	}
	return m, nil
}

// recordEnd turns an insert position into the end of the last record. They differ when
// that record filled its page: the insert position then stands past the next page's
// header, where the stream of an idle server never arrives.
func (s *Source) recordEnd(insert change.LSN) change.LSN {
	const pageHeader, segmentHeader = 24, 40
	switch {
	case insert%s.walSegmentSize == segmentHeader:
		return insert - segmentHeader
	case insert%s.walPageSize == pageHeader:
		return insert - pageHeader
	}
	return insert
}

// flushLedger spares waits for the WAL. Reading a table can itself write WAL
// (hint bits, pruning), which nothing hurries to disk, and which does not matter.
type flushLedger struct {
	mu      sync.Mutex
	durable Moment   // every commit that it sees is on disk
	nudges  []uint64 // our own empty transactions since
	nudged  change.LSN
}

// covers reports whether m sees no commit but durable ones and our own.
func (l *flushLedger) covers(m Moment) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.durable.xmax == 0 || m.xmax < l.durable.xmax || !slices.Equal(m.running, l.durable.running) {
		return false
	}
	for xid := l.durable.xmax; xid < m.xmax; xid++ {
		if !slices.Contains(l.nudges, xid) {
			return false
		}
	}
	return true
}

func (l *flushLedger) record(m Moment) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if m.Position > l.durable.Position {
		l.durable = m
		l.nudges = slices.DeleteFunc(l.nudges, func(xid uint64) bool { return xid < m.xmax })
	}
}

// AwaitDurable returns once every commit that m sees would outlive a crash of
// PostgreSQL. One made with synchronous_commit = off is visible before that.
func (s *Source) AwaitDurable(ctx context.Context, m Moment) error {
	if s.flushes.covers(m) {
		return nil
	}
	return s.awaitFlush(ctx, m)
}

// FlushedNow is the present position of the WAL, once that is on disk, so that the stream will get there. After an error it is zero.
func (s *Source) FlushedNow(ctx context.Context) (change.LSN, error) {
	now, err := s.Now(ctx)
	if err == nil {
		err = s.awaitFlush(ctx, now)
	}
	if err != nil {
		return 0, err
	}
	return now.Position, nil
}

// awaitFlush returns once the WAL is on disk up to m's position.
func (s *Source) awaitFlush(ctx context.Context, m Moment) error {
	for pause := time.Millisecond; !m.flushed; pause = min(2*pause, 32*time.Millisecond) {
		err := s.queryRow(ctx, `SELECT pg_current_wal_flush_lsn() >= $1::text::pg_lsn`, []any{m.Position.String()}, &m.flushed)
		if err == nil && !m.flushed {
			// On a busy server, someone's commit does it first.
			if pause >= 8*time.Millisecond {
				err = s.nudge(ctx, m.Position)
			}
			time.Sleep(pause)
		}
		if err != nil {
			return err
		}
	}
	s.flushes.record(m)
	return nil
}

// nudge commits an empty transaction, which the WAL writer then flushes with all
// before it. Otherwise the last records of a quiet server can wait for 15 seconds.
func (s *Source) nudge(ctx context.Context, position change.LSN) error {
	l := &s.flushes
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.nudged >= position {
		return nil
	}
	var xid uint64
	if err := s.queryRow(ctx, `SELECT txid_current()`, nil, &xid); err != nil {
		return err
	}
	l.nudges, l.nudged = append(l.nudges, xid), position
	return nil
}
