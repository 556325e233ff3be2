package expr

import (
	"math"

	"walrock/internal/change"
	"walrock/internal/expr/decimal"
	"walrock/internal/expr/syntax"
)

func (c *compiler) arithmetic(n *syntax.Node) *term {
	if n.Kind == syntax.Prefix {
		t := c.numeric(c.compile(n.Args[0]))
		if n.Text == "+" {
			return t
		}
		return c.negate(t, func(*value) bool { return true })
	}
	left, right := n.Args[0], n.Args[1]
	switch {
	case right.Kind == syntax.Interval && (n.Text == "+" || n.Text == "-"):
		return c.addInterval(c.compile(left), right, n.Text == "-")
	case left.Kind == syntax.Interval && n.Text == "+":
		return c.addInterval(c.compile(right), left, false)
	}
	a, b := c.compile(left), c.compile(right)
	a, b = c.operand(a, b.typ), c.operand(b, a.typ)
	if c.err != nil {
		return a
	}
	operator, typ := n.Text[0], commonNumber(a.typ, b.typ)
	working := typ
	var op binaryOperation
	switch {
	case isInteger(typ):
		op = integerOperation(operator, kinds[typ.Kind].most)
	case isFloat(typ):
		op = floatOperation(operator, floatBits(typ))
	default:
		typ, working = decimalResult(operator, a, b), numericType
		op = decimalOperation(operator, typ)
	}
	t := c.binary(typ, c.convert(a, working), c.convert(b, working), op)
	switch {
	case typ.Kind == change.Decimal:
		if operator == '/' || typ.Precision == 0 || typ.Precision > flinkPrecision || a.written || b.written {
			c.depart(departsDecimal)
		}
	case t.constant:
	case operator != '/' && operator != '%':
		c.depart(departsOverflow)
	case isFloat(typ) && !b.constant:
		c.depart(departsFloatZero)
	}
	return t
}

// operand makes a number of t. As in Flink, text that varies is cast to the integer or float that it meets.
func (c *compiler) operand(t *term, other change.Type) *term {
	switch {
	case isNumber(other) && t.typ.Kind == untyped:
		return null(other)
	case isTextual(t.typ) && !t.constant && (isInteger(other) || isFloat(other)):
		return c.convert(t, change.Type{Kind: other.Kind})
	}
	return c.numeric(t)
}

func (c *compiler) numeric(t *term) *term {
	switch {
	case t.typ.Kind == untyped:
		return null(int32Type)
	case isTextual(t.typ):
		c.depart(departsMixedText)
		return c.readAs(t, numericType)
	case isMoment(t.typ) || t.typ.Kind == change.Time:
		return c.refuse("a number is needed, not %s; for dates and times use INTERVAL, TIMESTAMPADD or TIMESTAMPDIFF", typeName(t.typ))
	case !isNumber(t.typ):
		return c.refuse("a number is needed, not %s", typeName(t.typ))
	}
	return t
}

func integerOperation(operator byte, most int64) binaryOperation {
	return func(out, left, right *value) error {
		a, b, ok := left.whole, right.whole, true
		switch {
		case operator == '+':
			out.whole = a + b
			ok = (out.whole > a) == (b > 0)
		case operator == '-':
			out.whole = a - b
			ok = (out.whole < a) == (b > 0)
		case operator == '*':
			out.whole, ok = multiply(a, b)
		case b == 0:
			return errZero
		case operator == '/':
			out.whole, ok = a/b, a != math.MinInt64 || b != -1
		default:
			out.whole = a % b
		}
		return unless(ok && inRange(out.whole, most), errRange)
	}
}

func multiply(a, b int64) (int64, bool) {
	product := a * b
	if inRange(a, math.MaxInt32) && inRange(b, math.MaxInt32) {
		return product, true
	}
	return product, b == 0 || product/b == a && (a != math.MinInt64 || b != -1)
}

func floatOperation(operator byte, bits int) binaryOperation {
	return func(out, left, right *value) error {
		a, b := left.float, right.float
		switch {
		case operator == '+':
			out.float = a + b
		case operator == '-':
			out.float = a - b
		case operator == '*':
			out.float = a * b
		case b == 0 && !math.IsNaN(a):
			return errZero
		case operator == '/':
			out.float = a / b
		default:
			out.float = math.Mod(a, b)
		}
		out.float = narrow(out.float, bits)
		return unless(isFinite(out.float) || !isFinite(a) || !isFinite(b), errRange)
	}
}

// The fewest digits after the point of a quotient: of declared decimals, and of a bare numeric.
const quotientScale, bareQuotientScale = 6, 20

func decimalResult(operator byte, a, b *term) change.Type {
	x, boundedA := a.shape()
	y, boundedB := b.shape()
	if !boundedA || !boundedB {
		return numericType
	}
	s := shape{scale: max(x.scale, y.scale)}
	switch operator {
	case '*':
		s = shape{x.whole + y.whole, x.scale + y.scale}
	case '/':
		s.whole = x.whole + y.scale
		s.scale = max(quotientScale, x.scale, min(x.scale+y.whole+y.scale+1, maxPrecision-s.whole, bareQuotientScale))
	case '%':
		s.whole = min(x.whole, y.whole)
	default:
		s.whole = max(x.whole, y.whole) + 1
	}
	return s.decimalType(a.typ, b.typ)
}

// shape counts a constant integer's own digits, so that price * 100 is not as wide as price * qty.
func (t *term) shape() (shape, bool) {
	if v := t.known(); v != nil && isInteger(t.typ) {
		return shapeOf(decimalLiteral(decimal.FromInt(v.whole)).typ)
	}
	return shapeOf(t.typ)
}

func decimalOperation(operator byte, result change.Type) binaryOperation {
	return func(out, left, right *value) error {
		a, b := left.decimal, right.decimal
		switch {
		case operator == '+':
			out.decimal = a.Add(b)
		case operator == '-':
			out.decimal = a.Add(b.Neg())
		case operator == '*':
			out.decimal = a.Mul(b)
		case b.Sign() == 0 && !a.IsNaN():
			return errZero
		case operator == '%':
			out.decimal = a.Mod(b)
		case result.Precision == 0:
			out.decimal = a.Div(b, max(bareQuotientScale, a.Scale(), b.Scale()))
		default:
			out.decimal = a.Div(b, result.Scale)
		}
		return unless(out.decimal.InRange(), errRange)
	}
}

// negate turns the sign of the values that the test picks.
func (c *compiler) negate(t *term, when func(*value) bool) *term {
	most := kinds[t.typ.Kind].most
	typ := t.typ
	typ.Name = ""
	return c.unary(typ, t, func(out, in *value) error {
		switch *out = *in; {
		case !when(in):
		case most > 0:
			out.whole = -in.whole
			return unless(in.whole >= -most, errRange)
		case typ.Kind == change.Decimal:
			out.decimal = in.decimal.Neg()
		default:
			out.float = -in.float
		}
		return nil
	})
}
