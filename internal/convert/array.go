package convert

import (
	"bytes"
	"cmp"

	"walrock/internal/change"
)

func (c column) toArray() conversion {
	if c.from.Kind != change.Array || c.from.Elem == nil || c.to.Elem == nil {
		return conversion{}
	}
	elem := newColumn(*c.from.Elem, *c.to.Elem, false, c.Options).choose()
	if elem.encode == nil {
		return conversion{}
	}
	a := array{
		delimiter: cmp.Or(c.from.Delimiter, ','),
		plain:     elem.encode,
		escaped:   through(func(dst, v []byte) ([]byte, error) { return appendUnslashed(dst, v), nil }, elem.encode),
	}
	return conversion{name: "array of " + elem.name, encode: a.encode}
}

// array writes a PostgreSQL array. If one element does not fit, the array does not.
type array struct {
	delimiter      byte
	plain, escaped Encoder // for an element without and with backslashes
}

func (a array) encode(dst []byte, v change.Value) (out []byte, result error) {
	switch {
	case bytes.HasPrefix(v, []byte("[")): // bounds are printed only when one does not start at 1
		return dst, errLowerBound
	case bytes.HasPrefix(v, []byte("{{")):
		return dst, errDimensions
	case len(v) < 2 || v[0] != '{' || v[len(v)-1] != '}':
		return dst, errMalformed
	case len(v) == 2:
		return append(dst, "[]"...), nil
	}
	out = append(dst, '[')
	for rest := v[1 : len(v)-1]; ; rest = rest[1:] {
		var err error
		if out, rest, err = a.element(out, rest); IsMisfit(err) {
			return dst, err
		} else if err != nil {
			result = err
		}
		if len(rest) == 0 {
			return append(out, ']'), result
		}
		if rest[0] != a.delimiter {
			return dst, errMalformed
		}
		out = append(out, ',')
	}
}

// element encodes the element that starts s.
func (a array) element(dst, s []byte) (out, rest []byte, err error) {
	if byteAt(s, 0) == '"' {
		text, rest, ok := cutQuoted(s)
		switch {
		case !ok:
			return dst, nil, errMalformed
		case bytes.IndexByte(text, '\\') >= 0:
			out, err = a.escaped(dst, text)
		default:
			out, err = a.plain(dst, text)
		}
		return out, rest, err
	}
	end := 0
	for end < len(s) && s[end] != a.delimiter {
		end++
	}
	switch string(s[:end]) {
	case "":
		return dst, nil, errMalformed
	case "NULL":
		return append(dst, "null"...), s[end:], nil
	}
	out, err = a.plain(dst, s[:end])
	return out, s[end:], err
}
