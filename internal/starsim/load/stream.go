package load

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"walrock/internal/starsim/store"
	"walrock/internal/starsim/value"
)

const maxLoggedRows = 50

// stream turns the bodies of one transaction into a batch.
type stream struct {
	options
	schema                *store.Schema
	fields                []field
	byName                map[string]int
	mappings              []mapping
	omitted               []*store.Column
	fixedOp               string // for a row that has no __op
	obeysOp, omitsSortKey bool

	// The row being read.
	values []value.Cell // by field
	seen   []bool
	bySlot []value.Cell

	batch                  *store.Batch // nil when rows are only counted
	total, filtered, bytes int
	log                    string

	// These are of the transaction interface, and guarded by the cluster's lock.
	busy     bool   // a call is reading or committing
	lastBody []byte // for the hook
}

var copyBuffers = sync.Pool{New: func() any { return new([256 << 10]byte) }}

// read takes in one body. It returns it decompressed, unless it is only counted and not wanted.
func (s *stream) read(body io.Reader, wanted bool) ([]byte, error) {
	var shape outline
	if s.batch == nil && !wanted && s.codec == "" && !s.csv {
		buffer := copyBuffers.Get().(*[256 << 10]byte)
		defer copyBuffers.Put(buffer)
		size, err := io.CopyBuffer(&shape, body, buffer[:])
		s.bytes, s.total = s.bytes+int(size), s.total+shape.rows()
		return nil, errors.Join(truncated(err), shape.check(s.stripArray))
	}
	var raw bytes.Buffer
	if _, err := raw.ReadFrom(body); err != nil {
		return nil, truncated(err)
	}
	s.bytes += raw.Len()
	text, err := decompress(s.codec, raw.Bytes())
	if err != nil {
		return nil, err
	}
	if s.csv {
		return text, s.convertCSV(string(text))
	}
	_, _ = shape.Write(text) // never fails
	if err := shape.check(s.stripArray); err != nil || s.batch == nil {
		s.total += shape.rows()
		return text, err
	}
	return text, s.convertJSON(string(text), shape.incomplete())
}

func truncated(err error) error {
	if err != nil {
		return fmt.Errorf("receive body don't equal with body bytes: %w", err)
	}
	return nil
}

// finishRow adds the row whose fields have been read, or filters it if it is bad. It returns an
// error only if the whole load fails.
func (s *stream) finishRow(raw string, bad error) error {
	defer clear(s.values)
	if s.total++; bad == nil {
		bad = s.addRow()
	}
	if bad == nil || errors.Is(bad, store.ErrKeySize) {
		return bad
	}
	if s.filtered++; s.filtered <= maxLoggedRows {
		s.log += fmt.Sprintf("Error: %s. Row: %s\n", bad, raw)
	}
	return nil
}

func (s *stream) addRow() (err error) {
	op := s.fixedOp
	for i, f := range s.fields {
		if f.column != nil {
			s.bySlot[f.column.Slot] = s.values[i]
		} else if f.name == opField && s.values[i].Valid {
			op = s.values[i].Text
		}
	}
	for _, c := range s.omitted {
		s.batch.Omit(c, s.bySlot)
	}
	for _, m := range s.mappings {
		if s.bySlot[m.column.Slot], err = s.compute(m); err != nil {
			return err
		}
	}
	// This is stricter than StarRocks, where the effect of another number depends on the rows near it.
	if op != upsertOp && op != deleteOp {
		return fmt.Errorf("%s is %s, and must be 0 or 1", opField, op)
	}
	return s.batch.Add(s.bySlot, op == deleteOp && s.obeysOp)
}

// check makes the tests that need the whole load.
func (s *stream) check() error {
	switch {
	case float64(s.filtered) > s.maxFilterRatio*float64(s.total):
		return errors.New("too many filtered rows")
	case s.batch == nil:
	case s.batch.Condition != nil && s.batch.Deletes() > 0:
		return errors.New("memtable of tablet 10001 delete with condition column " + s.batch.Condition.Name)
	case s.omitsSortKey && s.batch.Deletes() < len(s.batch.Rows):
		return errors.New("partial update on table with sort key must provide all sort key columns")
	}
	return nil
}
