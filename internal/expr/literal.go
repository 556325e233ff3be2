package expr

import (
	"math"
	"strconv"
	"strings"

	"walrock/internal/change"
	"walrock/internal/expr/decimal"
)

func literal(typ change.Type, v *value) *term {
	return &term{typ: typ, eval: func() *value { return v }, constant: true}
}

func textLiteral(text string) *term { return literal(textType, &value{text: []byte(text)}) }

func intLiteral(i int64) *term { return literal(int32Type, &value{whole: i}) }

func null(typ change.Type) *term { return literal(typ, nil) }

// number types a numeric literal: INT or BIGINT if it fits, DOUBLE with an exponent, otherwise an exact DECIMAL.
func (c *compiler) number(text string) *term {
	if i, err := strconv.ParseInt(text, 10, 64); err == nil {
		if inRange(i, math.MaxInt32) {
			return intLiteral(i)
		}
		return literal(int64Type, &value{whole: i})
	}
	if strings.ContainsAny(text, "eE") {
		if f, err := strconv.ParseFloat(text, 64); err == nil {
			return literal(float64Type, &value{float: f})
		}
	} else if n, ok := decimal.Parse([]byte(text)); ok {
		t := decimalLiteral(n)
		t.written = true
		return t
	}
	return c.refuse("the number is out of range")
}

func decimalLiteral(n decimal.Number) *term {
	for precision := max(n.Scale(), 1); precision <= maxPrecision; precision++ {
		if n.Fits(precision) {
			return literal(change.Type{Kind: change.Decimal, Precision: precision, Scale: n.Scale()}, &value{decimal: n})
		}
	}
	return literal(numericType, &value{decimal: n})
}
