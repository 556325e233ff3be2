package batch

import (
	"errors"

	"walrock/internal/keys"
	"walrock/internal/lane"
	"walrock/internal/mapping"
	"walrock/internal/postgres"
)

// ErrAgain means that a batch of inserts needs more care than it was given. The caller is to settle
// what has been shipped, and call Merge and Write again with a new Writer. That happens at most twice.
var ErrAgain = errors.New("the batch must be written again")

// care is how a batch that has only inserts is written. Inserts seldom share a key or
// lack a value, so they are first written as they stand, which reads each row only once.
type care int

const (
	ascending care = iota // each key must be above the last
	indexed               // each key must be new
	merged                // like any other batch
)

// carefulBatches is how long a lane keeps to more care, which bounds the work that it wastes.
const carefulBatches = 100

// caution is the care that a lane has lately needed.
type caution struct {
	care    care
	batches int
}

func (c *caution) next() care {
	if c.batches--; c.batches < 0 {
		*c = caution{}
	}
	return c.care
}

func (b *Builder) writeInserts(w *Writer) error {
	if w.distinct = new(keys.Distinct); b.care == indexed {
		w.distinct.Index = b.merge.Keys()
	}
	err := b.eachRun(func(s *source, r *lane.Run) error {
		l := b.layoutOf(s, r)
		if l.slots == nil || len(l.absent) > 0 || s.GoneAt != 0 {
			return ErrAgain
		}
		l.Program.Stamp(mapping.Inserted, r.Transaction.Micros)
		return w.insertRun(l, r)
	})
	switch w.distinct = nil; {
	case errors.Is(err, ErrTooManyUnfit): // later rows may replace some of them
		b.caution, err = caution{care: merged, batches: 1}, ErrAgain
	case errors.Is(err, ErrAgain):
		b.caution = caution{b.care + 1, carefulBatches}
	}
	return err
}

func (w *Writer) insertRun(l *layout, r *lane.Run) (err error) {
	p, slots := l.Program, l.slots
	for err == nil && r.More() {
		_, tuples := r.Next()
		if err = postgres.DecodeInsert(tuples, slots, p.Row); err == nil {
			err = w.insert(p)
		}
	}
	return err
}
