package check

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"walrock/internal/change"
	"walrock/internal/plan"
)

// Level is how much a finding matters.
type Level string

// The levels. Unchecked is a check that could not be made, which is not the same as one that passed.
const (
	Error     Level = "error"
	Warning   Level = "warning"
	Unchecked Level = "unchecked"
	Note      Level = "note"
)

// Area is where a finding is mended.
type Area string

// The areas.
const (
	File      Area = "file"
	Postgres  Area = "postgres"
	StarRocks Area = "starrocks"
	Tables    Area = "tables"
)

// Finding is one thing that a check found. It holds no row value.
type Finding struct {
	Level Level `json:"level"`
	Area  Area  `json:"area"`
	change.Problem
}

// Destination is where a source table goes. Partitions count as their root.
type Destination struct {
	Source string `json:"source"`
	Sink   string `json:"sink"`
	Action Action `json:"action"`
}

// Action is what walrock run would do with a sink table.
type Action string

// The actions.
const (
	Create  Action = "create"
	Adopt   Action = "adopt" // it exists, and is new to this pipeline
	Alter   Action = "alter"
	Copy    Action = "copy"
	Follow  Action = "follow"
	Blocked Action = "blocked"
	Unknown Action = "unknown" // StarRocks could not be asked
)

// Report is the answer of walrock check. Its JSON form is a contract.
type Report struct {
	// The servers' versions are empty if they could not be asked.
	Postgres  string        `json:"postgres,omitempty"`
	StarRocks string        `json:"starrocks,omitempty"`
	Findings  []Finding     `json:"findings"`
	Tables    []Destination `json:"tables"`
	// DDL has the CREATE statement of each table that is to be made, if Options ask for it.
	DDL []string `json:"ddl,omitempty"`

	mu sync.Mutex
}

// Count counts the findings of a level.
func (r *Report) Count(level Level) (count int) {
	for _, f := range r.Findings {
		if f.Level == level {
			count++
		}
	}
	return count
}

// BadFile reports whether an error is the file's own.
func (r *Report) BadFile() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Level == Error && f.Area == File })
}

func (r *Report) add(level Level, area Area, problem error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Findings = append(r.Findings, Finding{level, area, *plan.AsProblem(problem)})
}

func (r *Report) addf(level Level, area Area, format string, args ...any) {
	r.add(level, area, fmt.Errorf(format, args...))
}

// sort puts the worst findings first, each once.
func (r *Report) sort() {
	levels, areas := []Level{Error, Warning, Unchecked, Note}, []Area{File, Postgres, StarRocks, Tables}
	slices.SortFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(slices.Index(levels, a.Level)-slices.Index(levels, b.Level), slices.Index(areas, a.Area)-slices.Index(areas, b.Area),
			cmp.Compare(a.Cause, b.Cause), cmp.Compare(a.Fix, b.Fix))
	})
	r.Findings = slices.Compact(r.Findings)
}
