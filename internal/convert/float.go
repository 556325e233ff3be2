package convert

import (
	"math"
	"strconv"
	"unsafe"

	"walrock/internal/change"
)

// Floats travel as JSON strings. As JSON numbers, -0 would lose its sign,
// FLOAT's largest value would overflow, and NaN would have no spelling.

func floatBits(t change.SinkType) int {
	if t.Kind == change.SinkFloat {
		return 32
	}
	return 64
}

// parseFloat borrows v as a string, since a conversion would allocate for a long one.
func parseFloat(v []byte, bits int) (f float64, ok bool) {
	f, err := strconv.ParseFloat(unsafe.String(unsafe.SliceData(v), len(v)), bits)
	return f, err == nil
}

// appendFloat encodes f if it keeps the source's value, or if the user chose rounding.
func appendFloat(dst []byte, f float64, bits int, keepsValue, round bool) (out []byte, err error) {
	if !keepsValue {
		if !round {
			return dst, errDigits
		}
		err = ErrAltered
	}
	return append(strconv.AppendFloat(append(dst, '"'), f, 'g', -1, bits), '"'), err
}

func (c column) fromFloat(exact conversion) conversion {
	bits := floatBits(valueType(c.from, Options{}))
	name := "float" + strconv.Itoa(bits)
	switch {
	case !isFloat(c.to):
		return conversion{name: name + " as number", encode: through(func(dst, v []byte) ([]byte, error) {
			if isNonFinite(v) {
				return dst, errNotFinite
			}
			f, ok := parseFloat(v, bits)
			if !ok {
				return dst, errMalformed
			}
			return strconv.AppendFloat(dst, f, 'f', -1, bits), nil
		}, exact.encode)}
	case bits == floatBits(c.to):
		return conversion{name: name, encode: appendSameFloat}
	}
	// A real in a DOUBLE keeps its binary value, as it does when either database widens the column.
	toBits, round := floatBits(c.to), c.Round
	if toBits < bits {
		name += " as float32"
	}
	return conversion{name: name, encode: func(dst []byte, v change.Value) ([]byte, error) {
		if isNonFinite(v) {
			return appendPlain(dst, v), nil
		}
		f, ok := parseFloat(v, bits)
		switch {
		case !ok:
			return dst, errMalformed
		case math.Abs(f) > math.MaxFloat32:
			return dst, errTooLarge
		}
		return appendFloat(dst, f, toBits, float64(float32(f)) == f || printsAs(f, 32, v), round)
	}}
}

func appendSameFloat(dst []byte, v change.Value) ([]byte, error) {
	if end, _ := scanNumber(v, 0); end != len(v) && !isNonFinite(v) {
		return dst, errMalformed
	}
	return appendPlain(dst, v), nil
}

func (c column) decimalToFloat() conversion {
	bits, round := floatBits(c.to), c.Round
	// This mode is itself a request for the nearest double.
	nearest := c.Decimal == DecimalDouble && (c.from.Kind == change.Decimal || isMoney(c.from))
	name := "nearest float" + strconv.Itoa(bits)
	if own := valueType(c.from, Options{}); isInteger(own) && Holds(c.to, own) {
		name = "number"
	}
	return conversion{name: name, lossy: nearest, encode: func(dst []byte, v change.Value) ([]byte, error) {
		if isNonFinite(v) {
			return appendPlain(dst, v), nil
		}
		if _, err := parseDecimal(v); err != nil {
			return dst, err
		}
		f, ok := parseFloat(v, bits)
		if !ok {
			return dst, errTooLarge
		}
		return appendFloat(dst, f, bits, nearest || printsAs(f, bits, v), round)
	}}
}

// printsAs reports whether f, the float nearest to a decimal number, reads back
// as that number. So 0.1 survives, though no float equals it.
func printsAs(f float64, bits int, number []byte) bool {
	var buf [32]byte
	shortest, number := significand(strconv.AppendFloat(buf[:0], f, 'e', -1, bits)), significand(number)
	for len(shortest) > 0 && len(number) > 0 {
		switch {
		case shortest[0] == '.':
			shortest = shortest[1:]
		case number[0] == '.':
			number = number[1:]
		case shortest[0] != number[0]:
			return false
		default:
			shortest, number = shortest[1:], number[1:]
		}
	}
	return len(shortest) == len(number)
}

// significand cuts a number down to the run from its first to its last digit other than zero.
func significand(number []byte) []byte {
	first, last := 0, 0
	for i, c := range number {
		if c == 'e' || c == 'E' {
			break
		}
		if '1' <= c && c <= '9' {
			if last == 0 {
				first = i
			}
			last = i + 1
		}
	}
	return number[first:last]
}
