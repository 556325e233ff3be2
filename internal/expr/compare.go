package expr

import (
	"bytes"
	"cmp"
	"unicode/utf8"

	"walrock/internal/change"
	"walrock/internal/expr/calendar"
	"walrock/internal/expr/decimal"
	"walrock/internal/expr/syntax"
)

// outcomes says whether each operator holds when the left side is less, equal or greater.
var outcomes = map[string][3]bool{
	"=": {false, true, false}, "<>": {true, false, true},
	"<": {true, false, false}, "<=": {true, true, false},
	">": {false, false, true}, ">=": {false, true, true},
}

// predicate compiles a comparison, BETWEEN or IN, leaving out any NOT.
func (c *compiler) predicate(n *syntax.Node) *term {
	args := c.compileAll(n.Args)
	var t *term
	if n.Kind == syntax.Infix {
		t = c.compare(n.Text, args[0], args[1])
	} else {
		subject, wrap := c.share(args[0])
		if n.Kind == syntax.Between {
			t = wrap(c.decide(false, c.compare(">=", subject, args[1]), c.compare("<=", subject, args[2])))
		} else {
			t = wrap(c.in(subject, args[1:]))
		}
	}
	switch {
	case t.known() != nil:
	case n.Negated || n.Text == "<>":
		c.depart(departsNullNegation)
	case !c.conditions[n]:
		c.depart(departsNullPredicate)
	}
	return t
}

func (c *compiler) in(subject *term, list []*term) *term {
	tests := make([]*term, len(list))
	for i, item := range list {
		tests[i] = c.compare("=", subject, item)
	}
	return c.decide(true, tests...)
}

func (c *compiler) compare(operator string, a, b *term) *term {
	c.noteComparison(operator, a, b)
	a, b = c.alike(a, b)
	order, holds, left, right := ordering(a.typ), outcomes[operator], a.eval, b.eval
	return c.derive(boolType, func() *value {
		if x := left(); x != nil {
			if y := right(); y != nil {
				return truth(holds[order(x, y)+1])
			}
		}
		return nil
	}, a, b)
}

func (c *compiler) distinct(a, b *term) *term {
	a, b = c.alike(a, b)
	order := ordering(a.typ)
	return c.derive(boolType, func() *value {
		x, y := a.eval(), b.eval()
		if x == nil || y == nil {
			return truth(x != y)
		}
		return truth(order(x, y) != 0)
	}, a, b)
}

// ordering returns -1, 0 or 1. As in PostgreSQL, NaN equals itself and is above every number.
func ordering(t change.Type) func(a, b *value) int {
	switch {
	case isFloat(t):
		return func(a, b *value) int { return cmp.Compare(-b.float, -a.float) } // cmp puts NaN lowest
	case t.Kind == change.Decimal:
		return func(a, b *value) int { return a.decimal.Cmp(b.decimal) }
	case postgresWriter(t) == nil:
		return func(a, b *value) int { return bytes.Compare(a.text, b.text) }
	}
	return func(a, b *value) int { return cmp.Compare(a.whole, b.whole) }
}

// alike converts two terms so that they can be compared.
func (c *compiler) alike(a, b *term) (*term, *term) {
	a, b = c.readAs(a, b.typ), c.readAs(b, a.typ)
	common, ok := commonType(a.typ, b.typ)
	switch {
	case !ok || common.Kind == change.Array:
		c.refuse("%s cannot be compared with %s", typeName(a.typ), typeName(b.typ))
	case isFloat(common):
		common = float64Type
	case common.Kind == change.Decimal:
		common = numericType
	case common.Kind == change.JSON:
		common = textType
	}
	return c.convert(a, common), c.convert(b, common)
}

// readAs reads text as the type that it meets. A constant that is no such value is refused.
func (c *compiler) readAs(t *term, other change.Type) *term {
	if !isTextual(t.typ) || isTextual(other) || other.Kind == untyped || other.Kind == change.Array {
		return t
	}
	if t.typ.Kind == change.JSON {
		t = c.text(t)
	}
	written, to := t.known(), change.Type{Kind: other.Kind}
	switch {
	case isInteger(to):
		to = numericType
	case to.Kind == change.Date && (written == nil || hasClock(written.text)):
		to = timestampType
	}
	if written != nil && to.Kind == change.Decimal {
		if n, ok := decimal.Parse(trimBlank(written.text)); ok {
			return decimalLiteral(n)
		}
	}
	read := c.conversion(t, to, castRules{try: to.Kind == change.Bool})
	if written != nil && read.constant && read.known() == nil {
		c.refuse("%q is not a value of type %s", written.text, typeName(other))
	}
	return read
}

func hasClock(text []byte) bool {
	stamp, _ := calendar.Parse(trimBlank(text))
	return stamp.Clock != 0 || stamp.HasOffset
}

// flinkKind is the kind of a term in Flink, where a literal with a point is a double.
func flinkKind(t *term) change.Kind {
	if t.typ.Kind == change.Decimal && t.written {
		return change.Float64
	}
	if isTextual(t.typ) {
		return change.Text
	}
	return t.typ.Kind
}

func (c *compiler) noteComparison(operator string, a, b *term) {
	x, y := flinkKind(a), flinkKind(b)
	equality := operator == "=" || operator == "<>"
	switch {
	case x == untyped || y == untyped:
	case (x == change.Text) != (y == change.Text):
		c.depart(departsMixedText)
	case equality && (x != y || x == change.Decimal && a.typ.Scale != b.typ.Scale):
		c.depart(departsEquality)
	case x != y && outgrowsDouble(a) && outgrowsDouble(b):
		c.depart(departsExactOrder)
	case !equality && x == change.Text && !isKnownASCII(a) && !isKnownASCII(b):
		c.depart(departsTextOrder)
	}
}

func outgrowsDouble(t *term) bool {
	const doubleDigits = 15
	s, bounded := shapeOf(t.typ)
	return (isInteger(t.typ) || t.typ.Kind == change.Decimal) && (!bounded || s.whole+s.scale > doubleDigits)
}

func isKnownASCII(t *term) bool { return t.known() != nil && isASCII(t.known().text) }

func isASCII(text []byte) bool {
	for _, b := range text {
		if b >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
