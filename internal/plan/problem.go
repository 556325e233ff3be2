package plan

import (
	"errors"
	"strings"

	"walrock/internal/change"
	"walrock/internal/starrocks"
)

// AsProblem gives any error the form of a problem.
func AsProblem(err error) *change.Problem {
	if problem, ok := errors.AsType[*change.Problem](err); ok {
		return problem
	}
	if sink, ok := errors.AsType[*starrocks.Error](err); ok {
		return &change.Problem{Cause: strings.TrimPrefix(sink.Op+": "+sink.Cause, ": "), Fix: sink.Fix}
	}
	return &change.Problem{Cause: err.Error()}
}
