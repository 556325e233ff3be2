package expr

import (
	"bytes"
	"math"
	"strconv"

	"walrock/internal/change"
	"walrock/internal/expr/calendar"
	"walrock/internal/expr/decimal"
	"walrock/internal/words"
)

// reader decodes PostgreSQL's text form, and reports whether it could.
type reader func(out *value, text []byte) bool

// writer appends a value's text.
type writer func(dst []byte, v *value) []byte

func readerOf(t change.Type) reader {
	switch {
	case t.Kind == change.Bool:
		return readBool
	case isInteger(t):
		return readInteger
	case isFloat(t):
		bits := floatBits(t)
		return func(out *value, text []byte) bool {
			var err error
			out.float, err = strconv.ParseFloat(string(text), bits)
			return err == nil
		}
	case t.Kind == change.Decimal:
		return func(out *value, text []byte) (ok bool) {
			out.decimal, ok = decimal.Parse(text)
			return ok
		}
	case t.Kind == change.Time:
		return func(out *value, text []byte) (ok bool) {
			out.whole, ok = calendar.ParseClock(text)
			return ok
		}
	case isMoment(t):
		dateOnly := t.Kind == change.Date
		return func(out *value, text []byte) bool {
			stamp, ok := calendar.Parse(text)
			if out.whole = stamp.Date; ok && !dateOnly {
				out.whole, ok = stamp.Timestamp()
			}
			return ok
		}
	}
	return func(out *value, text []byte) bool {
		out.text = text
		return true
	}
}

func readBool(out *value, text []byte) bool {
	out.whole = truth(string(text) == "t").whole
	return out.whole != 0 || string(text) == "f"
}

func readInteger(out *value, text []byte) bool {
	var err error
	if len(text) <= len("999999999999999999") {
		var i int
		i, err = strconv.Atoi(string(text)) // has a fast path for short numbers
		if out.whole = int64(i); err == nil {
			return true
		}
	}
	out.whole, err = strconv.ParseInt(string(text), 10, 64)
	return err == nil
}

// moneyReader reads text such as -$1,234.50. A locale with no cents is an error, not a hundredth of the sum.
func moneyReader() reader {
	var plain []byte
	return func(out *value, text []byte) (ok bool) {
		plain = plain[:0]
		if bytes.ContainsAny(text, "-(") {
			plain = append(plain, '-')
		}
		lastRun := 0
		for i, b := range text {
			if b-'0' > 9 {
				continue
			}
			if i > 0 && text[i-1]-'0' > 9 {
				lastRun = 0
			}
			plain, lastRun = append(plain, b), lastRun+1
		}
		plain = append(plain, "e-2"...)
		out.decimal, ok = decimal.Parse(plain)
		return ok && lastRun == moneyType.Scale
	}
}

// postgresWriter is nil for a type whose values are held as their text.
func postgresWriter(t change.Type) writer {
	switch t.Kind {
	case change.Bool:
		return func(dst []byte, v *value) []byte { return append(dst, "ft"[v.whole]) }
	case change.Int8, change.Int16, change.Int32, change.Int64:
		return func(dst []byte, v *value) []byte { return strconv.AppendInt(dst, v.whole, 10) }
	case change.Float32, change.Float64:
		return func(dst []byte, v *value) []byte { return appendPostgresFloat(dst, v.float, floatBits(t)) }
	case change.Decimal:
		return func(dst []byte, v *value) []byte { return v.decimal.Append(dst) }
	case change.Date:
		return func(dst []byte, v *value) []byte { return calendar.AppendDate(dst, v.whole) }
	case change.Time:
		return func(dst []byte, v *value) []byte { return calendar.AppendClock(dst, v.whole) }
	case change.Timestamp:
		return func(dst []byte, v *value) []byte { return calendar.AppendTimestamp(dst, v.whole, "") }
	case change.Instant:
		return func(dst []byte, v *value) []byte { return calendar.AppendTimestamp(dst, v.whole, "+00") }
	default:
		return nil
	}
}

// javaWriter gives the text that Flink makes of a value.
func javaWriter(t change.Type) writer {
	switch t.Kind {
	case change.Bool:
		return func(dst []byte, v *value) []byte { return strconv.AppendBool(dst, v.whole != 0) }
	case change.Float32, change.Float64:
		return func(dst []byte, v *value) []byte { return words.AppendJavaFloat(dst, v.float, floatBits(t)) }
	case change.Date:
		return func(dst []byte, v *value) []byte { return calendar.AppendJavaDate(dst, v.whole) }
	case change.Time:
		return func(dst []byte, v *value) []byte { return calendar.AppendJavaClock(dst, v.whole) }
	case change.Timestamp, change.Instant:
		return func(dst []byte, v *value) []byte { return calendar.AppendJavaTimestamp(dst, v.whole) }
	default:
		return postgresWriter(t)
	}
}

func isFinite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }

func appendPostgresFloat(dst []byte, f float64, bits int) []byte {
	tooSmall, tooLarge := 1e-4, 1e15 // for plain digits
	if bits == 32 {
		tooSmall, tooLarge = float64(float32(1e-4)), 1e6
	}
	switch size := math.Abs(f); {
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case size == 0 || size >= tooSmall && size < tooLarge:
		return strconv.AppendFloat(dst, f, 'f', -1, bits)
	}
	return strconv.AppendFloat(dst, f, 'e', -1, bits)
}

// output is a term's text in PostgreSQL's form.
func (c *compiler) output(t *term) *term {
	write := postgresWriter(t.typ)
	switch {
	case write == nil:
		return t.as(textType)
	case t.verbatim:
		return c.undecoded(t)
	case t.typ.Precision > 0:
		precision := t.typ.Precision
		t = c.unary(t.typ, t, func(out, in *value) error {
			out.decimal = in.decimal
			return unless(in.decimal.Fits(precision), errRange)
		})
	}
	return c.spell(t, write)
}
