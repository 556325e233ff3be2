package convert

import (
	"bytes"
	"encoding/binary"
	"strconv"
	"time"

	"walrock/internal/change"
)

const (
	dateLength   = len("2006-01-02")
	secondLength = len("2006-01-02 15:04:05")
	microDigits  = 6
	milliDigits  = 3
	secondsInDay = 24 * 60 * 60
)

// calendar writes dates, timestamps and instants to a DATE or DATETIME.
type calendar struct {
	instant  bool           // the text ends in +00
	zone     *time.Location // nil if the wall clock stays as it is
	digits   int            // of the fraction to keep
	dateOnly bool
	key      bool
	truncate bool
}

func (c column) toCalendar() conversion {
	if !isCalendar(valueType(c.from, Options{})) {
		return conversion{}
	}
	cal := &calendar{
		instant:  c.from.Kind == change.Instant,
		digits:   microDigits,
		dateOnly: c.to.Kind == change.SinkDate,
		key:      c.key,
		truncate: c.Truncate,
	}
	name := "datetime"
	if cal.dateOnly {
		name = "date" // infinity is another moment here
	}
	if cal.instant {
		// A fixed zone's name need not tell its offset.
		name += " in " + c.zone().String() + time.Date(2020, 1, 1, 0, 0, 0, 0, c.zone()).Format(" -07:00")
		if c.zone() != time.UTC {
			cal.zone = c.zone()
		}
	}
	switch {
	case c.from.Kind == change.Date || cal.dateOnly:
	case c.Flink && c.key:
		cal.digits, name = 0, name+" to the second"
	case c.Time == TimeMillis && !cal.instant:
		cal.digits, name = milliDigits, name+" to the millisecond"
	}
	return conversion{name, cal.encode, cal.digits < c.from.Scale}
}

func (c *calendar) encode(dst []byte, v change.Value) ([]byte, error) {
	text := v
	if c.instant {
		text = bytes.TrimSuffix(v, []byte("+00"))
	}
	if c.zone == nil && isOrdinary(text) {
		return c.finish(dst, text)
	}
	switch string(v) {
	case "-infinity": // no other value is given the year 0
		return c.bound(dst, "0000-01-01 00:00:00"), nil
	case "infinity":
		if c.key {
			return dst, errInfiniteKey
		}
		return c.bound(dst, "9999-12-31 23:59:59.999999"), nil
	}
	var buf [32]byte
	text, err := c.appendLocal(buf[:0], v)
	if err != nil {
		return dst, err
	}
	return c.finish(dst, text)
}

func (c *calendar) bound(dst []byte, text string) []byte {
	if c.dateOnly {
		text = text[:dateLength]
	}
	return appendPlain(dst, []byte(text))
}

// finish fits ordinary text to the column.
func (c *calendar) finish(dst, text []byte) (out []byte, err error) {
	switch {
	case len(text) == dateLength && !c.dateOnly:
		return append(append(append(dst, '"'), text...), ` 00:00:00"`...), nil
	case len(text) > dateLength && c.dateOnly:
		if string(trimFraction(text[dateLength:])) != " 00:00:00" {
			if !c.truncate {
				return dst, errTimeOfDay
			}
			err = ErrAltered
		}
		text = text[:dateLength]
	case len(text) > secondLength:
		text = text[:min(len(text), secondLength+1+c.digits)]
		if last := text[len(text)-1]; last == '0' || last == '.' {
			text = trimFraction(text)
		}
	}
	return appendPlain(dst, text), err
}

// isOrdinary reports whether text is a date or timestamp in the years 1 to 9999.
// PostgreSQL never prints a day that does not exist, so the shape is enough.
func isOrdinary(text []byte) bool {
	if len(text) < dateLength || !hasShape(text, "0000-00-") || !hasShape(text[2:], "00-00-00") || string(text[:4]) == "0000" {
		return false
	}
	return len(text) == dateLength || text[dateLength] == ' ' && isClock(text[dateLength+1:])
}

// isClock reports whether text is 00:00:00 with up to six digits of fraction.
func isClock(text []byte) bool {
	if len(text) < 8 || !hasShape(text, "00:00:00") {
		return false
	}
	return len(text) == 8 || len(text) > 9 && len(text) <= 9+microDigits && text[8] == '.' && skipDigits(text, 9) == len(text)
}

// hasShape compares eight bytes with a pattern in which 0 stands for any digit.
func hasShape(text []byte, pattern string) bool {
	want := binary.LittleEndian.Uint64([]byte(pattern))
	// Adding 0x7f carries into a byte's high bit unless it is zero, and 0x76 unless it is below ten.
	marks := ((want ^ lowBits*'0') + lowBits*0x7f) & highBits >> 7
	diff := binary.LittleEndian.Uint64(text) ^ want
	return (diff|(diff+lowBits*0x76+marks*9))&highBits == 0
}

// appendLocal appends v as ordinary text on the zone's wall clock. The year is
// checked last, since a zone can move an instant into or out of the range.
func (c *calendar) appendLocal(dst, v []byte) ([]byte, error) {
	text, bc := bytes.CutSuffix(v, []byte(" BC"))
	if c.instant {
		text = bytes.TrimSuffix(text, []byte("+00"))
	}
	yearEnd := skipDigits(text, 0)
	if yearEnd < 4 || yearEnd > 7 {
		return dst, errMalformed
	}
	year := digitsValue(text[:yearEnd])
	if bc {
		year = 1 - year
	}
	text = append(append(dst, "2000"...), text[yearEnd:]...)
	switch {
	case !isOrdinary(text):
		return dst, errMalformed
	case c.zone == nil || len(text) < secondLength:
		return dst, errYear
	}
	two := func(i int) int { return digitsValue(text[i : i+2]) }
	utc := time.Date(year, time.Month(two(5)), two(8), two(11), two(14), two(17), 0, time.UTC).Unix()
	offset := c.offset(utc)
	if c.key && c.occursTwice(utc, offset) {
		return dst, errAmbiguousKey
	}
	local := time.Unix(utc+offset, 0).UTC()
	year, month, day := local.Date()
	if year < 1 || year > 9999 {
		return dst, errYear
	}
	hour, minute, second := local.Clock()
	put := func(i, n int) { text[i], text[i+1] = hexDigits[n/10], hexDigits[n%10] }
	put(0, year/100)
	put(2, year%100)
	put(5, int(month))
	put(8, day)
	put(11, hour)
	put(14, minute)
	put(17, second)
	return text, nil
}

func (c *calendar) offset(unix int64) int64 {
	_, offset := time.Unix(unix, 0).In(c.zone).Zone()
	return int64(offset)
}

// occursTwice reports whether another instant shows the same wall-clock time.
// No zone has set its clocks back by more than a day.
func (c *calendar) occursTwice(unix, offset int64) bool {
	for _, near := range [...]int64{unix - secondsInDay, unix + secondsInDay} {
		if other := c.offset(near); other != offset && c.offset(unix+offset-other) == other {
			return true
		}
	}
	return false
}

// timeForm spells a time of day. Flink CDC pads it to the column's digits, and
// keeps only milliseconds, which a key has to match.
func (c column) timeForm() form {
	kept, padded := microDigits, 0
	if c.Time == TimeMillis || c.Flink && c.key {
		kept = milliDigits
	}
	if c.Flink {
		padded = c.from.Scale
	}
	if kept == microDigits && padded == 0 {
		return form{name: "text"}
	}
	name := "time with " + strconv.Itoa(kept) + " digits padded to " + strconv.Itoa(padded)
	return form{name, func(dst, v []byte) ([]byte, error) {
		if !isClock(v) {
			return dst, errMalformed
		}
		v = trimFraction(v[:min(len(v), 9+kept)])
		dst = append(dst, v...)
		if padded > 0 && len(v) < 9+padded {
			dst = append(dst, "00:00:00.000000"[len(v):9+min(padded, microDigits)]...)
		}
		return dst, nil
	}, kept < c.from.Scale}
}
