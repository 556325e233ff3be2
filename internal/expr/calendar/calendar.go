// Package calendar reads, writes and shifts dates and times over all of
// PostgreSQL's range, BC and the infinities included, without allocating.
//
// As in PostgreSQL, a date is a count of days and a timestamp a count of
// microseconds, both since 2000-01-01: from 1970, 64 bits would not reach the
// last year. A time of day is microseconds since midnight.
package calendar

import (
	"math"
	"time"
)

// Spans, in microseconds.
const (
	Millisecond int64 = 1000
	Second            = 1000 * Millisecond
	Minute            = 60 * Second
	Hour              = 60 * Minute
	Day               = 24 * Hour
)

// The infinite dates and timestamps, which compare as they should.
const (
	infinity         int64 = math.MaxInt64
	negativeInfinity int64 = math.MinInt64
)

const (
	epochUnix     = 946684800
	secondsPerDay = Day / Second
	firstDay      = -2451545  // 4714-11-24 BC
	endDay        = 106751983 // 294277-01-01, the first day past the last timestamp
)

// IsInfinite reports whether a date or timestamp is one of the infinities.
func IsInfinite(v int64) bool { return v == infinity || v == negativeInfinity }

// dateOf counts the days to a date. Year 0 is 1 BC; months and days out of range roll over.
func dateOf(year, month, day int) int64 {
	if year > 0 && month >= 1 && month <= 12 { // the usual case, at a fraction of time.Date's cost
		const marchOfYear0 = -730425
		y, m := uint64(year), uint64(month+9)%12 // years start in March here, so that a leap day ends one
		if month < 3 {
			y--
		}
		return int64(y*365+y/4-y/100+y/400+(153*m+2)/5) + int64(day-1) + marchOfYear0
	}
	return (time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Unix() - epochUnix) / secondsPerDay
}

// daysIn is the length of a month.
func daysIn(year, month int) int { return int(dateOf(year, month+1, 1) - dateOf(year, month, 1)) }

// Split parts a finite timestamp into its date and its time of day.
func Split(timestamp int64) (date, clock int64) {
	date, clock = timestamp/Day, timestamp%Day
	if clock < 0 {
		return date - 1, clock + Day
	}
	return date, clock
}

// Join adds any count of microseconds to a date. It reports whether the timestamp is in range.
func Join(date, micros int64) (int64, bool) {
	if IsInfinite(date) {
		return date, true
	}
	days, clock := Split(micros)
	date += days
	return date*Day + clock, date >= firstDay && date < endDay
}

// DateTime is midnight UTC of a finite date.
func DateTime(date int64) time.Time { return time.Unix(epochUnix+date*secondsPerDay, 0).UTC() }

// Time is a finite timestamp, taken as UTC.
func Time(timestamp int64) time.Time {
	return time.Unix(epochUnix+timestamp/Second, timestamp%Second*int64(time.Microsecond)).UTC()
}

// FromUnix is the timestamp at a count of units (Second or Millisecond) since 1970.
func FromUnix(count, unit int64) (int64, bool) {
	perDay := Day / unit
	return Join(count/perDay-epochUnix/secondsPerDay, count%perDay*unit)
}

// FromTime is the timestamp of t in UTC.
func FromTime(t time.Time) int64 { return (t.Unix()-epochUnix)*Second + int64(t.Nanosecond()/1000) }

// Shift adds months, keeping within the month's end, and then microseconds.
func Shift(timestamp, months, micros int64) (int64, bool) {
	if IsInfinite(timestamp) {
		return timestamp, true
	}
	if months > math.MaxInt32 || months < math.MinInt32 {
		return 0, false
	}
	date, clock := Split(timestamp)
	if months != 0 {
		year, month, day := DateTime(date).Date()
		target := int(month) + int(months)
		date = dateOf(year, target, min(day, daysIn(year, target)))
	}
	return Join(date+micros/Day, clock+micros%Day)
}

func offsetAt(instant int64, zone *time.Location) int64 {
	_, seconds := Time(instant).In(zone).Zone()
	return int64(seconds) * Second
}

// Wall is what the clocks of a zone show at an instant.
func Wall(instant int64, zone *time.Location) (int64, bool) {
	if IsInfinite(instant) || zone == time.UTC {
		return instant, true
	}
	return Shift(instant, 0, offsetAt(instant, zone))
}

// Instant is when the clocks of a zone show a time. As in java.time, a time
// that is skipped or shown twice takes the offset from before the change.
func Instant(wall int64, zone *time.Location) (int64, bool) {
	if IsInfinite(wall) || zone == time.UTC {
		return wall, true
	}
	offset, later := offsetAt(wall-Day, zone), offsetAt(wall+Day, zone)
	if offsetAt(wall-offset, zone) != offset && offsetAt(wall-later, zone) == later {
		offset = later
	}
	return Shift(wall, 0, -offset)
}
