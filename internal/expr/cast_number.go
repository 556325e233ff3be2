package expr

import (
	"bytes"
	"math"
	"slices"

	"walrock/internal/change"
	"walrock/internal/expr/decimal"
)

var boolWords = [2][]string{{"false", "f", "no", "n", "0"}, {"true", "t", "yes", "y", "1"}}

func textToBool(try bool) operation {
	return func(out, in *value) error {
		if !try {
			out.whole = truth(bytes.EqualFold(in.text, []byte("true"))).whole
			return nil
		}
		for meaning, words := range boolWords {
			if slices.ContainsFunc(words, func(word string) bool { return bytes.EqualFold(in.text, []byte(word)) }) {
				out.whole = int64(meaning)
				return nil
			}
		}
		return errNull
	}
}

// trimBlank strips what Java's trim does: spaces and control characters.
func trimBlank(text []byte) []byte {
	return bytes.TrimFunc(text, func(r rune) bool { return r <= ' ' })
}

func textToNumber(to change.Type, try bool) operation {
	fromDecimal, parsed := numberConverter(numericType, to), new(value)
	integer, float := isInteger(to), isFloat(to)
	// Flink's CAST to DECIMAL alone allows no space around the digits.
	trim := to.Precision == 0 || try
	return func(out, in *value) error {
		text := in.text
		if trim {
			text = trimBlank(text)
		}
		var ok bool
		parsed.decimal, ok = decimal.Parse(text)
		if !ok || !float && !parsed.decimal.IsFinite() || try && integer && bytes.ContainsAny(text, ".eE") {
			return errNull
		}
		err := fromDecimal(out, parsed)
		if float && text[0] == '-' {
			out.float = math.Copysign(out.float, -1) // a decimal has no negative zero
		}
		return err
	}
}

func numberConverter(from, to change.Type) operation {
	switch {
	case isInteger(to):
		return toInteger(from, kinds[to.Kind].most)
	case isFloat(to):
		return toFloat(from, floatBits(to))
	}
	exact := exactValue(from)
	return func(out, in *value) error {
		if out.decimal = exact(in); to.Precision == 0 || out.decimal.IsNaN() {
			return nil
		}
		out.decimal = out.decimal.Rescale(to.Scale, decimal.HalfAway)
		return unless(out.decimal.IsFinite() && out.decimal.Fits(to.Precision), errRange)
	}
}

// exactValue reads any number as a decimal: a float as the shortest that names it.
func exactValue(from change.Type) func(*value) decimal.Number {
	switch {
	case from.Kind == change.Decimal:
		return func(v *value) decimal.Number { return v.decimal }
	case isFloat(from):
		var space []byte
		return func(v *value) decimal.Number {
			space = appendPostgresFloat(space[:0], v.float, floatBits(from))
			n, _ := decimal.Parse(space)
			return n
		}
	}
	return func(v *value) decimal.Number { return decimal.FromInt(v.whole) }
}

func inRange(i, most int64) bool { return i <= most && i >= -most-1 }

func toInteger(from change.Type, most int64) operation {
	float := isFloat(from)
	return func(out, in *value) error {
		ok := true
		switch {
		case float:
			out.whole, ok = int64(in.float), in.float >= math.MinInt64 && in.float < -math.MinInt64
		case from.Kind == change.Decimal:
			out.whole, ok = in.decimal.Int()
		default:
			out.whole = in.whole
		}
		return unless(ok && inRange(out.whole, most), errRange)
	}
}

func toFloat(from change.Type, bits int) operation {
	float := isFloat(from)
	return func(out, in *value) error {
		ok := true
		switch {
		case float:
			out.float = narrow(in.float, bits)
			ok = isFinite(out.float) || !isFinite(in.float)
		case from.Kind == change.Decimal:
			out.float, ok = in.decimal.Float(bits)
		case bits == 32:
			out.float = float64(float32(in.whole))
		default:
			out.float = float64(in.whole)
		}
		return unless(ok, errRange)
	}
}

func narrow(f float64, bits int) float64 {
	if bits == 32 {
		return float64(float32(f))
	}
	return f
}
