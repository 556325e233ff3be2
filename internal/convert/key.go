package convert

import (
	"bytes"
	"unicode/utf8"

	"walrock/internal/change"
)

// KeyLimit is the most bytes in an encoded primary key. One longer key fails its whole load.
const KeyLimit = 128

// ErrKeyTooLong is the Misfit of a row whose key parts add up to more than KeyLimit.
var ErrKeyTooLong = &Misfit{"the key is longer than StarRocks' limit of 128 bytes", fixKey}

// keyWidth is the size of a key part of fixed width, or else zero.
func keyWidth(to change.SinkType) int {
	switch to.Kind {
	case change.SinkBoolean:
		return 1
	case change.SinkDate:
		return 4
	case change.SinkDatetime:
		return 8
	}
	return integers[to.Kind].size
}

// KeySize measures one part of a key, as it counts towards KeyLimit. For a type
// of fixed width it returns that and a nil function. For a VARCHAR it returns
// zero and a function of the JSON that the part's Encoder wrote.
func KeySize(to change.SinkType, last bool) (fixed int, measure func(value []byte) int) {
	if width := keyWidth(to); width > 0 {
		return width, nil
	}
	return 0, func(value []byte) (size int) {
		if !last {
			size = 2 // a terminator
		}
		for text := unquoted(value); ; {
			i := bytes.IndexByte(text, '\\')
			if i < 0 {
				return size + len(text)
			}
			r, n := readEscape(text[i:])
			size += i + utf8.RuneLen(r)
			if r == 0 && !last {
				size++
			}
			text = text[i+max(n, 1):]
		}
	}
}
