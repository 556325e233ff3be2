package load

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
)

const (
	whiteSpace   = " \t\r\n"
	maxJSONDepth = 1024
)

// outline follows the brackets of a JSON body as it streams by, to count its rows without
// parsing them.
type outline struct {
	first             byte // the first byte that is not white space
	inString, escaped bool
	depth, deepest    int
	objects           [2]int // opened at the top level, and one level down
}

const (
	ones  = 0x0101010101010101
	highs = 0x80 * ones
	lows  = 0x7f * ones
)

// Write looks at eight bytes at a time. Most such words hold no bracket or backslash, and then
// only the parity of their quotes counts.
func (o *outline) Write(p []byte) (int, error) {
	size := len(p)
	if o.first == 0 {
		if p = bytes.TrimLeft(p, whiteSpace); len(p) > 0 {
			o.first = max(p[0], 1)
		}
	}
	for len(p) > 0 {
		if !o.escaped {
			var quotes uint64
			for ; len(p) >= 8; p = p[8:] {
				word := binary.LittleEndian.Uint64(p)
				folded := word&lows | 0x20*ones // [ \ ] become { | }
				if (folded+(0x80-'{')*ones)&^(folded+(0x7f-'}')*ones)&^word&highs != 0 {
					break
				}
				unlike := word ^ '"'*ones
				quotes ^= ^((unlike&lows + lows) | unlike)
			}
			o.inString = o.inString != (bits.OnesCount64(quotes&highs)%2 == 1)
		}
		n := min(len(p), 8)
		o.step(p[:n])
		p = p[n:]
	}
	return size, nil
}

func (o *outline) step(p []byte) {
	for _, c := range p {
		switch {
		case o.escaped:
			o.escaped = false
		case c == '"':
			o.inString = !o.inString
		case o.inString:
			o.escaped = c == '\\'
		case c|0x20 == '}':
			o.depth--
		case c|0x20 == '{':
			if c == '{' && uint(o.depth) < uint(len(o.objects)) {
				o.objects[o.depth]++
			}
			o.depth++
			o.deepest = max(o.deepest, o.depth)
		}
	}
}

func (o *outline) rows() int {
	if o.first == '[' {
		return o.objects[1]
	}
	if o.incomplete() {
		return o.objects[0] - 1
	}
	return o.objects[0]
}

// incomplete reports whether a body of rows without an outer array ends inside a row.
func (o *outline) incomplete() bool { return o.first == '{' && o.depth > 0 }

func (o *outline) check(stripArray bool) error {
	switch {
	case o.first == 0:
		return nil
	case o.first != '[' && o.first != '{':
		return fmt.Errorf("illegal json started with %d", o.first)
	case o.first == '[' && !stripArray:
		return errors.New("The value is array type in json document stream, you can set strip_outer_array=true to parse each element of the array as individual rows")
	case o.first == '{' && stripArray:
		return errors.New("the value should be array type with strip_outer_array=true")
	case o.deepest > maxJSONDepth:
		return errors.New("Failed to iterate document stream as object. error: The JSON document was too deep")
	case (o.depth != 0 || o.inString) && !o.incomplete():
		return errMalformed
	}
	return nil
}
