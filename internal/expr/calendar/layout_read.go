package calendar

import (
	"bytes"
	"time"
)

// centuryPivot is the first two-digit year that the lenient dialect puts in the 1900s.
const centuryPivot = 50

// reading is the state of one Parse. It is copied to go back to the start of an optional part.
type reading struct {
	reader
	strict                    bool
	year, month, day          int
	hour, minute, second      int
	fraction                  int64
	hasYear, hasMonth, hasDay bool
	byYearDay                 bool
	halfDay, afternoon        bool
	offset                    int64
	hasOffset                 bool
}

// Parse reads text as the layout says. The layout must have passed CheckReadable.
func (l *Layout) Parse(text []byte) (Stamp, bool) {
	r := reading{text: text, strict: l.dialect == Strict, year: 1970, month: 1, day: 1}
	var beforeOptional reading
	for i, f := range l.fields {
		switch {
		case f.letter == '[':
			beforeOptional = r
		case f.letter == ']':
			if r.failed {
				r = beforeOptional
			}
		case f.isNumeric():
			r.numeric(f, i+1 < len(l.fields) && l.fields[i+1].isNumeric())
		default:
			r.word(f)
		}
	}
	if r.strict {
		r.require(r.done() && r.hasYear && r.hasDay && (r.hasMonth || r.byYearDay))
		r.checkRanges()
	}
	if r.halfDay && r.afternoon {
		r.hour += 12
	}
	clock := int64(r.hour)*Hour + int64(r.minute)*Minute + int64(r.second)*Second + r.fraction
	days, clock := Split(clock)
	return Stamp{Date: dateOf(r.year, r.month, r.day) + days, Clock: clock, Offset: r.offset, HasOffset: r.hasOffset}, !r.failed
}

func (r *reading) checkRanges() {
	r.require(r.month >= 1 && r.month <= 12 && r.day >= 1 && r.minute < 60 && r.second < 60)
	r.require(r.hour < pick(r.halfDay, 12, 24) || !r.halfDay && r.hour == 24 && r.minute+r.second == 0 && r.fraction == 0)
	if r.byYearDay {
		r.require(dateOf(r.year, 1, r.day) < dateOf(r.year+1, 1, 1))
		return
	}
	r.require(r.day <= 31)
	r.day = min(r.day, daysIn(r.year, r.month))
}

// numeric reads a number. One that another follows with nothing between has the width of its letters.
func (r *reading) numeric(f field, abuts bool) {
	fewest, most := 1, 9
	if abuts || r.strict && (f.count > 1 || f.letter == 'S') {
		most = min(f.count, most)
	}
	if r.strict {
		fewest = min(f.count, most)
	}
	for !r.strict && (r.accept(' ') || r.accept('\t')) {
		continue
	}
	if f.letter == 'S' {
		r.fraction = r.reader.fraction(fewest, most)
		return
	}
	start := r.at
	n := r.number(fewest, most)
	switch f.letter {
	case 'y', 'u':
		if r.at-start == 2 && (f.count == 2 || f.count == 1 && !r.strict) {
			n += pick(r.strict || n < centuryPivot, 2000, 1900)
		}
		r.year, r.hasYear = n, true
	case 'M', 'L':
		r.month, r.hasMonth = n, true
	case 'd', 'D':
		r.day, r.hasDay, r.byYearDay = n, true, f.letter == 'D'
	case 'H', 'k':
		r.hour = pick(f.letter == 'k' && n == 24, 0, n)
	case 'h', 'K':
		r.hour, r.halfDay = pick(f.letter == 'h' && n == 12, 0, n), true
	case 'm':
		r.minute = n
	default:
		r.second = n
	}
}

func (r *reading) word(f field) {
	switch f.letter {
	case 0:
		r.require(r.acceptText(f.text, bytes.Equal))
	case 'M', 'L':
		r.month, r.hasMonth = r.name(12, func(i int) string { return time.Month(i + 1).String() })+1, true
	case 'E':
		r.name(7, func(i int) string { return time.Weekday(i).String() })
	case 'a':
		r.afternoon = r.acceptText("PM", bytes.EqualFold)
		r.require(r.afternoon || r.acceptText("AM", bytes.EqualFold))
	default:
		r.offset, r.hasOffset = r.reader.offset()
		r.require(r.hasOffset)
	}
}

func (r *reading) acceptText(text string, equal func(a, b []byte) bool) bool {
	if len(r.text)-r.at < len(text) || !equal(r.text[r.at:r.at+len(text)], []byte(text)) {
		return false
	}
	r.at += len(text)
	return true
}

// name reads one of the names, whole or by its first three letters.
func (r *reading) name(count int, nameOf func(int) string) int {
	for i := range count {
		if r.acceptText(nameOf(i), bytes.EqualFold) || r.acceptText(nameOf(i)[:3], bytes.EqualFold) {
			return i
		}
	}
	r.failed = true
	return 0
}
