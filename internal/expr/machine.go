package expr

import (
	"errors"
	"fmt"
	"time"

	"walrock/internal/change"
	"walrock/internal/expr/decimal"
	"walrock/internal/expr/syntax"
)

const (
	// maxText bounds all the text that one evaluation builds, so that REPEAT and
	// its kin cannot take the process's memory. It is four times StarRocks' largest JSON value.
	maxText = 64 << 20
	// maxFoldedText is that bound while compiling. A larger constant is left to be built for each row.
	maxFoldedText = 4 << 10
	// maxIdleText is the largest buffer kept from one row to the next.
	maxIdleText = 1 << 20
)

// These never quote a value, since they reach logs and the saved state.
var (
	errRange     = errors.New("the result is out of its type's range")
	errZero      = errors.New("division by zero")
	errTooLong   = fmt.Errorf("the expression builds more than %d MiB of text for one row", maxText>>20)
	errMalformed = errors.New("the value is not in the form of its type")
	errUnsent    = errors.New("the stream did not send the value")
	errInfinite  = errors.New("an infinite date or time has no such value")
	// errNull is how an operation gives NULL. It is not a failure.
	errNull = errors.New("NULL")
)

// value is a value that is not NULL. Its type, known when compiling, says which field holds it.
type value struct {
	whole   int64 // integers; booleans as 0 or 1; dates and times as package calendar counts them
	float   float64
	decimal decimal.Number
	text    []byte // text; JSON, bytes and arrays in PostgreSQL's form
}

// evaluator computes a term for the machine's row. Nil is NULL, or a failure
// that the machine holds. The value belongs to the evaluator: callers only read it.
type evaluator func() *value

// The booleans, shared by every program and never written.
var trueValue, falseValue = &value{whole: 1}, &value{}

func truth(b bool) *value {
	if b {
		return trueValue
	}
	return falseValue
}

// machine is the state that a program's evaluators share.
type machine struct {
	row   change.Row
	text  []byte // all text built for this row; only appended to, so earlier pieces stay valid
	limit int
	now   time.Time // zero until this row needs it
	err   error
}

func (m *machine) run(eval evaluator, row change.Row) (*value, error) {
	if cap(m.text) > maxIdleText {
		m.text = nil
	}
	m.row, m.text, m.now, m.err = row, m.text[:0], time.Time{}, nil
	v := eval()
	if m.err != nil {
		return nil, m.err
	}
	return v, nil
}

// fail records the row's first failure, and returns the NULL that stands in for the result.
func (m *machine) fail(where *syntax.Node, err error) *value {
	if m.err == nil && !errors.Is(err, errNull) {
		m.err = fmt.Errorf("%s: %w", where.Excerpt(), err)
	}
	return nil
}

// keep takes back the machine's text once an operation has appended to it, and makes the new part out's.
func (m *machine) keep(out *value, grown []byte) error {
	if len(grown) > m.limit {
		return errTooLong
	}
	out.text, m.text = grown[len(m.text):len(grown):len(grown)], grown
	return nil
}

func (m *machine) clock() time.Time {
	if m.now.IsZero() {
		m.now = time.Now().Truncate(time.Millisecond)
	}
	return m.now
}

// unless is err unless all is well.
func unless(ok bool, err error) error {
	if ok {
		return nil
	}
	return err
}
