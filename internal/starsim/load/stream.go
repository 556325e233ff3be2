package load

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"walrock/internal/starsim/store"
	"walrock/internal/starsim/value"
)

const maxLoggedRows = 50

// stream turns the bodies of one transaction into a batch.
type stream struct {
	options
	schema                            *store.Schema
	fields                            []field
	byName                            map[string]int
	omitted                           []*store.Column
	obeysOp, deletesAll, omitsSortKey bool

	batch                  *store.Batch // nil when rows are only counted
	total, filtered, bytes int
	log                    string
	busy                   bool // in the transaction interface, whether a call is reading; guarded by the cluster's lock
}

var copyBuffers = sync.Pool{New: func() any { return new([256 << 10]byte) }}

// read takes in one body. It returns it decompressed, unless it is only counted and not wanted.
func (s *stream) read(body io.Reader, wanted bool) ([]byte, error) {
	var shape outline
	codec := compressionOf(s.header)
	if s.batch == nil && !wanted && codec == "" {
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
	text, err := decompress(codec, raw.Bytes())
	if err != nil {
		return nil, err
	}
	_, _ = shape.Write(text) // never fails
	if err := shape.check(s.stripArray); err != nil || s.batch == nil {
		s.total += shape.rows()
		return text, err
	}
	return text, s.convert(string(text))
}

func truncated(err error) error {
	if err != nil {
		return fmt.Errorf("receive body don't equal with body bytes: %w", err)
	}
	return nil
}

var errMalformed = errors.New("Failed to iterate document stream as object. error: The JSON document has an improper structure")

func (s *stream) convert(text string) error {
	bySlot, seen := make([]value.Cell, len(s.schema.Fill)), make([]bool, len(s.fields))
	var err error
	add := func(_, row gjson.Result) bool {
		err = s.addRow(row, bySlot, seen)
		return err == nil
	}
	for text = strings.TrimLeft(text, whiteSpace); text != "" && err == nil; text = strings.TrimLeft(text, whiteSpace) {
		document := gjson.Parse(text)
		if !s.stripArray {
			document = gjson.Get(text, "..0")
		}
		if document.Type != gjson.JSON || !gjson.Valid(document.Raw) {
			return errMalformed
		}
		if text = text[len(document.Raw):]; s.stripArray {
			document.ForEach(add)
		} else {
			add(document, document)
		}
	}
	return err
}

// addRow returns an error only if the whole load fails.
func (s *stream) addRow(row gjson.Result, bySlot []value.Cell, seen []bool) error {
	if !row.IsObject() {
		return errMalformed
	}
	clear(bySlot)
	clear(seen)
	isDelete := s.deletesAll
	var bad error
	row.ForEach(func(key, v gjson.Result) bool {
		i, known := s.byName[key.Str]
		if !known || seen[i] {
			return true
		}
		seen[i] = true
		if c := s.fields[i].column; c == nil {
			isDelete, bad = readOp(v)
		} else if bySlot[c.Slot], bad = value.FromJSON(c.Type, v); bad != nil && s.strict {
			bad = fmt.Errorf("%w, column=%s", bad, c.Name)
		} else {
			bad = nil
		}
		return bad == nil
	})
	for _, c := range s.omitted {
		s.batch.Omit(c, bySlot)
	}
	if s.total++; bad == nil {
		bad = s.batch.Add(bySlot, isDelete && s.obeysOp)
	}
	if bad == nil || errors.Is(bad, store.ErrKeySize) {
		return bad
	}
	if s.filtered++; s.filtered <= maxLoggedRows {
		s.log += fmt.Sprintf("Error: %s. Row: %s\n", bad, row.Raw)
	}
	return nil
}

// readOp is stricter than StarRocks, where the effect of another number depends on its neighbours.
func readOp(v gjson.Result) (isDelete bool, err error) {
	if op := v.String(); op == "0" || op == "1" {
		return op == "1", nil
	}
	return false, fmt.Errorf("%s is %s, and must be 0 or 1", opField, v.Raw)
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
