package convert

import (
	"bytes"
	"math"
	"strconv"
)

// interval is an interval in the parts that PostgreSQL prints. Each has its own sign.
type interval struct {
	years, months, days             int64
	hours, minutes, seconds, micros int64
}

// parseInterval reads IntervalStyle postgres, such as "1 year -2 mons +3 days 04:05:06.7".
func parseInterval(v []byte) (iv interval, ok bool) {
	for ok = len(v) > 0; ok && len(v) > 0; {
		var field, unit []byte
		field, v, _ = bytes.Cut(v, []byte(" "))
		sign, start := int64(1), 0
		switch byteAt(field, 0) {
		case '-':
			sign, start = -1, 1
		case '+':
			start = 1
		}
		end := skipDigits(field, start)
		if end == start || end-start > 10 {
			return iv, false
		}
		n := sign * int64(digitsValue(field[start:end]))
		if end < len(field) {
			if end-start < 2 || !isClock(field[end-2:]) {
				return iv, false
			}
			fraction := [microDigits]byte{'0', '0', '0', '0', '0', '0'}
			copy(fraction[:], field[min(end+7, len(field)):])
			iv.hours = n
			iv.minutes = sign * int64(digitsValue(field[end+1:end+3]))
			iv.seconds = sign * int64(digitsValue(field[end+4:end+6]))
			iv.micros = sign * int64(digitsValue(fraction[:]))
			return iv, len(v) == 0
		}
		unit, v, _ = bytes.Cut(v, []byte(" "))
		switch string(bytes.TrimSuffix(unit, []byte("s"))) {
		case "year":
			iv.years = n
		case "mon":
			iv.months = n
		case "day":
			iv.days = n
		default:
			ok = false
		}
	}
	return iv, ok
}

func isInfinity(v []byte) bool { return string(v) == "infinity" || string(v) == "-infinity" }

// appendIntervalMicros counts a month as 30.4375 days, as Debezium does.
func appendIntervalMicros(dst, v []byte) ([]byte, error) {
	const secondsInMonth = 30.4375 * secondsInDay
	if isInfinity(v) {
		return dst, errNotFinite
	}
	iv, ok := parseInterval(v)
	if !ok {
		return dst, errMalformed
	}
	seconds := (iv.years*12+iv.months)*secondsInMonth + iv.days*secondsInDay + iv.hours*3600 + iv.minutes*60 + iv.seconds
	total := seconds*1e6 + iv.micros
	// A sum that wrapped around is far from its estimate.
	if estimate := float64(seconds) * 1e6; math.Abs(estimate-float64(total)) > 1<<32 {
		return dst, errTooLarge
	}
	return strconv.AppendInt(dst, total, 10), nil
}

// appendISOInterval writes all six parts, as in P1Y2M3DT4H5M6.7S.
func appendISOInterval(dst, v []byte) ([]byte, error) {
	if isInfinity(v) {
		return append(dst, v...), nil
	}
	iv, ok := parseInterval(v)
	if !ok {
		return dst, errMalformed
	}
	dst = append(dst, 'P')
	units := [...]string{"Y", "M", "DT", "H", "M"}
	for i, n := range [...]int64{iv.years, iv.months, iv.days, iv.hours, iv.minutes} {
		dst = append(strconv.AppendInt(dst, n, 10), units[i]...)
	}
	// Eight digits survive the division and come back as the shortest form.
	return append(strconv.AppendFloat(dst, float64(iv.seconds*1e6+iv.micros)/1e6, 'f', -1, 64), 'S'), nil
}
