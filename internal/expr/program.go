package expr

import (
	"maps"
	"slices"
	"time"

	"walrock/internal/change"
)

// Column is a name that an expression may read.
type Column struct {
	Name string
	Type change.Type
}

// Scope is what an expression is compiled against.
type Scope struct {
	// Columns describes a row, slot by slot. A later column hides an earlier one of the same name.
	Columns []Column
	// Zone is pipeline.local-time-zone. Nil is UTC.
	Zone *time.Location
}

// Program is a compiled expression. It keeps its working values, so only one goroutine may use it.
type Program struct {
	machine    *machine
	result     *term
	text       evaluator // the result in PostgreSQL's form
	inputs     []int
	volatile   bool
	usesZone   bool
	departures []string
}

// Compile types an expression and prepares it to run.
func Compile(e *Expr, scope Scope) (*Program, error) {
	c := newCompiler(scope)
	result := c.compile(e.root)
	if result.typ.Kind == untyped {
		result = c.convert(result, textType)
	}
	return c.program(result)
}

// CompileFilter is Compile for an expression that must be a condition.
func CompileFilter(e *Expr, scope Scope) (*Program, error) {
	c := newCompiler(scope)
	c.node = e.root
	return c.program(c.condition(e.root))
}

func (c *compiler) program(result *term) (*Program, error) {
	text := c.output(result)
	if c.err != nil {
		return nil, c.err
	}
	c.machine.limit = maxText
	return &Program{
		machine: c.machine, result: result, text: text.eval, inputs: slices.Sorted(maps.Keys(c.inputs)),
		volatile: c.volatile, usesZone: c.usesZone, departures: c.departures,
	}, nil
}

// Type is the type of the result. That of a bare column is the column's own.
func (p *Program) Type() change.Type {
	typ := p.result.typ
	if !p.result.verbatim {
		typ.Name = ""
	}
	return typ
}

// Inputs lists the slots that the program reads, in ascending order.
func (p *Program) Inputs() []int { return p.inputs }

// Volatile reports whether the result depends on the clock or on chance.
func (p *Program) Volatile() bool { return p.volatile }

// UsesZone reports whether the result depends on the scope's zone.
func (p *Program) UsesZone() bool { return p.usesZone }

// Departures says, a sentence each, how the result can differ from one that
// Flink CDC 3.6 gives. What Flink fails on is not listed, having no result there.
func (p *Program) Departures() []string { return p.departures }

// Passthrough names the slot whose text is always exactly the result, if there is one.
func (p *Program) Passthrough() (slot int, ok bool) { return p.result.slot, p.result.verbatim }

// Eval computes the result for a row. It is valid until the next call, and may
// share the row's bytes. An error never quotes the row.
func (p *Program) Eval(row change.Row) (change.Value, error) {
	v, err := p.machine.run(p.text, row)
	switch {
	case v == nil:
		return nil, err
	case v.text == nil:
		return change.Value{}, nil
	}
	return v.text, nil
}
