package calendar

import "time"

// Append writes t as the layout says.
func (l *Layout) Append(dst []byte, t time.Time) []byte {
	for _, f := range l.fields {
		switch f.letter {
		case 0, '[', ']':
			dst = append(dst, f.text...)
		case 'y', 'Y', 'u':
			dst = l.appendYear(dst, f, t)
		case 'G':
			dst = append(dst, pick(t.Year() > 0, "AD", "BC")...)
		case 'a':
			dst = append(dst, pick(t.Hour() < 12, "AM", "PM")...)
		case 'E':
			dst = appendName(dst, t.Weekday().String(), f.count)
		case 'M', 'L':
			if f.isNumeric() {
				dst = appendPadded(dst, int64(t.Month()), f.count)
			} else {
				dst = appendName(dst, t.Month().String(), f.count)
			}
		case 'Q', 'q':
			dst = append(dst, pick(f.count > 2, "Q", "")...)
			dst = appendPadded(dst, int64(t.Month()+2)/3, pick(f.count == 2, 2, 1))
		case 'S':
			for i, unit := 0, int(time.Second); i < f.count; i++ {
				unit = max(unit/10, 1) // the last digit of the nanoseconds is always zero
				dst = append(dst, byte('0'+t.Nanosecond()/unit%10))
			}
		case 'z':
			dst = t.AppendFormat(dst, "MST")
		case 'V':
			dst = append(dst, t.Location().String()...)
		case 'Z', 'X', 'x':
			dst = t.AppendFormat(dst, l.offsetFormat(f))
		default:
			dst = appendPadded(dst, int64(numberOf(f.letter, t)), f.count)
		}
	}
	return dst
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func appendName(dst []byte, name string, count int) []byte {
	return append(dst, pick(count > 3, name, name[:3])...)
}

// endOfWeek is the Saturday of t's week. Week 1 is the one that has January 1, so this day's year is the week's.
func endOfWeek(t time.Time) time.Time {
	year, month, day := t.Date()
	return time.Date(year, month, day+int(time.Saturday-t.Weekday()), 0, 0, 0, 0, time.UTC)
}

func (l *Layout) appendYear(dst []byte, f field, t time.Time) []byte {
	if f.letter == 'u' && l.dialect == Lenient {
		return appendPadded(dst, int64(t.Weekday()+6)%7+1, f.count) // Monday is 1
	}
	year := int64(t.Year())
	if f.letter == 'Y' {
		year = int64(endOfWeek(t).Year())
	}
	switch {
	case year < 0 && f.letter == 'u':
		dst, year = append(dst, '-'), -year
	case year <= 0 && f.letter != 'u':
		year = 1 - year
	}
	return appendPadded(dst, pick(f.count == 2, year%100, year), f.count)
}

func numberOf(letter byte, t time.Time) int {
	switch letter {
	case 'd':
		return t.Day()
	case 'D':
		return t.YearDay()
	case 'F':
		return (t.Day()-1)/7 + 1
	case 'w':
		return (endOfWeek(t).YearDay()-1)/7 + 1
	case 'W':
		return (t.Day()+int(time.Saturday-t.Weekday())-1)/7 + 1
	case 'H':
		return t.Hour()
	case 'k':
		return (t.Hour()+23)%24 + 1
	case 'K':
		return t.Hour() % 12
	case 'h':
		return (t.Hour()+11)%12 + 1
	case 'm':
		return t.Minute()
	case 's':
		return t.Second()
	default:
		return t.Nanosecond()
	}
}

// offsetFormat is package time's spelling of an offset field.
func (l *Layout) offsetFormat(f field) string {
	switch {
	case f.letter == 'X':
		return [...]string{"Z07", "Z0700", "Z07:00"}[min(f.count, 3)-1]
	case f.letter == 'x':
		return [...]string{"-07", "-0700", "-07:00"}[min(f.count, 3)-1]
	case f.count == 5 && l.dialect == Strict:
		return "Z07:00"
	}
	return "-0700"
}
