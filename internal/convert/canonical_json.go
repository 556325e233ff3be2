package convert

import (
	"bytes"
	"math"
	"slices"
	"strconv"
)

// appendCanonicalJSON sorts keys, drops spacing, and gives each string and number
// one spelling. Text that is not JSON is kept, behind a mark that JSON cannot start with.
func appendCanonicalJSON(dst, text []byte) []byte {
	out, rest, ok := canonicalValue(dst, text, 0)
	if !ok || skipSpace(rest, 0) < len(rest) {
		return append(append(dst, '!'), text...)
	}
	return out
}

func canonicalValue(dst, s []byte, depth int) (out, rest []byte, ok bool) {
	s = s[skipSpace(s, 0):]
	switch byteAt(s, 0) {
	case '{':
		return canonicalContainer(dst, s[1:], depth+1, '}')
	case '[':
		return canonicalContainer(dst, s[1:], depth+1, ']')
	case '"':
		inside, rest, ok := cutQuoted(s)
		if bytes.IndexByte(inside, '\\') < 0 {
			return appendString(dst, inside), rest, ok
		}
		out = appendUnescaped(dst, inside)
		end := len(out)
		out = appendString(out, out[len(dst):])
		return append(out[:len(dst)], out[end:]...), rest, ok
	}
	for _, word := range [...]string{"true", "false", "null"} {
		if rest, ok = bytes.CutPrefix(s, []byte(word)); ok {
			return append(dst, word...), rest, true
		}
	}
	end, _ := scanNumber(s, 0)
	if end < 0 {
		return dst, nil, false
	}
	return canonicalNumber(dst, s[:end]), s[end:], true
}

// canonicalNumber spells a double that is a 64-bit integer as that integer, since
// StarRocks prints 1.0 as 1.
func canonicalNumber(dst, number []byte) []byte {
	if isPlainInteger(number) && jsonIntegers.has(number) {
		return append(dst, number...)
	}
	switch f, ok := parseFloat(number, 64); {
	case !ok:
		return append(dst, number...)
	case f == 0:
		return append(dst, '0')
	case math.Abs(f) < 1e20 && f == math.Trunc(f):
		return strconv.AppendFloat(dst, f, 'f', -1, 64)
	default:
		return strconv.AppendFloat(dst, f, 'e', -1, 64)
	}
}

func canonicalContainer(dst, s []byte, depth int, closer byte) (out, rest []byte, ok bool) {
	if depth > maxJSONDepth {
		return dst, nil, false
	}
	var few [16]span
	members := few[:0]
	out = append(dst, closer-2) // the opening bracket
	for s = s[skipSpace(s, 0):]; byteAt(s, 0) != closer; s = bytes.TrimPrefix(s[skipSpace(s, 0):], []byte(",")) {
		start := len(out)
		if out, s, ok = canonicalValue(out, s, depth); ok && closer == '}' {
			s = bytes.TrimPrefix(s[skipSpace(s, 0):], []byte(":"))
			out, s, ok = canonicalValue(append(out, ':'), s, depth)
			members = append(members, span{start, len(out) + 1})
		}
		if !ok {
			return dst, nil, false
		}
		out = append(out, ',')
	}
	return append(sortSpans(out, members), closer), s[1:], true
}

type span struct{ start, end int }

// sortSpans reorders the spans, which lie side by side at the end of buf.
func sortSpans(buf []byte, spans []span) []byte {
	compare := func(a, b span) int { return bytes.Compare(buf[a.start:a.end], buf[b.start:b.end]) }
	if slices.IsSortedFunc(spans, compare) {
		return buf
	}
	start, end := spans[0].start, len(buf)
	slices.SortFunc(spans, compare)
	for _, s := range spans {
		buf = append(buf, buf[s.start:s.end]...)
	}
	return append(buf[:start], buf[end:]...)
}
