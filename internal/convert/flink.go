package convert

import (
	"bytes"
	"strconv"

	"walrock/internal/words"
)

// The spellings here are Flink CDC's. They are used only in the tables that it made.

// javaPlainZeros is how far after the point a BigDecimal's first digit can be before it prints an exponent.
const javaPlainZeros = 6

// appendJavaDecimal spells a decimal key as Java does, such as 1E-8 and 0E-8.
func appendJavaDecimal(dst, v []byte) ([]byte, error) {
	d, err := parseDecimal(v)
	if err != nil || len(d.whole) > 0 || len(d.fraction) <= javaPlainZeros || !allZeros(d.fraction[:javaPlainZeros]) {
		return append(dst, v...), nil // NaN too keeps its text
	}
	digits := bytes.TrimLeft(d.fraction, "0")
	if len(digits) == 0 {
		digits = d.fraction[:1]
	}
	if d.negative {
		dst = append(dst, '-')
	}
	dst = append(dst, digits[0])
	if len(digits) > 1 {
		dst = append(append(dst, '.'), digits[1:]...)
	}
	return strconv.AppendInt(append(dst, 'E'), int64(len(digits)-1-len(d.fraction)), 10), nil
}

// appendPackedBits writes a bit string as a little-endian number without its high zero bytes, in base64.
func appendPackedBits(dst, v []byte) ([]byte, error) {
	out := dst
	v = bytes.TrimLeft(v, "0")
	for i := range v {
		bit := v[len(v)-1-i] - '0'
		if bit > 1 {
			return dst, errMalformed
		}
		if i%8 == 0 {
			out = append(out, 0)
		}
		out[len(out)-1] |= bit << (i % 8)
	}
	return tailToBase64(out, len(dst)), nil
}

// appendHstore turns "a"=>"1", "b"=>NULL into {"a":"1","b":null}.
func appendHstore(dst, v []byte) ([]byte, error) {
	out := append(dst, '{')
	for len(v) > 0 {
		switch {
		case v[0] == '"':
			text, rest, ok := cutQuoted(v)
			if !ok {
				return dst, errMalformed
			}
			start := len(out)
			out = appendUnslashed(out, text)
			end := len(out)
			out = appendString(out, out[start:end])
			out, v = append(out[:start], out[end:]...), rest
		case bytes.HasPrefix(v, []byte("=>")):
			out, v = append(out, ':'), v[2:]
		case bytes.HasPrefix(v, []byte(", ")):
			out, v = append(out, ','), v[2:]
		case bytes.HasPrefix(v, []byte("NULL")):
			out, v = append(out, "null"...), v[4:]
		default:
			return dst, errMalformed
		}
	}
	return append(out, '}'), nil
}

func appendPoint(dst, v []byte) ([]byte, error) {
	textX, textY, _ := bytes.Cut(bytes.Trim(v, "()"), []byte(","))
	x, okX := parseFloat(textX, 64)
	y, okY := parseFloat(textY, 64)
	if !okX || !okY {
		return dst, errMalformed
	}
	dst = words.AppendJavaFloat(append(dst, `{"coordinates":"[[`...), x, 64)
	dst = words.AppendJavaFloat(append(dst, ','), y, 64)
	return append(dst, `]]","type":"Point","srid":0}`...), nil
}
