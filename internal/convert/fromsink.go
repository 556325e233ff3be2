package convert

import (
	"bytes"

	"walrock/internal/change"
)

// JSONFromSink turns a value that is not NULL, as SELECT prints it, into JSON that loads the same value again.
func JSONFromSink(to change.SinkType) func(dst, selected []byte) []byte {
	switch {
	case to.Elem != nil:
		return arrayFromSink(sinkElement(JSONFromSink(*to.Elem)))
	case to.Kind == change.SinkJSON:
		return appendAsIs
	case to.Kind == change.SinkBoolean:
		return appendAsIs // 1 and 0 load as booleans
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
