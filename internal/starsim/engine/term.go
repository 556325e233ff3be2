package engine

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"walrock/internal/starsim/value"
)

var (
	boolean  = value.Type{Kind: value.Boolean}
	integer  = value.Type{Kind: value.Int}
	bigint   = value.Type{Kind: value.BigInt}
	double   = value.Type{Kind: value.Double}
	date     = value.Type{Kind: value.Date}
	datetime = value.Type{Kind: value.DateTime}
	json     = value.Type{Kind: value.JSON}
)

// term is a compiled expression.
type term struct {
	sql   string
	typ   value.Type
	known *value.Cell // its value, if it is a constant
}

// typed makes exact numbers, which SQLite holds as text, compare by value.
func typed(sql string, t value.Type) term {
	if t.Kind == value.Decimal || t.Kind == value.LargeInt {
		sql = "(" + sql + " COLLATE exact)"
	}
	return term{sql: sql, typ: t}
}

func sqlList(terms []term) string {
	texts := make([]string, len(terms))
	for i, t := range terms {
		texts[i] = t.sql
	}
	return strings.Join(texts, ", ")
}

func constant(cell value.Cell, t value.Type) term {
	sql := "NULL"
	switch v := toSQLite(t.Kind, cell).(type) {
	case int64:
		sql = "(" + cell.Text + ")"
	case float64:
		sql = fmt.Sprintf("(%.17e)", v)
		if math.IsInf(v, 0) {
			sql = fmt.Sprintf("(%ge999)", math.Copysign(1, v))
		}
	case string:
		sql = fmt.Sprintf("CAST(x'%x' AS TEXT)", v)
	}
	result := typed(sql, t)
	result.known = &cell
	return result
}

// apply computes a term in Go: now if every argument is constant, or else for each row.
func (c *compiler) apply(result value.Type, compute func([]value.Cell) value.Cell, args ...term) term {
	f := callback{result: result.Kind, compute: compute}
	var known []value.Cell
	for _, arg := range args {
		f.arguments = append(f.arguments, arg.typ.Kind)
		if arg.known != nil {
			known = append(known, *arg.known)
		}
	}
	if len(known) == len(args) {
		return constant(compute(known), result)
	}
	c.plan.callbacks = append(c.plan.callbacks, f)
	return typed(fmt.Sprintf("callback(%s, %d, %s)", planNumber, len(c.plan.callbacks)-1, sqlList(args)), result)
}

// strict gives NULL when any argument is NULL.
func strict(compute func([]value.Cell) value.Cell) func([]value.Cell) value.Cell {
	return func(args []value.Cell) value.Cell {
		if slices.Contains(args, value.Cell{}) {
			return value.Cell{}
		}
		return compute(args)
	}
}

func (c *compiler) cast(t term, to value.Type) term {
	from := t.typ
	widens := from.Kind.FitsInt64() && to.Kind.FitsInt64() && from.Kind <= to.Kind
	if widens || from.Equal(to) || from.Kind.IsString() && to.Kind == value.Varchar {
		t.typ = to
		return t
	}
	return c.apply(to, func(args []value.Cell) value.Cell { return value.Cast(args[0], from, to) }, t)
}

func widest(t value.Type) value.Type {
	if t.Kind == value.Decimal {
		t.Precision = value.MaxPrecision
	}
	return t
}

func commonType(a, b value.Type) value.Type {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a.Kind == value.Null || a.Equal(b):
		return b
	case a.Kind.IsNumber() && b.Kind.IsFloat():
		return double
	case b.Kind == value.Decimal:
		return value.Type{Kind: value.Decimal, Precision: value.MaxPrecision, Scale: max(a.Scale, b.Scale)}
	case b.Kind.IsInteger() || b.Kind >= value.Binary || a.Kind.IsDate() && b.Kind.IsDate():
		return b
	}
	return value.Text
}

// comparable casts terms to the type in which StarRocks compares them. A string takes the type
// of the number or date beside it.
func (c *compiler) comparable(terms []term) []term {
	var common value.Type
	for _, t := range terms {
		if !t.typ.Kind.IsString() {
			common = commonType(common, t.typ)
		}
	}
	for _, t := range terms {
		switch kind := common.Kind; {
		case !t.typ.Kind.IsString():
		case kind.IsNumber() && t.known != nil:
			common = commonType(common, value.NumberType(t.known.Text))
		case kind.IsNumber():
			common = double
		case kind == value.Date && (t.known == nil || len(t.known.Text) > len("2006-01-02")):
			common = datetime
		case kind == value.Null:
			common = value.Text
		}
	}
	result := make([]term, len(terms))
	for i, t := range terms {
		if result[i] = t; t.typ.Kind != value.Decimal || common.Kind != value.Decimal {
			result[i] = c.cast(t, common)
		}
	}
	return result
}

func (c *compiler) arithmetic(operator string, a, b term) term {
	result := commonType(commonType(a.typ, b.typ), bigint)
	switch {
	case result.Kind > value.Decimal || operator == "/" && result.Kind != value.Decimal:
		return c.apply(double, strict(func(args []value.Cell) value.Cell { return floatArithmetic(operator, args) }), c.cast(a, double), c.cast(b, double))
	case operator == "*":
		result.Scale = min(a.typ.Scale+b.typ.Scale, value.MaxPrecision)
	case operator == "/":
		result.Scale = max(a.typ.Scale, min(a.typ.Scale+6, 12))
	}
	return c.apply(result, strict(func(args []value.Cell) value.Cell {
		x, _ := decimal.NewFromString(args[0].Text)
		y, _ := decimal.NewFromString(args[1].Text)
		switch {
		case operator == "+":
			x = x.Add(y)
		case operator == "-":
			x = x.Sub(y)
		case operator == "*":
			x = x.Mul(y)
		case y.IsZero():
			return value.Cell{}
		case operator == "/":
			x = x.DivRound(y, int32(result.Scale))
		default:
			x = x.Mod(y)
		}
		return value.Parse(result, x.String())
	}), a, b)
}

func floatArithmetic(operator string, args []value.Cell) value.Cell {
	x, _ := strconv.ParseFloat(args[0].Text, 64)
	y, _ := strconv.ParseFloat(args[1].Text, 64)
	switch {
	case operator == "+":
		x += y
	case operator == "-":
		x -= y
	case operator == "*":
		x *= y
	case y == 0:
		return value.Cell{}
	case operator == "/":
		x /= y
	default:
		x = math.Mod(x, y)
	}
	return value.Of(value.FormatFloat(value.Double, x))
}
