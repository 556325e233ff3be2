package convert

import (
	"encoding/binary"
	"strconv"

	"walrock/internal/change"
)

// Canonical appends a form of a value that serves only for comparing. The value
// must not be NULL: on the JSON side, that is the text null.
type Canonical func(dst, text []byte) []byte

// CanonicalFromJSON takes what an Encoder wrote. Its output equals
// CanonicalFromSink's exactly when the column holds that value.
func CanonicalFromJSON(to change.SinkType) Canonical {
	switch {
	case to.Elem != nil:
		return canonicalArray(CanonicalFromJSON(*to.Elem), cutJSONValue)
	case to.Kind == change.SinkJSON:
		return appendCanonicalJSON
	case to.Kind == change.SinkBoolean:
		return appendBoolDigit
	case isString(to), to.Kind == change.SinkVarbinary:
		return func(dst, value []byte) []byte { return appendUnescaped(dst, unquoted(value)) }
	}
	fromSink := CanonicalFromSink(to)
	return func(dst, value []byte) []byte { return fromSink(dst, unquoted(value)) }
}

// CanonicalFromSink takes a column's text as SELECT prints it.
func CanonicalFromSink(to change.SinkType) Canonical {
	switch {
	case to.Elem != nil:
		return canonicalArray(sinkElement(CanonicalFromSink(*to.Elem)), cutSinkElement)
	case to.Kind == change.SinkJSON:
		return appendCanonicalJSON
	case to.Kind == change.SinkDecimal, to.Kind == change.SinkDatetime:
		return func(dst, text []byte) []byte { return append(dst, trimFraction(text)...) }
	case isFloat(to):
		bits := floatBits(to)
		return func(dst, text []byte) []byte {
			if f, ok := parseFloat(text, bits); ok {
				return strconv.AppendFloat(dst, f, 'g', -1, bits)
			}
			return append(dst, text...)
		}
	}
	return appendAsIs
}

// canonicalArray puts a length before each element, so that no element can pass for two.
func canonicalArray(elem Canonical, cut func(s []byte) (first, rest []byte)) Canonical {
	return func(dst, text []byte) []byte {
		for rest := insideBrackets(text); len(rest) > 0; {
			var first []byte
			first, rest = cut(rest)
			rest = rest[min(1, len(rest)):] // the comma
			start := len(dst)
			dst = append(dst, 0xff, 0xff, 0xff, 0xff) // stays so for NULL
			if string(first) != "null" {
				dst = elem(dst, first)
				binary.BigEndian.PutUint32(dst[start:], uint32(len(dst)-start))
			}
		}
		return dst
	}
}
