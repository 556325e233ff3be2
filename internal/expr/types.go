package expr

import (
	"cmp"
	"fmt"
	"math"

	"walrock/internal/change"
)

// untyped is the kind of a bare NULL, which takes whatever type it meets.
const untyped change.Kind = ""

var (
	textType         = change.Type{Kind: change.Text}
	boolType         = change.Type{Kind: change.Bool}
	int32Type        = change.Type{Kind: change.Int32}
	int64Type        = change.Type{Kind: change.Int64}
	float64Type      = change.Type{Kind: change.Float64}
	numericType      = change.Type{Kind: change.Decimal} // any digits, at each value's own scale
	dateType         = change.Type{Kind: change.Date}
	timeType         = change.Type{Kind: change.Time, Scale: 6}
	timestampType    = change.Type{Kind: change.Timestamp, Scale: 6}
	instantType      = change.Type{Kind: change.Instant, Scale: 6}
	milliInstantType = change.Type{Kind: change.Instant, Scale: 3}
	moneyType        = change.Type{Kind: change.Decimal, Precision: maxPrecision, Scale: 2} // as in Flink
	bytesType        = change.Type{Kind: change.Bytes}
	// variantType is JSON that an expression made. Unlike a json column, which
	// is text to Flink, its strings lose their quotes when it is read as text.
	variantType = change.Type{Kind: change.JSON}
)

// maxPrecision is the most digits of a DECIMAL in every version of StarRocks.
const maxPrecision = 38

// kindFacts describes a kind. Of two numbers, or of two moments, the higher rank holds the other.
type kindFacts struct {
	name   string
	rank   int
	digits int   // of an integer
	most   int64 // of an integer
}

var kinds = map[change.Kind]kindFacts{
	untyped:          {name: "NULL"},
	change.Text:      {name: "VARCHAR"},
	change.Bool:      {name: "BOOLEAN"},
	change.Int8:      {name: "TINYINT", rank: 1, digits: 3, most: math.MaxInt8},
	change.Int16:     {name: "SMALLINT", rank: 2, digits: 5, most: math.MaxInt16},
	change.Int32:     {name: "INT", rank: 3, digits: 10, most: math.MaxInt32},
	change.Int64:     {name: "BIGINT", rank: 4, digits: 19, most: math.MaxInt64},
	change.Decimal:   {name: "DECIMAL", rank: 5},
	change.Float32:   {name: "FLOAT", rank: 6},
	change.Float64:   {name: "DOUBLE", rank: 7},
	change.Date:      {name: "DATE", rank: 1},
	change.Timestamp: {name: "TIMESTAMP", rank: 2},
	change.Instant:   {name: "TIMESTAMP_LTZ", rank: 3},
	change.Time:      {name: "TIME"},
	change.JSON:      {name: "JSON"},
	change.Bytes:     {name: "VARBINARY"},
	change.Array:     {name: "ARRAY"},
}

func typeName(t change.Type) string {
	if t.Elem != nil {
		return fmt.Sprintf("ARRAY<%s>", typeName(*t.Elem))
	}
	return kinds[t.Kind].name
}

func isInteger(t change.Type) bool { return kinds[t.Kind].digits > 0 }
func isFloat(t change.Type) bool   { return t.Kind == change.Float32 || t.Kind == change.Float64 }
func isNumber(t change.Type) bool  { return isInteger(t) || isFloat(t) || t.Kind == change.Decimal }
func isTextual(t change.Type) bool { return t.Kind == change.Text || t.Kind == change.JSON }

// isMoment reports whether t has a place on the calendar.
func isMoment(t change.Type) bool {
	return t.Kind == change.Date || t.Kind == change.Timestamp || t.Kind == change.Instant
}

func floatBits(t change.Type) int {
	if t.Kind == change.Float32 {
		return 32
	}
	return 64
}

func higher(a, b change.Type) change.Type {
	if kinds[a.Kind].rank < kinds[b.Kind].rank {
		return b
	}
	return a
}

// shape is the digits of an exact number before and after its point.
type shape struct{ whole, scale int }

// shapeOf is false for a bare numeric.
func shapeOf(t change.Type) (shape, bool) {
	if isInteger(t) {
		return shape{whole: kinds[t.Kind].digits}, true
	}
	return shape{whole: max(t.Precision-t.Scale, 0), scale: max(t.Scale, 0)}, t.Precision > 0
}

// decimalType is the type of a result computed from the operands. So that it
// stays a DECIMAL in StarRocks it gives up whole digits past the 38th, unless
// an operand has them too; a value that needs them fails. It never gives up scale.
func (s shape) decimalType(operands ...change.Type) change.Type {
	const roomiestScale = 20 // that of a bare numeric in StarRocks
	precision := max(s.whole+s.scale, 1)
	if precision > maxPrecision {
		for _, operand := range operands {
			if operand.Precision > maxPrecision {
				return numericType
			}
		}
		if s.scale > roomiestScale {
			return numericType
		}
	}
	return change.Type{Kind: change.Decimal, Precision: min(precision, maxPrecision), Scale: s.scale}
}

// commonNumber is the type in which two numbers meet.
func commonNumber(a, b change.Type) change.Type {
	top := higher(a, b)
	switch {
	case top.Kind == change.Float32 && (a.Kind == change.Decimal || b.Kind == change.Decimal):
		return float64Type
	case top.Kind != change.Decimal:
		return change.Type{Kind: top.Kind}
	}
	x, boundedA := shapeOf(a)
	y, boundedB := shapeOf(b)
	if !boundedA || !boundedB {
		return numericType
	}
	return shape{max(x.whole, y.whole), max(x.scale, y.scale)}.decimalType(a, b)
}

// commonType is the type that holds values of both types, if there is one.
func commonType(a, b change.Type) (change.Type, bool) {
	switch {
	case a.Kind == untyped && b.Kind == untyped:
		return a, true
	case a.Kind == untyped:
		return commonType(b, b)
	case b.Kind == untyped:
		return commonType(a, a)
	case isNumber(a) && isNumber(b):
		return commonNumber(a, b), true
	case isMoment(a) && isMoment(b) || a.Kind == change.Time && b.Kind == change.Time:
		return change.Type{Kind: higher(a, b).Kind, Scale: max(a.Scale, b.Scale)}, true
	case a == variantType && b == variantType:
		return a, true
	case isTextual(a) && isTextual(b):
		return textType, true
	case a.Elem != nil && b.Elem != nil:
		elem, ok := commonType(*a.Elem, *b.Elem)
		alike := a.Elem.Kind == b.Elem.Kind || isInteger(elem) // so that the elements' text stays right
		return change.Type{Kind: change.Array, Elem: &elem, Delimiter: a.Delimiter}, ok && alike && delimiter(a) == delimiter(b)
	}
	return change.Type{Kind: a.Kind}, a.Kind == b.Kind
}

func delimiter(array change.Type) byte { return cmp.Or(array.Delimiter, ',') }
