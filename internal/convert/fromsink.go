package convert

import (
	"bytes"

	"walrock/internal/change"
)

// KeyFromSink turns a key part, as SELECT prints it, into the bytes that its Encoder writes.
func KeyFromSink(to change.SinkType) func(dst, selected []byte) []byte {
	switch {
	case to.Kind == change.SinkBoolean:
		return func(dst, selected []byte) []byte {
			if string(selected) == "0" {
				return append(dst, "false"...)
			}
			return append(dst, "true"...)
		}
	case to.Kind == change.SinkDatetime:
		return func(dst, selected []byte) []byte { return appendPlain(dst, trimFraction(selected)) }
	case isInteger(to) && to.Kind != change.SinkLargeInt:
		return appendAsIs
	}
	return appendString
}

// JSONFromSink turns a value that is not NULL, as SELECT prints it, into JSON that loads the same value again.
func JSONFromSink(to change.SinkType) func(dst, selected []byte) []byte {
	switch {
	case to.Elem != nil:
		return arrayFromSink(sinkElement(JSONFromSink(*to.Elem)))
	case to.Kind == change.SinkJSON, to.Kind == change.SinkBoolean: // 1 and 0 load as booleans
		return appendAsIs
	case isFloat(to):
		return func(dst, selected []byte) []byte {
			switch string(bytes.TrimPrefix(bytes.ToLower(selected), []byte("+"))) {
			case "nan":
				return append(dst, `"NaN"`...)
			case "inf":
				return append(dst, `"Infinity"`...)
			case "-inf":
				return append(dst, `"-Infinity"`...)
			}
			return appendString(dst, selected)
		}
	}
	return appendString
}

func arrayFromSink(elem func(dst, selected []byte) []byte) func(dst, selected []byte) []byte {
	return func(dst, selected []byte) []byte {
		dst = append(dst, '[')
		for rest := insideBrackets(selected); len(rest) > 0; {
			var first []byte
			if first, rest = cutSinkElement(rest); string(first) == "null" {
				dst = append(dst, first...)
			} else {
				dst = elem(dst, first)
			}
			if len(rest) > 0 {
				dst, rest = append(dst, ','), rest[1:]
			}
		}
		return append(dst, ']')
	}
}
