package starrocks

import (
	"errors"
	"fmt"
)

// Class is why a call failed, in terms of what to do next.
type Class string

// The classes.
const (
	Unknown     Class = "unknown"     // not recognised: retry for a bounded time
	Unreachable Class = "unreachable" // no answer, or no node to do the work: retry
	Interrupted Class = "interrupted" // cancelled, timed out or overtaken by a change: retry
	SlowDown    Class = "slow down"   // StarRocks is overloaded: retry with fewer loads
	Busy        Class = "busy"        // an ALTER is running on the table: wait for it
	Denied      Class = "denied"      // a wrong password or a missing grant
	Missing     Class = "missing"     // no such database, table or column
	Rejected    Class = "rejected"    // the data does not fit: the same rows will fail again
	TooLarge    Class = "too large"   // split the body, under new labels
	BadDefault  Class = "bad default" // the column is acceptable, but not with that default
	Invalid     Class = "invalid"     // the request or the settings are wrong: a retry is useless
)

// Outcome is what became of a load that did not succeed.
type Outcome int

const (
	// InDoubt means that the load may have committed, or may yet. Cancel its label, and
	// send no more rows under it.
	InDoubt Outcome = iota
	// Refused means that this attempt has not committed and never will. It says
	// nothing of earlier attempts, and the label may stay taken for a while.
	Refused
	// LabelFinished means that a load with this label has committed. It may not
	// be visible yet: see [Client.AwaitVisible].
	LabelFinished
	// LabelRunning means that an earlier load with this label is still open.
	LabelRunning
	// Miscounted means that the load committed, but not with the rows that were
	// sent. The label is used up, so sending it again would only hide the loss.
	Miscounted
)

func (o Outcome) String() string {
	return [...]string{"in doubt", "refused", "label finished", "label running", "miscounted"}[o]
}

// Error is any failure of this package. It holds no password and no row value.
type Error struct {
	Class   Class
	Outcome Outcome // only of Load and AwaitVisible
	Op      string  // what was tried, such as "load shop.orders"
	Cause   string  // one line
	Fix     string  // one line, or empty if there is nothing to do but retry

	err       error // the network's, the context's or the caller's own
	privilege string
	nameHeld  bool // a renamed column still has the name as its internal id
	overdue   bool // the schema-change timeout has been spent
}

func (e *Error) Error() string {
	text := e.Cause
	if e.Op != "" {
		text = e.Op + ": " + text
	}
	if e.Fix != "" {
		text += "; " + e.Fix
	}
	return text
}

func (e *Error) Unwrap() error { return e.err }

// ClassOf is the class of an error from this package, and Unknown for any other.
func ClassOf(err error) Class { return asError(err).Class }

// OutcomeOf is the outcome of an error from Load, and InDoubt for any other.
func OutcomeOf(err error) Outcome { return asError(err).Outcome }

func asError(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return &Error{Class: Unknown, Cause: fmt.Sprint(err), err: err}
}

func failure(class Class, format string, args ...any) *Error {
	return &Error{Class: class, Cause: fmt.Sprintf(format, args...)}
}

func (e *Error) withFix(format string, args ...any) *Error {
	e.Fix = fmt.Sprintf(format, args...)
	return e
}

func withOutcome(err error, outcome Outcome) error {
	e := asError(err)
	e.Outcome = outcome
	return e
}
