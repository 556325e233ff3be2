package calendar

import "strconv"

// appendPadded writes a number that is not negative, with zeros in front up to the width.
func appendPadded(dst []byte, n int64, width int) []byte {
	if width == 2 && n < 100 {
		return append(dst, byte('0'+n/10), byte('0'+n%10))
	}
	for rest := n; rest >= 10; rest /= 10 {
		width--
	}
	for ; width > 1; width-- {
		dst = append(dst, '0')
	}
	return strconv.AppendInt(dst, n, 10)
}

func appendDay(dst []byte, year, month, day int) []byte {
	dst = appendPadded(dst, int64(year), 4)
	dst = appendPadded(append(dst, '-'), int64(month), 2)
	return appendPadded(append(dst, '-'), int64(day), 2)
}

func appendMinutes(dst []byte, clock int64) []byte {
	dst = appendPadded(dst, clock/Hour, 2)
	return appendPadded(append(dst, ':'), clock/Minute%60, 2)
}

func appendInfinite(dst []byte, v int64) []byte {
	if v < 0 {
		dst = append(dst, '-')
	}
	return append(dst, "infinity"...)
}

// appendDateOfEra returns the suffix that belongs at the very end of the value.
func appendDateOfEra(dst []byte, date int64) (_ []byte, era string) {
	year, month, day := DateTime(date).Date()
	if year <= 0 {
		year, era = 1-year, " BC"
	}
	return appendDay(dst, year, int(month), day), era
}

// AppendDate writes a date as PostgreSQL does.
func AppendDate(dst []byte, date int64) []byte {
	if IsInfinite(date) {
		return appendInfinite(dst, date)
	}
	dst, era := appendDateOfEra(dst, date)
	return append(dst, era...)
}

// AppendClock writes a time of day as PostgreSQL does.
func AppendClock(dst []byte, clock int64) []byte {
	dst = appendPadded(append(appendMinutes(dst, clock), ':'), clock/Second%60, 2)
	if clock%Second != 0 {
		dst = appendPadded(append(dst, '.'), clock%Second, 6)
		for dst[len(dst)-1] == '0' {
			dst = dst[:len(dst)-1]
		}
	}
	return dst
}

// AppendTimestamp writes a timestamp as PostgreSQL does, with the given offset after its time.
func AppendTimestamp(dst []byte, timestamp int64, offset string) []byte {
	if IsInfinite(timestamp) {
		return appendInfinite(dst, timestamp)
	}
	date, clock := Split(timestamp)
	dst, era := appendDateOfEra(dst, date)
	dst = AppendClock(append(dst, ' '), clock)
	return append(append(dst, offset...), era...)
}

// AppendJavaDate writes a date as Java's LocalDate does.
func AppendJavaDate(dst []byte, date int64) []byte {
	if IsInfinite(date) {
		return appendInfinite(dst, date)
	}
	year, month, day := DateTime(date).Date()
	if year < 0 {
		dst, year = append(dst, '-'), -year
	} else if year > 9999 {
		dst = append(dst, '+')
	}
	return appendDay(dst, year, int(month), day)
}

// AppendJavaClock writes a time of day as Java's LocalTime does: seconds only
// if needed, and the fraction in groups of three.
func AppendJavaClock(dst []byte, clock int64) []byte {
	dst = appendMinutes(dst, clock)
	if clock%Minute == 0 {
		return dst
	}
	dst = appendPadded(append(dst, ':'), clock/Second%60, 2)
	switch fraction := clock % Second; {
	case fraction == 0:
		return dst
	case fraction%Millisecond == 0:
		return appendPadded(append(dst, '.'), fraction/Millisecond, 3)
	default:
		return appendPadded(append(dst, '.'), fraction, 6)
	}
}

// AppendJavaTimestamp writes a timestamp as Java's LocalDateTime does.
func AppendJavaTimestamp(dst []byte, timestamp int64) []byte {
	if IsInfinite(timestamp) {
		return appendInfinite(dst, timestamp)
	}
	date, clock := Split(timestamp)
	return AppendJavaClock(append(AppendJavaDate(dst, date), 'T'), clock)
}
