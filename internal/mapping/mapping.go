// Package mapping joins a source table and the pipeline file's rules into the
// columns of a result, and then into a Program that turns source rows into JSON
// for the sink table that is really there.
//
// New needs no sink. A Mapping is immutable; each goroutine binds its own Program.
package mapping

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/expr"
)

// Mapping is what the rules make of one source table.
type Mapping struct {
	Table   *change.Table
	Outputs []Output
	// Key names the outputs that a new table's key has: those of Unique, which tell rows apart, then the partition keys.
	Key, Unique []string
	Layout      change.Layout
	// Rows is a fingerprint of the rules that choose rows, and Filtered says that there is a filter.
	Rows       string
	Filtered   bool
	SoftDelete bool
	// LeftOut names the source columns that a projection without a star does not read.
	LeftOut []string
	// Departures says how results can differ from Flink CDC's.
	Departures []string

	config *config.Config
	// slots describe a row: the table's columns, then the metadata, then derived values.
	slots  []slot
	scope  []expr.Column // only while it is being made
	filter *slot
}

// Output is one column of the result.
type Output struct {
	Name string
	Type change.Type
	// Origin is the attnum of the column that it repeats, or zero if it is computed.
	Origin int16
	// Formula stays the same for as long as the same stored row gives the same value.
	Formula string
	// Inputs are the slots of the table's columns that it reads.
	Inputs []int
	// Fleeting means that a row can give another value each time, and Stamp that
	// the value tells of the change itself: its kind or, if Timed, its time.
	Fleeting, Stamp, Timed bool
	// Implied means that no rule asks for it, so that another's table may do without it.
	Implied bool
	// Zoned means that the value depends on pipeline.local-time-zone.
	Zoned bool

	slot int
}

// slot is one value of a row. A derived one has a way to make its evaluator.
type slot struct {
	Output
	reads     []int // slots, of any kind
	constant  change.Value
	evaluator func() evaluator
}

type evaluator func(change.Row) (change.Value, error)

// Validate parses every transform, and so finds what is wrong with them whatever the tables are.
func Validate(cfg *config.Config) error {
	all := &config.Error{}
	for i := range cfg.Transforms {
		var bad *config.Error
		if _, _, err := parse(&cfg.Transforms[i]); errors.As(err, &bad) {
			all.Problems = append(all.Problems, bad.Problems...)
		}
	}
	if len(all.Problems) == 0 {
		return nil
	}
	return all
}

func parse(t *config.Transform) (items []expr.Item, filter *expr.Expr, err error) {
	if items, err = expr.ParseProjection(t.Projection.Value); err != nil {
		return nil, nil, t.Projection.Position.Errorf("%v", err)
	}
	if strings.TrimSpace(t.Filter.Value) != "" {
		if filter, err = expr.Parse(t.Filter.Value); err != nil {
			return nil, nil, t.Filter.Position.Errorf("%v", err)
		}
	}
	return items, filter, nil
}

// New applies the rules to a table. The error is a *config.Error if a rule does
// not suit the table, and a *change.Problem if the table itself must change.
func New(cfg *config.Config, table *change.Table) (*Mapping, error) {
	transform := cfg.TransformFor(table.Names()...)
	m := &Mapping{Table: table, Layout: cfg.Layout(transform), config: cfg}
	if transform == nil {
		transform = &config.Transform{}
	}
	items, filter, err := parse(transform)
	if err != nil {
		return nil, err
	}
	starred := m.addSourceColumns()
	if err := m.project(items, starred); err != nil {
		return nil, transform.Projection.Position.Errorf("for %s: %v", table.Name, err)
	}
	if filter != nil {
		if err := m.addFilter(filter); err != nil {
			return nil, transform.Filter.Position.Errorf("for %s: %v", table.Name, err)
		}
	}
	m.SoftDelete, m.scope = transform.SoftDelete, nil
	if !slices.ContainsFunc(items, func(i expr.Item) bool { return i.Star }) {
		inputs := m.Inputs()
		for i, c := range table.Columns {
			if !slices.Contains(inputs, i) {
				m.LeftOut = append(m.LeftOut, c.Name)
			}
		}
	}
	return m, m.chooseKey(transform)
}

// add gives a value a slot, and a name in expressions unless that is empty.
func (m *Mapping) add(s slot, name string) Output {
	s.slot = len(m.slots)
	for _, read := range s.reads {
		input := &m.slots[read]
		s.Inputs, s.Timed = union(s.Inputs, input.Inputs), s.Timed || input.Timed
		s.Fleeting, s.Stamp, s.Zoned = s.Fleeting || input.Fleeting, s.Stamp || input.Stamp, s.Zoned || input.Zoned
	}
	m.slots = append(m.slots, s)
	m.scope = append(m.scope, expr.Column{Name: name, Type: s.Type})
	return s.Output
}

func union(a, b []int) []int {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

func (m *Mapping) project(items []expr.Item, starred []Output) error {
	places := make(map[string]int, len(starred))
	m.Outputs = make([]Output, 0, len(starred))
	put := func(o Output) {
		// A later item of the same name replaces the earlier, in its place.
		if i, repeated := places[o.Name]; repeated {
			m.Outputs[i] = o
			return
		}
		places[o.Name] = len(m.Outputs)
		m.Outputs = append(m.Outputs, o)
	}
	for _, item := range items {
		if item.Star {
			for _, o := range starred {
				put(o)
			}
			continue
		}
		s, err := m.compile(item.Expr, expr.Compile)
		if err != nil {
			return err
		}
		o := s.Output
		if s.evaluator != nil {
			o = m.add(s, "")
		}
		o.Name = item.Name
		put(o)
	}
	return nil
}

// compile describes an expression's value. One that only repeats a slot has no evaluator.
func (m *Mapping) compile(e *expr.Expr, compile func(*expr.Expr, expr.Scope) (*expr.Program, error)) (slot, error) {
	scope := expr.Scope{Columns: slices.Clone(m.scope), Zone: m.config.Pipeline.Zone}
	program, err := compile(e, scope)
	if err != nil {
		return slot{}, err
	}
	for _, departure := range program.Departures() {
		m.Departures = append(m.Departures, fmt.Sprintf("%s: %s", e, departure))
	}
	if same, ok := program.Passthrough(); ok {
		o := m.slots[same].Output
		o.Type = program.Type()
		return slot{Output: o, reads: []int{same}}, nil
	}
	s := slot{reads: program.Inputs(), Type: program.Type(), Formula: e.String(), Fleeting: program.Volatile(), Timed: program.Volatile(), Zoned: program.UsesZone()}
	for _, read := range s.reads {
		input := m.slots[read]
		s.Formula += fmt.Sprintf("; %s %s %s", scope.Columns[read].Name, input.Formula, input.Type.Kind)
	}
	if s.Zoned {
		s.Formula += "; in " + scope.Zone.String()
	}
	s.evaluator = func() evaluator {
		own, _ := compile(e, scope) // it compiled above
		return own.Eval
	}
	return s, nil
}

func (m *Mapping) addFilter(e *expr.Expr) error {
	// In a filter a name means the projected column, if there is one.
	for _, o := range m.Outputs {
		if slices.Contains(e.Columns(), o.Name) && (o.slot >= len(m.Table.Columns) || m.scope[o.slot].Name != o.Name) {
			same := o.slot
			m.add(slot{Output: o, reads: []int{same}, evaluator: func() evaluator {
				return func(row change.Row) (change.Value, error) { return row[same], nil }
			}}, o.Name)
		}
	}
	s, err := m.compile(e, expr.CompileFilter)
	if err != nil {
		return err
	}
	o := s.Output
	if s.evaluator != nil {
		s.Name = "filter"
		o = m.add(s, "")
	}
	m.filter, m.Filtered, m.Rows = &slot{Output: o}, true, o.Formula
	return nil
}

// Output finds an output as StarRocks would, ignoring case. It returns nil if there is none.
func (m *Mapping) Output(name string) *Output {
	for i := range m.Outputs {
		if strings.EqualFold(m.Outputs[i].Name, name) {
			return &m.Outputs[i]
		}
	}
	return nil
}

// Inputs are the slots of the table's columns that any rule reads.
func (m *Mapping) Inputs() (inputs []int) {
	for _, o := range m.Outputs {
		inputs = append(inputs, o.Inputs...)
	}
	return union(inputs, m.filterInputs())
}

func (m *Mapping) filterInputs() []int {
	if m.filter == nil {
		return nil
	}
	return m.filter.Inputs
}
