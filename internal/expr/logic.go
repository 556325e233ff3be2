package expr

import (
	"slices"

	"walrock/internal/change"
	"walrock/internal/expr/syntax"
)

func (c *compiler) junction(n *syntax.Node) *term {
	terms := make([]*term, len(n.Args))
	for i, arg := range n.Args {
		c.conditions[arg] = c.conditions[n]
		terms[i] = c.boolean(arg)
	}
	return c.decide(n.Text == "OR", terms...)
}

// decide is OR if one true term decides, and AND if one false term does. It reads no term past that one.
func (c *compiler) decide(decisive bool, terms ...*term) *term {
	return c.derive(boolType, func() *value {
		result := truth(!decisive)
		for _, t := range terms {
			if v := t.eval(); v == nil {
				result = nil
			} else if (v.whole != 0) == decisive {
				return v
			}
		}
		return result
	}, terms...)
}

func (c *compiler) not(t *term) *term {
	return c.unary(boolType, t, func(out, in *value) error {
		out.whole = 1 - in.whole
		return nil
	})
}

func (c *compiler) is(n *syntax.Node) *term {
	var t *term
	switch n.Text {
	case "IS NULL":
		if t = c.compile(n.Args[0]); t.verbatim {
			t = c.undecoded(t)
		}
		return c.isNull(t)
	case "IS UNKNOWN":
		return c.isNull(c.boolean(n.Args[0]))
	case "IS TRUE":
		t = c.condition(n.Args[0])
	default:
		t = c.not(c.boolean(n.Args[0]))
	}
	return c.derive(boolType, func() *value { return truth(isTrue(t.eval())) }, t)
}

func isTrue(v *value) bool { return v != nil && v.whole != 0 }

func (c *compiler) isNull(t *term) *term {
	return c.derive(boolType, func() *value { return truth(t.eval() == nil) }, t)
}

func (c *compiler) caseWhen(n *syntax.Node) *term {
	args, when, wrap := n.Args, c.condition, func(t *term) *term { return t }
	if n.Kind == syntax.CaseOf {
		var subject *term
		subject, wrap = c.share(c.compile(args[0]))
		args, when = args[1:], func(n *syntax.Node) *term { return c.compare("=", subject, c.compile(n)) }
	}
	var conditions, results []*term
	for ; len(args) > 1; args = args[2:] {
		conditions, results = append(conditions, when(args[0])), append(results, c.compile(args[1]))
	}
	return wrap(c.choose(conditions, append(results, c.compile(args[0]))))
}

// choose gives the result beside the first true condition, or else the last result.
func (c *compiler) choose(conditions, results []*term) *term {
	results = c.unify(results)
	otherwise := results[len(conditions)]
	return c.derive(otherwise.typ, func() *value {
		for i, condition := range conditions {
			if isTrue(condition.eval()) {
				return results[i].eval()
			}
		}
		return otherwise.eval()
	}, slices.Concat(conditions, results)...)
}

func (c *compiler) ifElse(args []*term) *term { return c.choose(args[:1], args[1:]) }

func (c *compiler) coalesce(args []*term) *term {
	args = c.unify(args)
	return c.derive(args[0].typ, func() *value {
		for _, arg := range args {
			if v := arg.eval(); v != nil {
				return v
			}
		}
		return nil
	}, args...)
}

func (c *compiler) nullIf(args []*term) *term {
	first, wrap := c.share(args[0])
	return wrap(c.choose([]*term{c.compare("=", first, args[1])}, []*term{null(first.typ), first}))
}

// unify converts terms to the one type that holds them all. Text among dates or
// times is read as one if it is constant; among anything else it makes all text, as in Flink.
func (c *compiler) unify(terms []*term) []*term {
	var common change.Type
	var text, variableText bool
	for _, t := range terms {
		if t.typ.Kind == change.Text {
			text, variableText = true, variableText || !t.constant
			continue
		}
		next, ok := commonType(common, t.typ)
		if !ok {
			c.refuse("%s and %s have no common type; CAST one of them", typeName(common), typeName(t.typ))
		}
		common = next
	}
	switch temporal := isMoment(common) || common.Kind == change.Time; {
	case text && temporal && !variableText:
		if common.Kind != change.Date {
			common.Scale = timestampType.Scale
		}
	case text:
		common = textType
	}
	unified := make([]*term, len(terms))
	for i, t := range terms {
		if common.Kind == change.Decimal && t.typ.Kind != untyped && (t.typ.Scale != common.Scale || common.Precision > flinkPrecision) {
			c.depart(departsDecimal)
		}
		unified[i] = c.convert(t, common)
	}
	return unified
}
