package value

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

// maxExponent keeps a text such as 1e999999999 from being written out in full.
const maxExponent = 400

func allDigits(s string) bool {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return true
}

// splitNumber takes a plain decimal apart. The whole part comes without leading zeros.
func splitNumber(s string) (negative bool, whole, fraction string, ok bool) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		negative, s = s[0] == '-', s[1:]
	}
	whole, fraction, _ = strings.Cut(s, ".")
	ok = len(whole)+len(fraction) > 0 && allDigits(whole) && allDigits(fraction)
	return negative, strings.TrimLeft(whole, "0"), fraction, ok
}

// Exact reads a decimal number, with or without an exponent.
func Exact(s string) (decimal.Decimal, bool) {
	mantissa, _, _ := strings.Cut(strings.ToLower(s), "e")
	negative, whole, fraction, ok := splitNumber(mantissa)
	if !ok || len(whole) > maxExponent {
		return decimal.Zero, false
	}
	d, err := decimal.NewFromString("0" + whole + "." + fraction[:min(len(fraction), maxExponent)] + "0" + s[len(mantissa):])
	if negative {
		d = d.Neg()
	}
	return d, err == nil && d.Exponent() <= maxExponent && d.Exponent() >= -3*maxExponent
}

// parseInteger cuts a fraction off, as StarRocks does even in strict mode.
func parseInteger(k Kind, s string) (string, bool) {
	bits := 8 * k.Bytes()
	if n, err := strconv.ParseInt(s, 10, min(bits, 64)); err == nil {
		if s[0] > '0' {
			return s, true
		}
		return strconv.FormatInt(n, 10), true
	}
	d, ok := Exact(s)
	if !ok {
		return "", false
	}
	n := d.BigInt()
	magnitude := n
	if n.Sign() < 0 {
		magnitude = new(big.Int).Not(n)
	}
	return n.String(), magnitude.BitLen() < bits
}

// parseDecimal rounds half away from zero and pads to the scale.
func parseDecimal(t Type, s string) (string, bool) {
	negative, whole, fraction, plain := splitNumber(s)
	if !plain || len(fraction) > t.Scale {
		d, ok := Exact(s)
		if !ok {
			return "", false
		}
		negative, whole, fraction, _ = splitNumber(d.StringFixed(int32(t.Scale)))
	}
	if len(whole) > t.Precision-t.Scale {
		return "", false
	}
	sign, point := "", ""
	if negative && (whole != "" || strings.Trim(fraction, "0") != "") {
		sign = "-"
	}
	if t.Scale > 0 {
		point = "."
	}
	return sign + cmp.Or(whole, "0") + point + fraction + strings.Repeat("0", t.Scale-len(fraction)), true
}

func parseFloat(k Kind, s string) (string, bool) {
	f, err := strconv.ParseFloat(s, 8*k.Bytes())
	return FormatFloat(k, f), err == nil && !strings.ContainsAny(s, "xX_")
}

// FormatFloat prints the shortest text that reads back as the same FLOAT or DOUBLE.
func FormatFloat(k Kind, f float64) string {
	switch {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	}
	bits, largestPlain := 64, 15
	if k == Float {
		bits, largestPlain = 32, 7
	}
	scientific := strconv.FormatFloat(f, 'e', -1, bits)
	_, power, _ := strings.Cut(scientific, "e")
	if exponent, _ := strconv.Atoi(power); exponent < -4 || exponent > largestPlain {
		return scientific
	}
	return strconv.FormatFloat(f, 'f', -1, bits)
}

// CompareExact orders two integers or decimals by value, whatever their scales.
func CompareExact(a, b string) int {
	aNegative, aWhole, aFraction, _ := splitNumber(a)
	bNegative, bWhole, bFraction, _ := splitNumber(b)
	order := cmp.Or(cmp.Compare(len(aWhole), len(bWhole)), strings.Compare(aWhole, bWhole),
		strings.Compare(strings.TrimRight(aFraction, "0"), strings.TrimRight(bFraction, "0")))
	if aNegative != bNegative {
		order = 1
	}
	if aNegative {
		return -order
	}
	return order
}

// NumberType is the type of a numeric literal.
func NumberType(s string) Type {
	_, whole, fraction, plain := splitNumber(s)
	if plain && !strings.Contains(s, ".") {
		for k := TinyInt; k <= LargeInt; k++ {
			if _, fits := parseInteger(k, s); fits {
				return Type{Kind: k}
			}
		}
	}
	if digits := len(whole) + len(fraction); plain && digits <= MaxPrecision {
		return Type{Kind: Decimal, Precision: max(digits, 1), Scale: len(fraction)}
	}
	return Type{Kind: Double}
}
