package convert

import "bytes"

// These read an array in square brackets, as an Encoder writes it or as SELECT prints it.

func insideBrackets(array []byte) []byte {
	return bytes.TrimSuffix(bytes.TrimPrefix(array, []byte("[")), []byte("]"))
}

// In a selected array, strings and dates are in double quotes and JSON is in
// single ones. Only the quote and the backslash are escaped.
func isSinkQuote(c byte) bool { return c == '"' || c == '\'' }

func cutSinkElement(s []byte) (first, rest []byte) { return cutElement(s, isSinkQuote) }

func cutJSONValue(s []byte) (first, rest []byte) {
	return cutElement(s, func(c byte) bool { return c == '"' })
}

// cutElement splits s before the first comma outside quotes and brackets.
func cutElement(s []byte, isQuote func(byte) bool) (first, rest []byte) {
	depth := 0
	for rest = s; len(rest) > 0 && (rest[0] != ',' || depth > 0); {
		switch c := rest[0]; {
		case isQuote(c):
			_, rest, _ = cutQuoted(rest)
			continue
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
		rest = rest[1:]
	}
	return s[:len(s)-len(rest)], rest
}

// sinkElement hands elem a selected element without its quotes.
func sinkElement(elem func(dst, text []byte) []byte) func(dst, text []byte) []byte {
	return func(dst, text []byte) []byte {
		if len(text) < 2 || !isSinkQuote(text[0]) {
			return elem(dst, text)
		}
		start := len(dst)
		dst = appendUnslashed(dst, text[1:len(text)-1])
		end := len(dst)
		dst = elem(dst, dst[start:end])
		return append(dst[:start], dst[end:]...)
	}
}
