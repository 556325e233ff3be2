package calendar

// Stamp is a date and time as some text gave it.
type Stamp struct {
	Date, Clock int64
	Offset      int64 // east of UTC
	HasOffset   bool
}

// reader remembers whether anything has failed, so that its caller checks once.
type reader struct {
	text   []byte
	at     int
	failed bool
}

func (r *reader) done() bool { return !r.failed && r.at == len(r.text) }

func (r *reader) require(ok bool) { r.failed = r.failed || !ok }

func (r *reader) accept(c byte) bool {
	if r.at < len(r.text) && r.text[r.at] == c {
		r.at++
		return true
	}
	return false
}

func (r *reader) atDigit() bool { return r.at < len(r.text) && r.text[r.at]-'0' <= 9 }

func (r *reader) number(fewest, most int) (n int) {
	count := 0
	for _, b := range r.text[r.at:] {
		if b-'0' > 9 || count == most {
			break
		}
		n, count = n*10+int(b-'0'), count+1
	}
	r.at += count
	r.require(count >= fewest)
	return n
}

// fraction reads up to nine digits after a point as microseconds, and drops any finer ones.
func (r *reader) fraction(fewest, most int) int64 {
	start := r.at
	micros := int64(r.number(fewest, most))
	for digits := r.at - start; digits < 9; digits++ {
		micros *= 10
	}
	return micros / 1000
}

func (r *reader) clock() int64 {
	hour := r.number(2, 2)
	r.require(r.accept(':'))
	minute, second, fraction := r.number(2, 2), 0, int64(0)
	if r.accept(':') {
		second = r.number(2, 2)
		if r.accept('.') {
			fraction = r.fraction(1, 9)
		}
	}
	clock := int64(hour)*Hour + int64(minute)*Minute + int64(second)*Second + fraction
	r.require(minute < 60 && second < 60 && clock <= Day)
	return clock
}

// offset reads Z, +08, +0800 or +08:00, if one comes next.
func (r *reader) offset() (offset int64, found bool) {
	if r.accept('Z') {
		return 0, true
	}
	west := r.accept('-')
	if !west && !r.accept('+') {
		return 0, false
	}
	offset = int64(r.number(1, 2)) * Hour
	for unit := Minute; unit >= Second && (r.accept(':') || r.atDigit()); unit /= 60 {
		part := r.number(2, 2)
		r.require(part < 60)
		offset += int64(part) * unit
	}
	r.require(offset <= 18*Hour)
	if west {
		offset = -offset
	}
	return offset, true
}

// ParseClock reads a time of day, up to 24:00:00.
func ParseClock(text []byte) (int64, bool) {
	r := reader{text: text}
	clock := r.clock()
	return clock, r.done()
}

// Parse reads a date, with a time and an offset if it has them, in PostgreSQL's form or ISO 8601's.
func Parse(text []byte) (s Stamp, ok bool) {
	switch string(text) {
	case "infinity":
		return Stamp{Date: infinity}, true
	case "-infinity":
		return Stamp{Date: negativeInfinity}, true
	}
	r := reader{text: text}
	year := r.number(4, 7)
	if era := len(text) - len(" BC"); era >= r.at && string(text[era:]) == " BC" {
		r.text, year = text[:era], 1-year
	}
	r.require(r.accept('-'))
	month := r.number(2, 2)
	r.require(r.accept('-'))
	day := r.number(2, 2)
	r.require(month >= 1 && month <= 12 && day >= 1 && (day <= 28 || day <= daysIn(year, month)))
	s.Date = dateOf(year, month, day)
	if r.accept(' ') || r.accept('T') {
		s.Clock = r.clock()
		s.Offset, s.HasOffset = r.offset()
	}
	return s, r.done()
}

// Timestamp is the time in UTC if the stamp has an offset, and otherwise as
// written. It reports whether that is in range.
func (s Stamp) Timestamp() (int64, bool) { return Join(s.Date, s.Clock-s.Offset) }
