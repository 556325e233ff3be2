package change

import (
	"fmt"
	"strings"
)

// Problem is a fault that only a person can mend, and how.
type Problem struct {
	Cause string `json:"cause"`
	Fix   string `json:"fix,omitempty"`
}

// Problemf starts a Problem from its cause.
func Problemf(format string, args ...any) *Problem {
	return &Problem{Cause: fmt.Sprintf(format, args...)}
}

// Fixf gives the problem its fix.
func (p *Problem) Fixf(format string, args ...any) *Problem {
	p.Fix = fmt.Sprintf(format, args...)
	return p
}

func (p *Problem) Error() string {
	if p.Fix == "" {
		return p.Cause
	}
	return p.Cause + fixMark + p.Fix
}

const fixMark = ". Fix: "

// SplitProblem parts a problem's text into its cause and, if it has one, its fix.
func SplitProblem(text string) (cause, fix string, hasFix bool) { return strings.Cut(text, fixMark) }
