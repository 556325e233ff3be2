// Package decimal is exact arithmetic over everything that PostgreSQL's numeric
// can hold, NaN and the infinities included. A number whose digits fit 64 bits
// is computed without allocating; any other falls back on math/big.
package decimal

import (
	"bytes"
	"math"
	"math/big"
	"strconv"
)

// PostgreSQL's own limits, on the digits before and after the point.
const (
	maxWhole = 131072
	maxScale = 16383
)

type form int8

// In ascending order: as in PostgreSQL, NaN is above all else.
const (
	negativeInfinity form = iota - 1
	finite
	infinity
	notANumber
)

var formNames = map[form]string{negativeInfinity: "-Infinity", infinity: "Infinity", notANumber: "NaN"}

// Number is its digits divided by ten to the power of its scale. The zero Number is 0.
// Numbers are immutable, so copies may share their large digits.
type Number struct {
	small int64 // never math.MinInt64, so that it can be negated
	large *big.Int
	scale int32 // never negative
	form  form
}

const smallDigits = 18 // any number of this many digits fits an int64

var powers = func() (p [smallDigits + 1]int64) {
	p[0] = 1
	for i := 1; i < len(p); i++ {
		p[i] = p[i-1] * 10
	}
	return p
}()

func largePower(n int) *big.Int {
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil)
}

// FromInt converts an integer.
func FromInt(i int64) Number {
	if i == math.MinInt64 {
		return Number{large: big.NewInt(i)}
	}
	return Number{small: i}
}

func fromLarge(digits *big.Int, scale int) Number {
	if digits.IsInt64() && digits.Int64() != math.MinInt64 {
		return Number{small: digits.Int64(), scale: int32(scale)}
	}
	return Number{large: digits, scale: int32(scale)}
}

func (n Number) digits() *big.Int {
	if n.large != nil {
		return n.large
	}
	return big.NewInt(n.small)
}

// Parse reads digits with an optional sign, point and exponent, or NaN, Infinity or -Infinity.
func Parse(text []byte) (Number, bool) {
	body := text
	negative := len(body) > 0 && body[0] == '-'
	if negative || len(body) > 0 && body[0] == '+' {
		body = body[1:]
	}
	var small int64
	count, point, end := 0, -1, 0
	for ; end < len(body); end++ {
		if c := body[end]; c >= '0' && c <= '9' {
			small = small*10 + int64(c-'0')
			count++
		} else if c == '.' && point < 0 {
			point = count
		} else {
			break
		}
	}
	if count == 0 {
		return parseForm(text)
	}
	scale := 0
	if point >= 0 {
		scale = count - point
	}
	if end < len(body) {
		exponent, err := strconv.ParseInt(string(body[end+1:]), 10, 32)
		if err != nil || body[end]|0x20 != 'e' {
			return Number{}, false
		}
		scale -= int(exponent)
	}
	if scale > maxScale || count-scale > maxWhole {
		return Number{}, false
	}
	n := Number{small: small}
	if count > smallDigits {
		digits, _ := new(big.Int).SetString(string(bytes.Replace(body[:end], []byte("."), nil, 1)), 10)
		n = fromLarge(digits, 0)
	}
	if scale < 0 {
		n, scale = n.Rescale(-scale, Truncate), 0
	}
	n.scale = int32(scale)
	if negative {
		n = n.Neg()
	}
	return n, true
}

func parseForm(text []byte) (Number, bool) {
	for f, name := range formNames {
		if string(text) == name {
			return Number{form: f}, true
		}
	}
	return Number{}, false
}

// Append writes the number as PostgreSQL does: all of its scale, and no exponent.
func (n Number) Append(dst []byte) []byte {
	if n.form != finite {
		return append(dst, formNames[n.form]...)
	}
	if n.Sign() < 0 {
		dst, n = append(dst, '-'), n.Neg()
	}
	var space [smallDigits + 1]byte
	digits := strconv.AppendInt(space[:0], n.small, 10)
	if n.large != nil {
		digits = []byte(n.large.String())
	}
	whole := len(digits) - n.Scale()
	if whole > 0 {
		dst, digits = append(dst, digits[:whole]...), digits[whole:]
	} else {
		dst = append(dst, '0')
	}
	if n.scale == 0 {
		return dst
	}
	dst = append(dst, '.')
	for ; whole < 0; whole++ {
		dst = append(dst, '0')
	}
	return append(dst, digits...)
}

// Scale is the count of digits after the point.
func (n Number) Scale() int { return int(n.scale) }

// IsFinite is false for NaN and the infinities.
func (n Number) IsFinite() bool { return n.form == finite }

// IsNaN reports whether n is NaN.
func (n Number) IsNaN() bool { return n.form == notANumber }

// Sign is negative, zero or positive as n is. That of NaN is positive.
func (n Number) Sign() int {
	switch {
	case n.form != finite:
		return int(n.form)
	case n.large != nil:
		return n.large.Sign()
	case n.small < 0:
		return -1
	}
	return int(min(n.small, 1))
}

// Fits reports whether n has at most the given count of digits, those of its scale included.
func (n Number) Fits(precision int) bool {
	if n.large != nil {
		const bitsPerDigit = 3 // rounded down, which spares most numbers the power
		return n.large.BitLen() <= precision*bitsPerDigit || n.large.CmpAbs(largePower(precision)) < 0
	}
	return precision > smallDigits || max(n.small, -n.small) < powers[precision]
}

// MostDigits is no less than the count of n's digits, and not far above it.
func (n Number) MostDigits() int {
	if n.large == nil {
		return smallDigits + 1
	}
	return n.large.BitLen()/3 + 1
}

// InRange reports whether PostgreSQL could hold n.
func (n Number) InRange() bool { return n.scale <= maxScale && n.Fits(maxWhole+n.Scale()) }

// Int drops the fraction. It reports whether the rest fits.
func (n Number) Int() (int64, bool) {
	n = n.Rescale(0, Truncate)
	if n.large != nil {
		return n.large.Int64(), n.large.IsInt64()
	}
	return n.small, n.form == finite
}

// Float is the nearest float of 32 or 64 bits. It reports whether n is in that type's range.
func (n Number) Float(bits int) (float64, bool) {
	const exact = 1 << 53 // below it both operands are exact, so the quotient is rounded once
	if bits == 64 && n.form == finite && n.large == nil && max(n.small, -n.small) < exact && n.scale <= smallDigits {
		return float64(n.small) / float64(powers[n.scale]), true
	}
	var space [32]byte
	f, err := strconv.ParseFloat(string(n.Append(space[:0])), bits)
	return f, err == nil
}
