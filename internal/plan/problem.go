package plan

import (
	"errors"
	"strings"

	"walrock/internal/change"
	"walrock/internal/starrocks"
)

// AsProblem gives any error the form of a problem.
func AsProblem(err error) *change.Problem {
	if problem := (*change.Problem)(nil); errors.As(err, &problem) {
		return problem
	}
	if sink := (*starrocks.Error)(nil); errors.As(err, &sink) {
		return &change.Problem{Cause: strings.TrimPrefix(sink.Op+": "+sink.Cause, ": "), Fix: sink.Fix}
	}
	return &change.Problem{Cause: err.Error()}
}
