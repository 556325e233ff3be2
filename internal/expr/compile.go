package expr

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"

	"walrock/internal/change"
	"walrock/internal/expr/syntax"
)

// compiler turns a tree into terms. It remembers its first refusal and gives
// NULLs from then on, so its methods need not check for errors.
type compiler struct {
	scope   Scope
	slots   map[string]int
	machine *machine
	node    *syntax.Node // being compiled, for messages
	err     error

	// conditions are the nodes where NULL does what false does.
	conditions map[*syntax.Node]bool

	inputs     map[int]bool
	volatile   bool
	usesZone   bool
	departures []string
}

func newCompiler(scope Scope) *compiler {
	scope.Zone = cmp.Or(scope.Zone, time.UTC)
	c := &compiler{
		scope: scope, slots: map[string]int{}, machine: &machine{limit: maxFoldedText},
		conditions: map[*syntax.Node]bool{}, inputs: map[int]bool{},
	}
	for slot, column := range scope.Columns {
		c.slots[column.Name] = slot
	}
	return c
}

func (c *compiler) refuse(format string, args ...any) *term {
	if c.err == nil {
		c.err = fmt.Errorf("%s: %w", c.node.Excerpt(), fmt.Errorf(format, args...))
	}
	return null(change.Type{})
}

// zone is the pipeline's zone, for a term whose result depends on it.
func (c *compiler) zone() *time.Location {
	c.usesZone = true
	return c.scope.Zone
}

func (c *compiler) compile(n *syntax.Node) *term {
	if c.err != nil {
		return null(change.Type{})
	}
	outer := c.node
	c.node = n
	defer func() { c.node = cmp.Or(outer, n) }()

	switch n.Kind {
	case syntax.Column:
		return c.column(n.Text)
	case syntax.Number:
		return c.number(n.Text)
	case syntax.String:
		return textLiteral(n.Text)
	case syntax.Keyword:
		if n.Text == "NULL" {
			return null(change.Type{})
		}
		return literal(boolType, truth(n.Text == "TRUE"))
	case syntax.Typed:
		return c.convert(c.compile(n.Args[0]), c.target(syntax.TypeName{Name: n.Text}))
	case syntax.Cast:
		return c.cast(n)
	case syntax.Interval:
		return c.refuse("an INTERVAL can only be added to a date or time, or taken from one")
	case syntax.Call:
		return c.call(n)
	case syntax.Case, syntax.CaseOf:
		return c.caseWhen(n)
	case syntax.List:
		return c.list(n)
	case syntax.Subscript:
		return c.subscript(n)
	default:
		return c.operator(n)
	}
}

func (c *compiler) operator(n *syntax.Node) *term {
	if losesParentheses(n) {
		c.depart(departsParentheses)
	}
	var t *term
	switch n.Text {
	case "AND", "OR":
		return c.junction(n)
	case "NOT":
		return c.not(c.boolean(n.Args[0]))
	case "+", "-", "*", "/", "%":
		return c.arithmetic(n)
	case "||":
		return c.concat(c.texts(n.Args))
	case "IS NULL", "IS UNKNOWN", "IS TRUE", "IS FALSE":
		t = c.is(n)
	case "IS DISTINCT FROM":
		t = c.distinct(c.compile(n.Args[0]), c.compile(n.Args[1]))
	case "LIKE", "SIMILAR TO", "REGEXP":
		t = c.match(n)
	default:
		t = c.predicate(n)
	}
	if n.Negated {
		return c.not(t)
	}
	return t
}

func (c *compiler) compileAll(nodes []*syntax.Node) []*term {
	terms := make([]*term, len(nodes))
	for i, n := range nodes {
		terms[i] = c.compile(n)
	}
	return terms
}

// condition compiles a boolean whose NULL will be taken as false.
func (c *compiler) condition(n *syntax.Node) *term {
	c.conditions[n] = true
	return c.boolean(n)
}

func (c *compiler) boolean(n *syntax.Node) *term {
	t := c.compile(n)
	if t.typ.Kind != change.Bool && t.typ.Kind != untyped {
		t = c.refuse("a condition is needed, and %s is of type %s; compare it with something", n.Excerpt(), typeName(t.typ))
	}
	return t.as(boolType)
}

// suggestion offers the nearest of the names, if any is near enough to be a slip.
func suggestion(wrong string, names []string) string {
	best, bestDistance := "", max(2, len(wrong)/3)+1
	for _, name := range names {
		if max(len(name)-len(wrong), len(wrong)-len(name)) > bestDistance {
			continue
		}
		distance := levenshtein.ComputeDistance(strings.ToLower(wrong), strings.ToLower(name))
		if distance < bestDistance || distance == bestDistance && best != "" && name < best {
			best, bestDistance = name, distance
		}
	}
	switch {
	case best == "":
		return ""
	case bestDistance == 0:
		return fmt.Sprintf(" (did you mean %s? Names are case-sensitive)", best)
	}
	return fmt.Sprintf(" (did you mean %s?)", best)
}
