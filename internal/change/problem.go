package change

import "fmt"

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
	return p.Cause + ". Fix: " + p.Fix
}
