package change

import "bytes"

// Value is one column of a row in PostgreSQL's text form, as a connection prints
// it with DateStyle ISO, TimeZone UTC, IntervalStyle postgres, bytea_output hex
// and extra_float_digits 3. A nil Value is NULL; the empty string is not nil.
type Value = []byte

// Row holds a Value for each column. It borrows its bytes from a buffer that
// whoever made the Row may reuse.
type Row []Value

// Clone copies a row and its bytes.
func (r Row) Clone() Row {
	clone := make(Row, len(r))
	for i, value := range r {
		clone[i] = bytes.Clone(value)
	}
	return clone
}

var unchanged [1]byte

// Unchanged stands for a value that the stream did not send, such as a large
// (TOAST) value that an UPDATE left alone.
func Unchanged() Value { return unchanged[:] }

// IsUnchanged reports whether v came from Unchanged.
func IsUnchanged(v Value) bool { return len(v) == 1 && &v[0] == &unchanged[0] }
