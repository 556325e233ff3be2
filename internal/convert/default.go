package convert

import (
	"bytes"
	"math"

	"walrock/internal/change"
)

// Default is the text, not yet quoted for SQL, of a column default that makes
// old rows read v. It is not ok where StarRocks would refuse or alter it.
func Default(from change.Type, to change.SinkType, opts Options, v change.Value) (text string, ok bool) {
	encode, err := New(from, to, false, opts)
	if err != nil || v == nil {
		return "", false
	}
	value, err := encode(nil, v)
	if err != nil {
		return "", false
	}
	plain := appendUnescaped(nil, unquoted(value))
	switch {
	case to.Kind == change.SinkBoolean:
		plain, ok = appendBoolDigit(nil, value), true
	case isFloat(to):
		ok = isSafeFloatDefault(plain, floatBits(to))
	case isString(to):
		// The storage layer marks a NULL default with this word.
		ok = string(plain) != "NULL" && bytes.IndexByte(plain, 0) < 0
	default:
		ok = isInteger(to) || isCalendar(to) || to.Kind == change.SinkDecimal
	}
	if !ok {
		return "", false
	}
	return string(plain), true
}

func isSafeFloatDefault(text []byte, bits int) bool {
	f, ok := parseFloat(text, bits)
	switch size := math.Abs(f); {
	case !ok || isNonFinite(text):
		return false
	case size == 0:
		return !math.Signbit(f)
	case bits == 32:
		// StarRocks refuses a FLOAT default that Java prints otherwise as a float
		// than as a double. Short numbers of everyday size print alike.
		return 1e-3 <= size && size < 1e7 && len(bytes.ReplaceAll(significand(text), []byte("."), nil)) <= 6
	}
	return true
}

// Placeholder is a JSON value that a NOT NULL column accepts, for a delete, which has no real one.
func Placeholder(to change.SinkType) []byte {
	switch {
	case to.Kind == change.SinkBoolean:
		return []byte("false")
	case isInteger(to), isFloat(to), to.Kind == change.SinkDecimal:
		return []byte("0")
	case to.Kind == change.SinkDate:
		return []byte(`"1970-01-01"`)
	case to.Kind == change.SinkDatetime:
		return []byte(`"1970-01-01 00:00:00"`)
	case to.Kind == change.SinkJSON:
		return []byte("{}")
	case to.Kind == change.SinkArray:
		return []byte("[]")
	}
	return []byte(`""`)
}
