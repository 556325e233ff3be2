package expr

import (
	"math"

	"walrock/internal/change"
	"walrock/internal/expr/decimal"
)

func (c *compiler) abs(args []*term) *term {
	if isInteger(args[0].typ) {
		c.depart(departsOverflow)
	}
	return c.negate(args[0], func(v *value) bool { return v.whole < 0 || math.Signbit(v.float) || v.decimal.Sign() < 0 })
}

func (c *compiler) ceil(args []*term) *term { return c.toWhole(args[0], decimal.Ceiling, math.Ceil) }

func (c *compiler) floor(args []*term) *term { return c.toWhole(args[0], decimal.Floor, math.Floor) }

func (c *compiler) toWhole(t *term, rounding decimal.Rounding, ofFloat func(float64) float64) *term {
	typ := change.Type{Kind: t.typ.Kind}
	switch {
	case isInteger(typ):
		return t.as(typ)
	case isFloat(typ):
		return c.unary(typ, t, func(out, in *value) error {
			out.float = ofFloat(in.float)
			return nil
		})
	}
	if s, bounded := shapeOf(t.typ); bounded {
		typ.Precision = s.whole + s.scale
	}
	return c.unary(typ, t, func(out, in *value) error {
		out.decimal = in.decimal.Rescale(0, rounding)
		return nil
	})
}

// round works on the decimal digits of any number, as Flink's does.
func (c *compiler) round(args []*term) *term {
	t, places := args[0], optional(args, 1, intLiteral(0))
	typ := c.roundedType(t.typ, places.known())
	exact, store, rounded := exactValue(t.typ), numberConverter(numericType, typ), new(value)
	if isInteger(typ) && (places.known() == nil || places.known().whole < 0) {
		c.depart(departsOverflow)
	}
	return c.binary(typ, t, places, func(out, in, places *value) error {
		n := exact(in)
		// Far enough to the left, every number rounds to zero.
		scale := min(max(places.whole, -int64(n.MostDigits())-1), int64(n.Scale()))
		rounded.decimal = n.Rescale(int(scale), decimal.HalfAway)
		if !n.IsFinite() {
			*out = *in
			return nil
		}
		return store(out, rounded)
	})
}

func (c *compiler) roundedType(t change.Type, places *value) change.Type {
	s, bounded := shapeOf(t)
	if t.Kind != change.Decimal || !bounded {
		return change.Type{Kind: t.Kind}
	}
	if places == nil || places.whole < 0 || places.whole > int64(s.scale) {
		c.depart(departsDecimal)
	}
	if places == nil || places.whole < int64(s.scale) {
		s.whole++ // 9.9 rounds to 10
		if places != nil {
			s.scale = int(max(places.whole, 0))
		}
	}
	return s.decimalType(t)
}
