package value

import (
	"strings"
	"time"
)

// ParseTime reads a date as the back end does: it takes up to six numbers and a fraction, and
// ignores what follows, such as an offset or BC.
func ParseTime(s string) (time.Time, bool) {
	var field [6]int
	widths := [6]int{4, 2, 2, 2, 2, 2}
	read := 0
	if run := len(s) - len(strings.TrimLeft(s, "0123456789")); run > 4 && run != len("20060102") && run != len("20060102150405") {
		return time.Time{}, false // a year above 9999
	}
	for read < len(field) {
		digits := 0
		for digits < min(len(s), widths[read]) && allDigits(s[digits:digits+1]) {
			field[read] = field[read]*10 + int(s[digits]-'0')
			digits++
		}
		if digits == 0 {
			break
		}
		if read == 0 && digits == 2 {
			field[0] = 1970 + (field[0]+30)%100
		}
		s = s[digits:]
		read++
		if len(s) > 1 && read < len(field) && strings.IndexByte(separatorsAfter[read], s[0]) >= 0 {
			s = s[1:]
		}
	}
	micros := 0
	if read == len(field) && strings.HasPrefix(s, ".") {
		for i, unit := 1, 100000; i < len(s) && allDigits(s[i:i+1]); i, unit = i+1, unit/10 {
			micros += unit * int(s[i]-'0')
		}
	}
	t := time.Date(field[0], time.Month(field[1]), field[2], field[3], field[4], field[5], micros*1000, time.UTC)
	_, month, day := t.Date()
	return t, read >= 3 && int(month) == field[1] && day == field[2] && field[3] < 24 && field[4] < 60 && field[5] < 60
}

// separatorsAfter is indexed by the count of numbers read so far.
var separatorsAfter = [6]string{1: "-/.", 2: "-/.", 3: " T", 4: ":", 5: ":"}

// FormatTime prints a DATE, or a DATETIME with six fraction digits or none.
func FormatTime(k Kind, t time.Time) string {
	switch {
	case k == Date:
		return t.Format(time.DateOnly)
	case t.Nanosecond() < 1000:
		return t.Format(time.DateTime)
	}
	return t.Format(time.DateTime + ".000000")
}

// Now is the current DATETIME, in whole seconds and UTC.
func Now() string { return time.Now().UTC().Format(time.DateTime) }

// TruncateTime is date_trunc. It reports false for an unknown unit.
func TruncateTime(unit string, t time.Time) (time.Time, bool) {
	year, month, day := t.Date()
	switch strings.ToLower(unit) {
	case "second":
		return t.Truncate(time.Second), true
	case "minute":
		return t.Truncate(time.Minute), true
	case "hour":
		return t.Truncate(time.Hour), true
	case "day":
	case "week":
		day -= (int(t.Weekday()) + 6) % 7
	case "month":
		day = 1
	case "year":
		month, day = 1, 1
	default:
		return t, false
	}
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC), true
}

// IsZone reports whether name is an offset such as +08:00 or the name of a time zone.
func IsZone(name string) bool {
	if _, err := time.Parse("-07:00", name); err == nil {
		return true
	}
	_, err := time.LoadLocation(name)
	return err == nil
}
