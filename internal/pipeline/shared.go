package pipeline

import (
	"context"
	"slices"
	"sync"
	"time"

	"walrock/internal/change"
	"walrock/internal/postgres"
)

const longestRest = 500 * time.Millisecond

// shared lets lanes that ask at about the same time share one read. It begins only
// after all who share it have asked, so each gets an answer that is newer than its call.
type shared[Topic comparable, Question, Answer any] struct {
	// rest is the pause after a read that several shared, as a multiple of its time. More then share the next.
	rest int

	reading sync.Mutex
	rested  time.Time
	mu      sync.Mutex
	next    map[Topic]*round[Question, Answer]
}

type round[Question, Answer any] struct {
	questions []Question
	once      sync.Once
	answer    Answer
	err       error
}

// ask joins the topic's next round, for which one of those who asked calls its read.
func (s *shared[Topic, Question, Answer]) ask(topic Topic, question Question, read func([]Question) (Answer, error)) (Answer, error) {
	s.mu.Lock()
	if s.next == nil {
		s.next = map[Topic]*round[Question, Answer]{}
	}
	r := s.next[topic]
	if r == nil {
		r = &round[Question, Answer]{}
		s.next[topic] = r
	}
	r.questions = append(r.questions, question)
	s.mu.Unlock()

	r.once.Do(func() {
		s.reading.Lock()
		defer s.reading.Unlock()
		time.Sleep(time.Until(s.rested))
		s.mu.Lock()
		delete(s.next, topic)
		s.mu.Unlock()
		began := time.Now()
		if r.answer, r.err = read(r.questions); len(r.questions) > 1 {
			s.rested = time.Now().Add(min(time.Duration(s.rest)*time.Since(began), longestRest))
		}
	})
	return r.answer, r.err
}

type (
	sinkTables   = map[change.TableName]*change.SinkTable
	descriptions = shared[string, string, sinkTables] // by database
)

// describe reads a sink table's shape, which is nil if there is none. StarRocks may list every table even to describe one.
func (s *session) describe(ctx context.Context, among *descriptions, name change.TableName) (*change.SinkTable, error) {
	tables, err := among.ask(name.Schema, name.Name, func(names []string) (sinkTables, error) { return s.sink.Describe(ctx, name.Schema, names) })
	return tables[name], err
}

// now takes a fresh Moment of the source.
func (s *session) now(ctx context.Context) (postgres.Moment, error) {
	return s.moments.ask(struct{}{}, struct{}{}, func([]struct{}) (postgres.Moment, error) { return s.source.Now(ctx) })
}

// flushedNow is the source's FlushedNow.
func (s *session) flushedNow(ctx context.Context) (change.LSN, error) {
	return s.flushes.ask(struct{}{}, struct{}{}, func([]struct{}) (change.LSN, error) { return s.source.FlushedNow(ctx) })
}

// writersOf notes who is writing to the tables. Each look at the locks stops all of PostgreSQL's locking for a moment.
func (s *session) writersOf(ctx context.Context, tables []uint32) (*postgres.Writers, error) {
	all, err := s.writers.ask(struct{}{}, tables, func(tables [][]uint32) (*postgres.Writers, error) {
		return s.source.Writers(ctx, slices.Concat(tables...))
	})
	if err != nil {
		return nil, err
	}
	return all.Of(tables), nil
}
