package convert

import (
	"bytes"

	"walrock/internal/change"
)

// integerRange has an integer type's bytes, and its bounds without their sign.
type integerRange struct {
	size            int
	highest, lowest string
}

var integers = map[change.SinkKind]integerRange{
	change.SinkTinyInt:  {1, "127", "128"},
	change.SinkSmallInt: {2, "32767", "32768"},
	change.SinkInt:      {4, "2147483647", "2147483648"},
	change.SinkBigInt:   {8, "9223372036854775807", "9223372036854775808"},
	change.SinkLargeInt: {16, "170141183460469231731687303715884105727", "170141183460469231731687303715884105728"},
}

func (c column) toNumber() conversion {
	exact := c.exactNumber()
	switch from := c.from; {
	case from.Kind == change.Float32, from.Kind == change.Float64:
		return c.fromFloat(exact)
	case from.Kind == change.Decimal, isInteger(valueType(from, Options{})):
		return exact
	case from.Kind == change.Bool:
		return conversion{name: "boolean", encode: through(boolEncoder("1", "0"), exact.encode)}
	case isMoney(from):
		return conversion{c.moneyName(exact.name), through(c.moneyAsNumber(), exact.encode), exact.lossy}
	case isInterval(from):
		return conversion{"microseconds", through(appendIntervalMicros, exact.encode), true}
	}
	return conversion{}
}

// exactNumber takes plain decimal text into a numeric column.
func (c column) exactNumber() conversion {
	switch {
	case isInteger(c.to):
		return conversion{name: "number", encode: integerEncoder(c.to.Kind, c.Round)}
	case isFloat(c.to):
		return c.decimalToFloat()
	}
	return conversion{name: "number", encode: decimalEncoder(c.to.Precision-c.to.Scale, c.to.Scale, c.Round)}
}

func integerEncoder(kind change.SinkKind, round bool) Encoder {
	bounds := integers[kind]
	// StarRocks reads a LARGEINT as text, and a JSON number above 64 bits is not safe.
	quoted := kind == change.SinkLargeInt
	whole := decimalEncoder(len(bounds.highest), 0, round)
	general := func(dst []byte, v change.Value) ([]byte, error) {
		out, err := whole(dst, v)
		if IsMisfit(err) {
			return dst, err
		}
		text := unquoted(out[len(dst):])
		if !bounds.has(text) {
			return dst, errTooLarge
		}
		if quoted {
			return out, err
		}
		return append(out[:len(dst)], text...), err
	}
	if quoted {
		return general
	}
	safeLength := len(bounds.highest) - 1
	plain := func(dst []byte, v change.Value) ([]byte, error) {
		if isPlainInteger(v) && bounds.has(v) {
			return append(dst, v...), nil
		}
		return general(dst, v)
	}
	// Most integers are short and positive, and are checked as they are copied.
	return func(dst []byte, v change.Value) ([]byte, error) {
		end := len(dst) + len(v)
		if len(v) == 0 || len(v) > safeLength || end > cap(dst) || v[0] == '0' {
			return plain(dst, v)
		}
		room := dst[:end][len(dst):][:len(v)]
		for i, c := range v {
			if !isDigit(c) {
				return plain(dst, v)
			}
			room[i] = c
		}
		return dst[:end], nil
	}
}

// isPlainInteger reports whether v is an integer in its one spelling, with no leading zero and no -0.
func isPlainInteger(v []byte) bool {
	first := 0
	if len(v) > 1 && v[0] == '-' {
		first = 1
	}
	return len(v) > 0 && (v[first] != '0' || len(v) == 1) && skipDigits(v, first) == len(v)
}

// has reports whether an integer with no leading zeros is in the range.
func (r integerRange) has(text []byte) bool {
	bound := r.highest
	if text[0] == '-' {
		text, bound = text[1:], r.lowest
	}
	return len(text) < len(bound) || len(text) == len(bound) && string(text) <= bound
}

// decimalEncoder writes a string, so that no double comes between it and the column.
func decimalEncoder(wholeDigits, scale int, round bool) Encoder {
	return func(dst []byte, v change.Value) ([]byte, error) {
		d, err := parseDecimal(v)
		if err != nil {
			return dst, err
		}
		if len(d.whole) > wholeDigits {
			return dst, errTooLarge
		}
		if len(d.fraction) <= scale && len(d.whole) > 0 {
			return appendPlain(dst, v), nil
		}
		up := false
		if len(d.fraction) > scale {
			if !allZeros(d.fraction[scale:]) {
				if !round {
					return dst, errDigits
				}
				up, err = d.fraction[scale] >= '5', ErrAltered
			}
			d.fraction = d.fraction[:scale]
		}
		out, digits := d.appendTo(append(dst, '"'), up)
		if digits > wholeDigits {
			return dst, errTooLarge
		}
		return append(out, '"'), err
	}
}

// plainDecimal is a number as numeric prints it. Below one, whole is empty.
type plainDecimal struct {
	negative        bool
	whole, fraction []byte
}

func parseDecimal(v []byte) (d plainDecimal, err error) {
	start := 0
	if len(v) > 0 && v[0] == '-' {
		d.negative, start = true, 1
	}
	point := skipDigits(v, start)
	d.whole = v[start:point]
	if point+1 < len(v) && v[point] == '.' && skipDigits(v, point+1) == len(v) {
		d.fraction = v[point+1:]
	} else if point < len(v) {
		d.whole = nil
	}
	switch {
	case len(d.whole) == 0 && isNonFinite(v):
		return d, errNotFinite
	case len(d.whole) == 0, len(d.whole) > 1 && d.whole[0] == '0':
		return d, errMalformed
	case d.whole[0] == '0':
		d.whole = nil
	}
	return d, nil
}

// appendTo appends the number, one further from zero in its last digit if up
// is set, and counts the digits before the point. Zero has no sign.
func (d plainDecimal) appendTo(dst []byte, up bool) (out []byte, wholeDigits int) {
	if d.negative && (up || len(d.whole) > 0 || !allZeros(d.fraction)) {
		dst = append(dst, '-')
	}
	start := len(dst)
	dst = append(append(dst, '0'), d.whole...) // the zero takes a carry
	if len(d.fraction) > 0 {
		dst = append(append(dst, '.'), d.fraction...)
	}
	for i := len(dst) - 1; up; i-- {
		switch dst[i] {
		case '.':
		case '9':
			dst[i] = '0'
		default:
			dst[i]++
			up = false
		}
	}
	if dst[start] != '0' {
		return dst, len(d.whole) + 1
	}
	if len(d.whole) > 0 {
		dst = append(dst[:start], dst[start+1:]...)
	}
	return dst, len(d.whole)
}

func isNonFinite(v []byte) bool {
	return string(v) == "NaN" || string(v) == "Infinity" || string(v) == "-Infinity"
}

func allZeros(digits []byte) bool { return len(bytes.TrimLeft(digits, "0")) == 0 }

// trimFraction drops the zeros that end the fraction of a number or a time, and a point left bare.
func trimFraction(v []byte) []byte {
	if bytes.IndexByte(v, '.') < 0 {
		return v
	}
	return bytes.TrimSuffix(bytes.TrimRight(v, "0"), []byte("."))
}
