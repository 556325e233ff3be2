package words

import (
	"bytes"
	"math"
	"strconv"
)

// AppendJavaFloat appends a number of 32 or 64 bits as Java prints it, which is how Flink CDC turns one into text.
func AppendJavaFloat(dst []byte, f float64, bits int) []byte {
	format := byte('e')
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case size == 0 || size >= 1e-3 && size < 1e7:
		format = 'f'
	}
	var space [32]byte
	digits, exponent, scientific := bytes.Cut(strconv.AppendFloat(space[:0], f, format, -1, bits), []byte("e"))
	if dst = append(dst, digits...); bytes.IndexByte(digits, '.') < 0 {
		dst = append(dst, ".0"...)
	}
	if !scientific {
		return dst
	}
	if dst = append(dst, 'E'); exponent[0] == '-' {
		dst = append(dst, '-')
	}
	return append(dst, bytes.TrimLeft(exponent, "+-0")...)
}
