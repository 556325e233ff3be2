package load

import (
	"slices"
	"strings"

	"walrock/internal/starsim/engine"
	"walrock/internal/starsim/store"
	"walrock/internal/starsim/syntax"
	"walrock/internal/starsim/value"
)

// mapping is a column that the columns header computes from the fields of each row.
type mapping struct {
	column *store.Column
	expr   *syntax.Expr
}

// compute is never checked by strict mode: a failure silently gives NULL.
func (s *stream) compute(m mapping) (value.Cell, error) {
	cell, from, err := engine.Scalar(s.bind(m.expr), nil)
	return value.Cast(cell, from, m.column.Type), err
}

// bind puts the present row's values in place of the names of fields.
func (s *stream) bind(e *syntax.Expr) *syntax.Expr {
	if i := slices.IndexFunc(s.fields, func(f field) bool { return strings.EqualFold(f.name, e.Name) }); i >= 0 && e.Kind == syntax.Column {
		return &syntax.Expr{Value: s.values[i], Type: s.fields[i].typ}
	}
	bound := *e
	bound.Args = make([]*syntax.Expr, len(e.Args))
	for i, arg := range e.Args {
		bound.Args[i] = s.bind(arg)
	}
	return &bound
}
