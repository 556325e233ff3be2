package convert

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"walrock/internal/change"
)

const (
	maxJSONSize  = 16 << 20
	maxJSONDepth = 1000 // StarRocks' parser stops at 1024, counting the load's own levels
	// A double keeps every number of up to 15 digits, and a number written in 15 bytes has no more.
	safeNumberLength = 15
)

func (c column) toJSON() conversion {
	if c.from.Kind == change.Text {
		return conversion{name: "JSON string", encode: stringEncoder(maxJSONSize-len(`""`), false, false)}
	}
	if c.from.Kind != change.JSON {
		return conversion{}
	}
	round, mayRepeat := c.Round, c.from.Name != "jsonb"
	return conversion{name: "JSON", encode: func(dst []byte, v change.Value) ([]byte, error) {
		doc := document{text: v, round: round}
		if !mayRepeat {
			return doc.appendTo(dst)
		}
		set := keySets.Get().(*keySet)
		defer keySets.Put(set)
		set.hashes, doc.keys = set.hashes[:0], set
		return doc.appendTo(dst)
	}}
}

// document checks one JSON text. The text is loaded as it is, but for the rare
// number that has to be spelled as a double.
type document struct {
	text    []byte
	out     []byte
	copied  int     // how much of text is in out
	wide    bool    // some string is not ASCII
	keys    *keySet // nil if keys cannot repeat
	round   bool
	altered bool
	misfit  *Misfit
}

func (d *document) appendTo(dst []byte) ([]byte, error) {
	if len(d.text) > maxJSONSize {
		return dst, errJSONSize
	}
	start := skipSpace(d.text, 0)
	d.out, d.copied = dst, start
	end := d.value(start, 0)
	switch {
	case end < 0:
		return dst, d.misfit
	case skipSpace(d.text, end) < len(d.text):
		return dst, errMalformed
	case d.text[start] == 'n':
		return dst, errJSONNull
	case d.wide && !utf8.Valid(d.text):
		return dst, errEncoding
	}
	out := append(d.out, d.text[d.copied:end]...)
	if d.altered {
		return out, ErrAltered
	}
	return out, nil
}

// fail records the misfit and returns -1, which the methods below give for an end.
func (d *document) fail(m *Misfit) int {
	d.misfit = m
	return -1
}

func (d *document) value(i, depth int) int {
	switch byteAt(d.text, i) {
	case '"':
		return d.string(i)
	case '{':
		return d.container(i, depth+1, '}')
	case '[':
		return d.container(i, depth+1, ']')
	case 't':
		return d.word(i, "true")
	case 'f':
		return d.word(i, "false")
	case 'n':
		return d.word(i, "null")
	}
	return d.number(i)
}

func (d *document) word(i int, word string) int {
	if end := i + len(word); end <= len(d.text) && string(d.text[i:end]) == word {
		return end
	}
	return d.fail(errMalformed)
}

func (d *document) container(i, depth int, closer byte) int {
	if depth > maxJSONDepth {
		return d.fail(errJSONDepth)
	}
	text := d.text
	if i = skipSpace(text, i+1); byteAt(text, i) == closer {
		return i + 1
	}
	for members := 1; ; members++ {
		if closer == '}' {
			if i = d.key(i); i < 0 {
				return -1
			}
		}
		if byteAt(text, i) == '"' { // the commonest value, spared a call
			i = d.string(i)
		} else {
			i = d.value(i, depth)
		}
		if i < 0 {
			return -1
		}
		switch i = skipSpace(text, i); byteAt(text, i) {
		case ',':
			i = skipSpace(text, i+1)
		case closer:
			if closer == '}' && d.keys != nil && d.keys.popHasRepeat(members) {
				return d.fail(errJSONRepeat)
			}
			return i + 1
		default:
			return d.fail(errMalformed)
		}
	}
}

// key reads up to the start of the key's value.
func (d *document) key(i int) int {
	if byteAt(d.text, i) != '"' {
		return d.fail(errMalformed)
	}
	end := d.string(i)
	switch {
	case end < 0:
		return -1
	case end == i+2:
		return d.fail(errJSONEmptyKey)
	case d.keys != nil:
		d.keys.push(d.text[i+1 : end-1])
	}
	if rest := d.text[end:]; len(rest) > 2 && string(rest[:2]) == ": " && rest[2] > ' ' { // as jsonb prints it
		return end + 2
	}
	if end = skipSpace(d.text, end); byteAt(d.text, end) != ':' {
		return d.fail(errMalformed)
	}
	return skipSpace(d.text, end+1)
}

// string finds the end of a string. Most are plain ASCII, and need only this loop.
func (d *document) string(i int) int {
	text := d.text
	for i++; len(text)-i >= 8; i += 8 {
		if marks := suspects(binary.LittleEndian.Uint64(text[i:])) & highBits; marks != 0 {
			if i += bits.TrailingZeros64(marks) / 8; text[i] == '"' {
				return i + 1
			}
			return d.restOfString(i)
		}
	}
	if len(text) >= 8 && i < len(text) { // the last word, without the bytes that were read
		marks := suspects(binary.LittleEndian.Uint64(text[len(text)-8:])>>(8*(i+8-len(text)))) & highBits
		if end := i + bits.TrailingZeros64(marks)/8; byteAt(text, end) == '"' {
			return end + 1
		}
	}
	return d.restOfString(i)
}

func (d *document) restOfString(i int) int {
	for text := d.text; i < len(text); {
		switch c := text[i]; {
		case c == '"':
			return i + 1
		case c == '\\':
			r, size := readEscape(text[i:])
			if size == 0 {
				return d.fail(errMalformed)
			}
			if utf16.IsSurrogate(r) {
				return d.fail(errJSONSurrogate)
			}
			i += size
		case c < ' ':
			return d.fail(errMalformed)
		default:
			d.wide = d.wide || c >= utf8.RuneSelf
			i++
		}
		for ; len(text)-i >= 8; i += 8 {
			w := binary.LittleEndian.Uint64(text[i:])
			d.wide = d.wide || w&highBits != 0
			if marks := specials(w); marks != 0 {
				i += bits.TrailingZeros64(marks) / 8
				break
			}
		}
	}
	return d.fail(errMalformed)
}

// StarRocks keeps these integers exactly, and every other number as a double.
var jsonIntegers = integerRange{highest: "18446744073709551615", lowest: "9223372036854775808"}

func (d *document) number(i int) int {
	end, exponent := scanNumber(d.text, i)
	if end < 0 {
		return d.fail(errMalformed)
	}
	number := d.text[i:end]
	if exponent == end && (len(number) <= safeNumberLength || isPlainInteger(number) && jsonIntegers.has(number)) {
		return end
	}
	f, ok := parseFloat(number, 64)
	switch {
	case !ok:
		return d.fail(errJSONRange)
	case printsAs(f, 64, number):
	case !d.round:
		return d.fail(errJSONNumber)
	default:
		d.altered = true
	}
	// With an exponent, a long integer passes the versions that would refuse it.
	d.out = strconv.AppendFloat(append(d.out, d.text[d.copied:i]...), f, 'e', -1, 64)
	d.copied = end
	return end
}
