package change

// Kind is the family of a source type. It decides how a Value is read.
type Kind string

// The kinds. Every type that has no other kind is Text.
const (
	Text      Kind = "text"
	Bool      Kind = "bool"
	Int8      Kind = "int8" // eight bits: only a CAST to TINYINT makes it
	Int16     Kind = "int16"
	Int32     Kind = "int32"
	Int64     Kind = "int64" // also oid
	Float32   Kind = "float32"
	Float64   Kind = "float64"
	Decimal   Kind = "decimal"
	Date      Kind = "date"
	Time      Kind = "time"      // without a zone
	Timestamp Kind = "timestamp" // without a zone
	Instant   Kind = "instant"   // timestamptz, printed in UTC with "+00"
	JSON      Kind = "json"
	Bytes     Kind = "bytes"
	Array     Kind = "array"
)

// Type is the type of a source column or of an expression. A domain is its base type.
type Type struct {
	Kind Kind `json:"kind"`
	// Name is pg_type.typname, such as varchar, bpchar, uuid or money. It is
	// "enum" or "composite" for those, and empty for a computed value.
	Name string `json:"name,omitempty"`
	// Length is the most characters of a varchar or bpchar, or bits of a bit or varbit. Zero is no limit.
	Length int `json:"length,omitempty"`
	// Precision is a Decimal's digits. Zero is a bare numeric.
	Precision int `json:"precision,omitempty"`
	// Scale is the digits after the point of a Decimal (it may be negative or above
	// Precision), or of the seconds of a Time, Timestamp or Instant.
	Scale int `json:"scale,omitempty"`
	// Elem is an Array's element type.
	Elem *Type `json:"elem,omitempty"`
	// Delimiter parts an Array's elements. Zero is a comma.
	Delimiter byte `json:"delimiter,omitempty"`
}

// Equal reports whether two types are the same in every respect.
func (t Type) Equal(other Type) bool {
	a, b := t.Elem, other.Elem
	t.Elem, other.Elem = nil, nil
	return t == other && (a == b || a != nil && b != nil && a.Equal(*b))
}
