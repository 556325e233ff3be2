package convert

import (
	"bytes"
	"encoding/binary"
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
func specials(w uint64) uint64 { return suspects(w) &^ w & highBits }

// suspects sets the high bit of the first byte that JSON must escape, and of bytes that are not ASCII.
// Flipping one bit moves the quote next to the control characters, so that one test finds them all.
func suspects(w uint64) uint64 {
	return (w ^ lowBits*2 - lowBits*'!') | (w ^ lowBits*'\\' - lowBits)
}

// isPlainASCII reports whether v, as it is, can stand inside a JSON string. This is most text.
func isPlainASCII(v []byte) bool {
	if len(v) < 8 {
		var all uint64
		for _, c := range v {
			all |= spellings[c]
		}
		return all&(^uint64(1<<spellingLength|0x7f)) == 0
	}
	marks := suspects(binary.LittleEndian.Uint64(v)) | suspects(binary.LittleEndian.Uint64(v[len(v)-8:]))
	for v = v[8:]; len(v) >= 16 && marks&highBits == 0; v = v[16:] {
		marks |= suspects(binary.LittleEndian.Uint64(v)) | suspects(binary.LittleEndian.Uint64(v[8:]))
	}
	if len(v) > 8 {
		marks |= suspects(binary.LittleEndian.Uint64(v))
	}
	return marks&highBits == 0
}

const spellingLength = 56 // where a spelling keeps its length

// spellings has the bytes that stand for each byte in a JSON string, packed in a word.
var spellings = func() (table [256]uint64) {
	short := map[int]string{'"': `\"`, '\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`}
	for c := range table {
		word := [8]byte{byte(c), 7: 1}
		if text, ok := short[c]; ok {
			word = [8]byte{text[0], text[1], 7: 2}
		} else if c < ' ' {
			word = [8]byte{'\\', 'u', '0', '0', hexDigits[c>>4], hexDigits[c&15], 7: 6}
		}
		table[c] = binary.LittleEndian.Uint64(word[:])
	}
	return table
}()

// appendString appends v as a JSON string. It does not check for UTF-8.
func appendString(dst, v []byte) []byte {
	dst = append(slices.Grow(dst, len(v)+2), '"')
	for len(v) > 0 {
		plain := v
		for len(v) >= 8 && specials(binary.LittleEndian.Uint64(v)) == 0 {
			v = v[8:]
		}
		if len(v) < len(plain) {
			dst = append(dst, plain[:len(plain)-len(v)]...)
		}
		// Escapes come in clusters, so go on a little by the table, which needs no branch.
		const stretch, longest = 16, 6
		dst = slices.Grow(dst, stretch*longest+8)
		room, n := (*[stretch*longest + 8]byte)(dst[len(dst):cap(dst)]), 0
		next := v[:min(len(v), stretch)]
		for _, c := range next {
			binary.LittleEndian.PutUint64(room[n:], spellings[c])
			n += int(spellings[c] >> spellingLength)
		}
		dst, v = dst[:len(dst)+n], v[len(next):]
	}
	return append(dst, '"')
}

func appendAsIs(dst, text []byte) []byte { return append(dst, text...) }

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
