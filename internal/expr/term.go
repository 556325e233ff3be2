package expr

import (
	"bytes"
	"errors"

	"walrock/internal/change"
)

// term is a typed expression, ready to run.
type term struct {
	typ  change.Type
	eval evaluator
	// constant terms give the same value for every row, so eval may be called while compiling.
	constant bool
	// verbatim terms have exactly the text of the row's slot.
	verbatim bool
	slot     int
	// written marks a decimal that is a literal of the text.
	written bool
}

// varying is an argument that keeps a term from being computed while compiling.
func varying() *term { return &term{typ: boolType, eval: func() *value { return trueValue }} }

// known is the value of a constant term, and nil for NULL or any other term.
func (t *term) known() *value {
	if !t.constant {
		return nil
	}
	return t.eval()
}

// as gives the same value another type that holds it in the same way.
func (t *term) as(typ change.Type) *term {
	same := *t
	same.typ, same.written = typ, false
	return &same
}

// derive makes a term that depends only on args, and computes it now if they are constant.
func (c *compiler) derive(typ change.Type, eval evaluator, args ...*term) *term {
	if c.err != nil {
		return null(typ)
	}
	t := &term{typ: typ, eval: eval}
	for _, arg := range args {
		if !arg.constant {
			return t
		}
	}
	v, err := c.machine.run(eval, nil)
	switch {
	case errors.Is(err, errTooLong):
		return t
	case err != nil:
		c.err = err
		return null(typ)
	case v == nil:
		return null(typ)
	}
	kept := *v
	kept.text = bytes.Clone(v.text)
	return literal(typ, &kept)
}

// An operation computes out from values that are not NULL. It gives NULL by returning errNull.
type (
	operation       func(out, in *value) error
	binaryOperation func(out, a, b *value) error
)

// unary makes a term that is NULL when its argument is.
func (c *compiler) unary(typ change.Type, arg *term, op operation) *term {
	m, where, eval, out := c.machine, c.node, arg.eval, new(value)
	return c.derive(typ, func() *value {
		in := eval()
		if in == nil {
			return nil
		}
		if err := op(out, in); err != nil {
			return m.fail(where, err)
		}
		return out
	}, arg)
}

// binary makes a term that is NULL when either argument is.
func (c *compiler) binary(typ change.Type, a, b *term, op binaryOperation) *term {
	m, where, left, right, out := c.machine, c.node, a.eval, b.eval, new(value)
	return c.derive(typ, func() *value {
		x := left()
		if x == nil {
			return nil
		}
		y := right()
		if y == nil {
			return nil
		}
		if err := op(out, x, y); err != nil {
			return m.fail(where, err)
		}
		return out
	}, a, b)
}

// strict makes a term that is NULL when any argument is.
func (c *compiler) strict(typ change.Type, args []*term, op func(out *value, in []*value) error) *term {
	return c.apply(typ, args, false, op)
}

func (c *compiler) apply(typ change.Type, args []*term, takesNull bool, op func(out *value, in []*value) error) *term {
	m, where, out, in := c.machine, c.node, new(value), make([]*value, len(args))
	return c.derive(typ, func() *value {
		for i, arg := range args {
			if in[i] = arg.eval(); in[i] == nil && !takesNull {
				return nil
			}
		}
		if err := op(out, in); err != nil {
			return m.fail(where, err)
		}
		return out
	}, args...)
}

// builder is an operation that appends its result to dst.
type builder func(dst []byte, in []*value) ([]byte, error)

func (m *machine) keeping(op builder) func(out *value, in []*value) error {
	return func(out *value, in []*value) error {
		grown, err := op(m.text, in)
		if err != nil {
			return err
		}
		return m.keep(out, grown)
	}
}

// build is strict for a builder.
func (c *compiler) build(typ change.Type, args []*term, op builder) *term {
	return c.apply(typ, args, false, c.machine.keeping(op))
}

// buildWithNulls hands a builder its NULL arguments too.
func (c *compiler) buildWithNulls(typ change.Type, args []*term, op builder) *term {
	return c.apply(typ, args, true, c.machine.keeping(op))
}

// spell makes the text of a term with a writer that cannot fail.
func (c *compiler) spell(arg *term, write writer) *term {
	m := c.machine
	return c.unary(textType, arg, func(out, in *value) error { return m.keep(out, write(m.text, in)) })
}

// share lets several terms read one evaluation of t. They read the stand-in,
// and the term made of them goes through wrap, which evaluates t first.
func (c *compiler) share(t *term) (standIn *term, wrap func(*term) *term) {
	if t.constant {
		return t, func(whole *term) *term { return whole }
	}
	var held *value
	return &term{typ: t.typ, eval: func() *value { return held }}, func(whole *term) *term {
		return &term{typ: whole.typ, eval: func() *value {
			held = t.eval()
			return whole.eval()
		}}
	}
}

// prepared makes something costly, such as a pattern, from a text argument:
// now if that is constant, and otherwise whenever it differs from the last row's.
// The errors of prepare must not quote the text.
func prepared[T any](c *compiler, arg *term, prepare func(string) (T, error)) func(*value) (T, error) {
	var (
		last   string
		result T
		err    error
		ready  bool
	)
	get := func(v *value) (T, error) {
		if !ready || !arg.constant && last != string(v.text) {
			last, ready = string(v.text), true
			result, err = prepare(last)
		}
		return result, err
	}
	if v := arg.known(); v != nil {
		if _, err := get(v); err != nil {
			c.refuse("%w", err)
		}
	}
	return get
}
