package postgres

import (
	"bytes"

	"walrock/internal/change"
)

// decodeCopyLine puts the line's i-th field into row[slots[i]]. It undoes escapes in place.
func decodeCopyLine(line []byte, slots []int, row change.Row) error {
	if len(line) == 0 || line[len(line)-1] != '\n' {
		return ErrMalformed
	}
	line = line[:len(line)-1]
	escapes := bytes.IndexByte(line, '\\') >= 0
	for i, slot := range slots {
		end := bytes.IndexByte(line, '\t')
		if last := i == len(slots)-1; last != (end < 0) {
			return ErrMalformed
		}
		field := line
		if end >= 0 {
			field, line = line[:end:end], line[end+1:]
		}
		if escapes {
			field = unescape(field)
		}
		row[slot] = field
	}
	return nil
}

// controls are the only letters that COPY TO writes after a backslash.
var controls = [256]byte{'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', 'v': '\v'}

func unescape(field []byte) change.Value {
	if len(field) == 2 && field[0] == '\\' && field[1] == 'N' {
		return nil
	}
	out := bytes.IndexByte(field, '\\')
	if out < 0 {
		return field
	}
	for in := out; in < len(field); in, out = in+1, out+1 {
		b := field[in]
		if b == '\\' && in+1 < len(field) {
			in++
			if b = field[in]; controls[b] != 0 {
				b = controls[b]
			}
		}
		field[out] = b
	}
	return field[:out]
}
