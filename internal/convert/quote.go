package convert

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	lowBits   = 0x0101010101010101
	highBits  = 0x8080808080808080
	hexDigits = "0123456789abcdef"
)

// specials marks the bytes of a word that JSON must escape. Only the lowest mark is sure.
func specials(w uint64) uint64 {
	return ((w - lowBits*' ') | (w ^ lowBits*'"' - lowBits) | (w ^ lowBits*'\\' - lowBits)) &^ w & highBits
}

// escapes has the letter that follows the backslash, or zero for a plain byte.
var escapes = func() (table [256]byte) {
	for c := range ' ' {
		table[c] = 'u'
	}
	table['"'], table['\\'], table['\n'], table['\r'], table['\t'] = '"', '\\', 'n', 'r', 't'
	return table
}()

// appendString appends v as a JSON string. If v is all ASCII, it needs no check for UTF-8.
func appendString(dst, v []byte) (out []byte, ascii bool) {
	const slack = 16 // a whole word or the longest escape, and the quotes
	n := len(dst)
	out = slices.Grow(dst, len(v)+slack)
	out = out[:cap(out)]
	out[n] = '"'
	n++
	var seen uint64
	for i := 0; i < len(v); {
		if rest := len(v) - i; rest >= 8 {
			w := binary.LittleEndian.Uint64(v[i:])
			binary.LittleEndian.PutUint64(out[n:], w)
			seen |= w
			marks := specials(w)
			if marks == 0 {
				i, n = i+8, n+8
				continue
			}
			plain := bits.TrailingZeros64(marks) / 8
			i, n = i+plain, n+plain
		} else if len(v) >= 8 {
			// If the last word is plain, the part of it already written was written as it is.
			if w := binary.LittleEndian.Uint64(v[len(v)-8:]); specials(w) == 0 {
				n += rest
				binary.LittleEndian.PutUint64(out[n-8:], w)
				seen |= w
				break
			}
		}
		c := v[i]
		i++
		letter := escapes[c]
		if letter == 0 {
			seen |= uint64(c)
			out[n] = c
			n++
			continue
		}
		if need := len(v) - i + slack; len(out)-n < need {
			out = slices.Grow(out[:n], need)
			out = out[:cap(out)]
		}
		out[n], out[n+1] = '\\', letter
		n += 2
		if letter == 'u' {
			out[n], out[n+1], out[n+2], out[n+3] = '0', '0', hexDigits[c>>4], hexDigits[c&15]
			n += 4
		}
	}
	out[n] = '"'
	return out[:n+1], seen&highBits == 0
}

// appendPlain quotes text that is known to need no escape.
func appendPlain(dst, text []byte) []byte {
	return append(append(append(dst, '"'), text...), '"')
}

// unquoted strips the quotes from a JSON value that has them.
func unquoted(value []byte) []byte {
	if len(value) >= 2 && value[0] == '"' {
		return value[1 : len(value)-1]
	}
	return value
}

// appendUnescaped appends the text that the inside of a JSON string stands for.
func appendUnescaped(dst, s []byte) []byte {
	for {
		i := bytes.IndexByte(s, '\\')
		if i < 0 {
			return append(dst, s...)
		}
		r, size := readEscape(s[i:])
		dst = utf8.AppendRune(append(dst, s[:i]...), r)
		s = s[i+max(size, 1):]
	}
}

var unescapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// readEscape reads the JSON escape that starts s. The size is zero if it is
// malformed. Half of a surrogate pair comes back as itself.
func readEscape(s []byte) (r rune, size int) {
	if len(s) >= 2 && unescapes[s[1]] != 0 {
		return rune(unescapes[s[1]]), 2
	}
	r = readCodeUnit(s)
	if r < 0 {
		return utf8.RuneError, 0
	}
	if utf16.IsSurrogate(r) {
		if pair := utf16.DecodeRune(r, readCodeUnit(s[6:])); pair != utf8.RuneError {
			return pair, 12
		}
	}
	return r, 6
}

// readCodeUnit reads \uXXXX, or returns -1.
func readCodeUnit(s []byte) (r rune) {
	if len(s) < 6 || s[0] != '\\' || s[1] != 'u' {
		return -1
	}
	for _, c := range s[2:6] {
		switch lower := c | 0x20; {
		case isDigit(c):
			r = r<<4 | rune(c-'0')
		case 'a' <= lower && lower <= 'f':
			r = r<<4 | rune(lower-'a'+10)
		default:
			return -1
		}
	}
	return r
}

// cutQuoted splits s, which starts with a quote, after the same quote closes it.
// A backslash hides the next byte. The inside still has its backslashes.
func cutQuoted(s []byte) (inside, rest []byte, ok bool) {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case s[0]:
			return s[1:i], s[i+1:], true
		}
	}
	return nil, nil, false
}

// appendUnslashed drops each backslash and keeps the byte after it, as arrays and hstore need.
func appendUnslashed(dst, s []byte) []byte {
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) {
			i++
		}
		dst = append(dst, s[i])
	}
	return dst
}
