package convert

import "walrock/internal/change"

// maxVarchar is the longest VARCHAR, in bytes, that every supported StarRocks takes.
const maxVarchar = 1 << 20

const (
	maxPrecision = 38 // of a DECIMAL
	bareScale    = 20 // a quotient in PostgreSQL commonly has 16 to 20 fraction digits
)

// SinkType chooses the type of a new column.
//
// A key cannot be widened later and cannot pass KeyLimit, so every VARCHAR key
// has exactly that length.
func SinkType(t change.Type, key bool, opts Options) change.SinkType {
	to := valueType(t, opts)
	if !key || keyWidth(to) > 0 && !isInterval(t) { // distinct intervals can have the same microseconds
		return to
	}
	return varchar(KeyLimit)
}

// TextFallback is the type for a column whose sampled values do not fit its
// SinkType. There is one for a bare numeric, an array and JSON, whose
// declarations say little about their values.
func TextFallback(t change.Type) (to change.SinkType, ok bool) {
	if t.Kind == change.Array || t.Kind == change.JSON || t.Kind == change.Decimal && t.Precision == 0 {
		return varchar(maxVarchar), true
	}
	return change.SinkType{}, false
}

var sameKind = map[change.Kind]change.SinkKind{
	change.Bool:      change.SinkBoolean,
	change.Int8:      change.SinkTinyInt,
	change.Int16:     change.SinkSmallInt,
	change.Int32:     change.SinkInt,
	change.Int64:     change.SinkBigInt,
	change.Float32:   change.SinkFloat,
	change.Float64:   change.SinkDouble,
	change.Date:      change.SinkDate,
	change.Timestamp: change.SinkDatetime,
	change.Instant:   change.SinkDatetime,
	change.JSON:      change.SinkJSON,
}

func valueType(t change.Type, opts Options) change.SinkType {
	if kind, ok := sameKind[t.Kind]; ok {
		return change.SinkType{Kind: kind}
	}
	switch {
	case t.Kind == change.Array:
		return arrayType(t, opts)
	case (t.Kind == change.Decimal || isMoney(t)) && opts.Decimal == DecimalDouble:
		return change.SinkType{Kind: change.SinkDouble}
	case t.Kind == change.Decimal:
		return numericType(t, opts)
	case isMoney(t) && opts.Decimal == DecimalPrecise && opts.MoneyDigits != nil:
		return decimal(maxPrecision, *opts.MoneyDigits)
	case isInterval(t) && opts.Interval == IntervalMicros:
		return change.SinkType{Kind: change.SinkBigInt}
	}
	return varchar(textLength(t))
}

func arrayType(t change.Type, opts Options) change.SinkType {
	if t.Elem == nil || t.Elem.Kind == change.Array {
		return varchar(maxVarchar)
	}
	// An ARRAY can never be altered, so it leaves room for a longer varchar(n).
	unbounded := *t.Elem
	unbounded.Length = 0
	elem := valueType(unbounded, opts)
	return change.SinkType{Kind: change.SinkArray, Elem: &elem}
}

func numericType(t change.Type, opts Options) change.SinkType {
	whole, scale := max(t.Precision-t.Scale, 0), max(t.Scale, 0)
	switch {
	case t.Precision == 0 && opts.Decimal == DecimalString:
		return varchar(maxVarchar)
	case t.Precision == 0:
		return decimal(maxPrecision, bareScale)
	case opts.Decimal == DecimalString || whole+scale > maxPrecision:
		return varchar(whole + scale + len("-0."))
	}
	return decimal(whole+scale, scale)
}

// boundedText has the most bytes in any value of a type, in any encoding here.
var boundedText = map[string]int{
	"uuid": 36, "inet": 49, "cidr": 49, "macaddr": 17, "macaddr8": 23, "pg_lsn": 17,
	"timetz": 24, "interval": 80, "money": 64, "char": 4, "tid": 18, "xid": 10, "cid": 10, "xid8": 20,
	"name": 252, "enum": 252, // 63 bytes in the server's encoding
	"int4range": 25, "int8range": 43, "daterange": 36, "tsrange": 68, "tstzrange": 74,
	"point": 128, "line": 128, "lseg": 128, "box": 128, "circle": 128,
}

func textLength(t change.Type) int {
	switch {
	case t.Kind == change.Time:
		return len("24:00:00.000000")
	case boundedText[t.Name] > 0:
		return boundedText[t.Name]
	case t.Length == 0:
		return maxVarchar
	case isBits(t):
		return t.Length
	}
	return 4 * min(t.Length, maxVarchar)
}

func varchar(length int) change.SinkType {
	return change.SinkType{Kind: change.SinkVarchar, Length: min(length, maxVarchar)}
}

func decimal(precision, scale int) change.SinkType {
	return change.SinkType{Kind: change.SinkDecimal, Precision: precision, Scale: scale}
}

func isMoney(t change.Type) bool    { return t.Kind == change.Text && t.Name == "money" }
func isInterval(t change.Type) bool { return t.Kind == change.Text && t.Name == "interval" }
func isBits(t change.Type) bool {
	return t.Kind == change.Text && (t.Name == "bit" || t.Name == "varbit")
}

func isInteger(t change.SinkType) bool { return integers[t.Kind].size > 0 }
func isFloat(t change.SinkType) bool {
	return t.Kind == change.SinkFloat || t.Kind == change.SinkDouble
}
func isString(t change.SinkType) bool {
	return t.Kind == change.SinkVarchar || t.Kind == change.SinkChar
}
func isCalendar(t change.SinkType) bool {
	return t.Kind == change.SinkDate || t.Kind == change.SinkDatetime
}

// capacity is the most bytes in a string or binary column.
func capacity(t change.SinkType) int {
	if t.Length == 0 {
		return maxVarchar
	}
	return t.Length
}
