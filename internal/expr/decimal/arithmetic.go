package decimal

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// Rounding says which way dropped digits move a number.
type Rounding int

// The ways to round.
const (
	HalfAway Rounding = iota
	Truncate
	Floor
	Ceiling
)

// step is what to add to a truncated quotient of the given sign, when there is
// a remainder. half compares twice the remainder with the divisor.
func (r Rounding) step(sign, half int) int64 {
	if r == HalfAway && half >= 0 || r == Floor && sign < 0 || r == Ceiling && sign > 0 {
		return int64(sign)
	}
	return 0
}

func multiplySmall(a, b int64) (int64, bool) {
	high, low := bits.Mul64(uint64(max(a, -a)), uint64(max(b, -b)))
	return a * b, high == 0 && low <= math.MaxInt64
}

// divideDigits divides a's digits by b's, whatever their scales, and gives the result the scale asked for.
func divideDigits(a, b Number, scale int, rounding Rounding) Number {
	sign := a.Sign() * b.Sign()
	if a.large == nil && b.large == nil {
		quotient, rest := a.small/b.small, a.small%b.small
		if rest = max(rest, -rest); rest != 0 {
			quotient += rounding.step(sign, cmp.Compare(rest, max(b.small, -b.small)-rest))
		}
		return Number{small: quotient, scale: int32(scale)}
	}
	quotient, rest := new(big.Int).QuoRem(a.digits(), b.digits(), new(big.Int))
	if rest.Sign() != 0 {
		quotient.Add(quotient, big.NewInt(rounding.step(sign, rest.Lsh(rest, 1).CmpAbs(b.digits()))))
	}
	return fromLarge(quotient, scale)
}

func power(n int) Number {
	if n <= smallDigits {
		return Number{small: powers[n]}
	}
	return Number{large: largePower(n)}
}

// Rescale gives n exactly so many digits after the point. A negative scale rounds to tens, hundreds and so on.
func (n Number) Rescale(scale int, rounding Rounding) Number {
	switch more := scale - n.Scale(); {
	case more == 0 || n.form != finite:
		return n
	case more > 0:
		n = n.Mul(power(more))
		n.scale = int32(scale)
		return n
	case scale < 0:
		return divideDigits(n, power(-more), 0, rounding).Mul(power(-scale))
	default:
		return divideDigits(n, power(-more), scale, rounding)
	}
}

func align(a, b Number) (Number, Number) {
	if a.scale < b.scale {
		return a.Rescale(b.Scale(), Truncate), b
	}
	return a, b.Rescale(a.Scale(), Truncate)
}

// standIn is a float that acts as n does when the other operand is not finite.
func (n Number) standIn() float64 {
	switch n.form {
	case finite:
		return float64(n.Sign())
	case notANumber:
		return math.NaN()
	default:
		return math.Inf(int(n.form))
	}
}

func fromStandIn(f float64) Number {
	switch {
	case math.IsNaN(f):
		return Number{form: notANumber}
	case math.IsInf(f, 1):
		return Number{form: infinity}
	case math.IsInf(f, -1):
		return Number{form: negativeInfinity}
	}
	return Number{}
}

// Neg is -n.
func (n Number) Neg() Number {
	switch {
	case n.form != finite:
		return fromStandIn(-n.standIn())
	case n.large != nil:
		n.large = new(big.Int).Neg(n.large)
	default:
		n.small = -n.small
	}
	return n
}

// Cmp orders two numbers by value.
func (n Number) Cmp(other Number) int {
	if n.form != finite || other.form != finite {
		return cmp.Compare(n.form, other.form)
	}
	a, b := align(n, other)
	if a.large == nil && b.large == nil {
		return cmp.Compare(a.small, b.small)
	}
	return a.digits().Cmp(b.digits())
}

// Add is the sum, at the larger of the two scales.
func (n Number) Add(other Number) Number {
	if n.form != finite || other.form != finite {
		return fromStandIn(n.standIn() + other.standIn())
	}
	a, b := align(n, other)
	if sum := a.small + b.small; a.large == nil && b.large == nil && (sum > a.small) == (b.small > 0) && sum != math.MinInt64 {
		return Number{small: sum, scale: a.scale}
	}
	return fromLarge(new(big.Int).Add(a.digits(), b.digits()), a.Scale())
}

// Mul is the product, at the sum of the two scales.
func (n Number) Mul(other Number) Number {
	if n.form != finite || other.form != finite {
		return fromStandIn(n.standIn() * other.standIn())
	}
	if product, ok := multiplySmall(n.small, other.small); ok && n.large == nil && other.large == nil {
		return Number{small: product, scale: n.scale + other.scale}
	}
	return fromLarge(new(big.Int).Mul(n.digits(), other.digits()), n.Scale()+other.Scale())
}

// Div is the quotient, rounded half away from zero to the scale. The divisor must not be zero.
func (n Number) Div(divisor Number, scale int) Number {
	if n.form != finite || divisor.form != finite {
		return fromStandIn(n.standIn()/divisor.standIn()).Rescale(scale, Truncate)
	}
	if n.Scale() > scale+divisor.Scale() {
		divisor = divisor.Rescale(n.Scale()-scale, Truncate)
	}
	return divideDigits(n.Rescale(scale+divisor.Scale(), Truncate), divisor, scale, HalfAway)
}

// Mod is the remainder, with n's sign. The divisor must not be zero.
func (n Number) Mod(divisor Number) Number {
	switch {
	case n.form != finite || divisor.form == notANumber:
		return Number{form: notANumber}
	case divisor.form != finite:
		return n
	}
	a, b := align(n, divisor)
	return a.Add(divideDigits(a, b, 0, Truncate).Mul(b).Neg())
}
