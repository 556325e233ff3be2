// Package value holds StarRocks' column types and its conversions between them.
//
// A value is kept as the text that StarRocks prints for it, so that nothing is lost between a
// load and a SELECT, and two values of one type are equal when their texts are.
package value

import (
	"fmt"
	"strings"
)

// Cell is one value. The zero Cell is NULL.
type Cell struct {
	Text  string
	Valid bool
}

// Of returns the value that prints as text.
func Of(text string) Cell { return Cell{text, true} }

// Kind is a type without its parameters. Integer kinds are in order of width.
type Kind uint8

// The kinds. Null is the type of a bare NULL; Time parses but cannot be stored.
const (
	Null Kind = iota
	Boolean
	TinyInt
	SmallInt
	Int
	BigInt
	LargeInt
	Decimal
	Float
	Double
	Date
	DateTime
	Time
	Char
	Varchar
	Binary
	JSON
	Array
)

var kinds = [...]struct {
	name            string
	display, digits int // the width in SHOW CREATE TABLE, and the catalog's precision
	bytes           int // in an encoded key
}{
	Null: {name: "null_type"}, Boolean: {"boolean", 0, 0, 1},
	TinyInt: {"tinyint", 4, 3, 1}, SmallInt: {"smallint", 6, 5, 2}, Int: {"int", 11, 10, 4},
	BigInt: {"bigint", 20, 19, 8}, LargeInt: {"largeint", 40, 39, 16},
	Decimal: {name: "decimal"}, Float: {"float", 0, 7, 4}, Double: {"double", 0, 15, 8},
	Date: {"date", 0, 0, 4}, DateTime: {"datetime", 0, 0, 8}, Time: {name: "time"},
	Char: {name: "char"}, Varchar: {name: "varchar"}, Binary: {name: "varbinary"},
	JSON: {name: "json"}, Array: {name: "array"},
}

func (k Kind) String() string { return kinds[k].name }

// Bytes is the fixed width of the kind, or 0.
func (k Kind) Bytes() int { return kinds[k].bytes }

// IsInteger reports whether k is one of TINYINT to LARGEINT.
func (k Kind) IsInteger() bool { return k >= TinyInt && k <= LargeInt }

// FitsInt64 reports whether k is BOOLEAN or an integer of up to 64 bits.
func (k Kind) FitsInt64() bool { return k >= Boolean && k <= BigInt }

// IsNumber reports whether k takes part in arithmetic.
func (k Kind) IsNumber() bool { return k >= Boolean && k <= Double }

// IsFloat reports whether k is FLOAT or DOUBLE.
func (k Kind) IsFloat() bool { return k == Float || k == Double }

// IsDate reports whether k is DATE or DATETIME.
func (k Kind) IsDate() bool { return k == Date || k == DateTime }

// IsString reports whether k is CHAR or VARCHAR.
func (k Kind) IsString() bool { return k == Char || k == Varchar }

// Limits of the types.
const (
	MaxLength    = 1048576
	MaxPrecision = 38
)

// Type is the type of a column or an expression.
type Type struct {
	Kind             Kind
	Length           int // in bytes; 0 when none was declared
	Precision, Scale int
	Elem             *Type
}

// Text is VARCHAR without a length.
var Text = Type{Kind: Varchar}

// Equal reports whether two types are the same in every parameter.
func (t Type) Equal(u Type) bool { return t.String() == u.String() }

// Innermost is the type that remains when every level of ARRAY is taken off.
func (t Type) Innermost() Type {
	for t.Kind == Array {
		t = *t.Elem
	}
	return t
}

// Digits is the numeric precision that the catalog reports, or 0.
func (t Type) Digits() int { return max(t.Precision, kinds[t.Kind].digits) }

// String is the spelling of the front end's messages, such as DECIMAL64(12,2).
func (t Type) String() string {
	switch {
	case t.Kind == Array:
		return "ARRAY<" + t.Elem.String() + ">"
	case t.Kind == Decimal && t.Precision > 18:
		return fmt.Sprintf("DECIMAL128(%d,%d)", t.Precision, t.Scale)
	case t.Kind == Decimal:
		return fmt.Sprintf("DECIMAL64(%d,%d)", t.Precision, t.Scale)
	case t.Length > 0:
		return fmt.Sprintf("%s(%d)", strings.ToUpper(t.Kind.String()), t.Length)
	}
	return strings.ToUpper(t.Kind.String())
}

// Described is the spelling of DESC and SHOW COLUMNS.
func (t Type) Described() string {
	if t.Kind == Decimal {
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	}
	return strings.ToLower(t.String())
}

// SQL is the spelling of SHOW CREATE TABLE.
func (t Type) SQL() string {
	switch {
	case t.Kind == Array && t.Elem.Kind == Decimal:
		return "array<" + t.Elem.String() + ">"
	case t.Kind == Array:
		return "array<" + t.Elem.SQL() + ">"
	case t.Kind == Decimal:
		return fmt.Sprintf("decimal(%d, %d)", t.Precision, t.Scale)
	case t.Kind.IsInteger():
		return fmt.Sprintf("%s(%d)", t.Kind, kinds[t.Kind].display)
	}
	return t.Described()
}

// Catalog returns DATA_TYPE and COLUMN_TYPE of information_schema.columns.
func (t Type) Catalog() (dataType, columnType string) {
	switch t.Kind {
	case Boolean:
		return "tinyint", "tinyint(1)"
	case LargeInt:
		return "bigint unsigned", "bigint(20) unsigned"
	default:
		return t.Kind.String(), t.SQL()
	}
}
