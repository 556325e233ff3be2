package expr

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"walrock/internal/change"
	"walrock/internal/expr/calendar"
	"walrock/internal/expr/decimal"
	"walrock/internal/expr/syntax"
)

// span is a length of time. A unit has one of the two.
type span struct{ months, micros int64 }

var units = map[string]span{
	"MICROSECOND": {micros: 1}, "MILLISECOND": {micros: calendar.Millisecond}, "SECOND": {micros: calendar.Second},
	"MINUTE": {micros: calendar.Minute}, "HOUR": {micros: calendar.Hour},
	"DAY": {micros: calendar.Day}, "WEEK": {micros: 7 * calendar.Day},
	"MONTH": {months: 1}, "QUARTER": {months: 3}, "YEAR": {months: 12},
}

// lookUp finds a unit or a part of a date by its constant name.
func lookUp[T any](c *compiler, table map[string]T, name *term) (found T) {
	ok := false
	if v := name.known(); v != nil {
		found, ok = table[strings.ToUpper(string(v.text))]
	}
	if !ok {
		c.refuse("the unit must be one of %s", strings.Join(slices.Sorted(maps.Keys(table)), ", "))
	}
	return found
}

// shift adds count spans. An instant moves on the UTC calendar, and a date becomes a timestamp.
func (c *compiler) shift(t, count *term, by span) *term {
	if t.typ.Kind == change.Time {
		if by.months != 0 {
			return c.refuse("months cannot be added to a TIME")
		}
		return c.binary(timeType, t, count, func(out, t, count *value) error {
			micros, ok := multiply(count.whole, by.micros)
			_, out.whole = calendar.Split(t.whole + micros%calendar.Day)
			return unless(ok, errRange)
		})
	}
	t = c.moment(t)
	typ := change.Type{Kind: higher(t.typ, timestampType).Kind, Scale: timestampType.Scale}
	return c.binary(typ, c.convert(t, typ), count, func(out, t, count *value) error {
		months, okMonths := multiply(count.whole, by.months)
		micros, okMicros := multiply(count.whole, by.micros)
		var ok bool
		out.whole, ok = calendar.Shift(t.whole, months, micros)
		return unless(ok && okMonths && okMicros, errRange)
	})
}

func (c *compiler) timestampAdd(args []*term) *term {
	c.depart(departsTimeShift)
	return c.shift(args[2], args[1], lookUp(c, units, args[0]))
}

func (c *compiler) dateAdd(args []*term) *term {
	return c.text(c.convert(c.shift(c.convert(c.moment(args[0]), dateType), args[1], units["DAY"]), dateType))
}

func (c *compiler) addInterval(t *term, interval *syntax.Node, subtract bool) *term {
	by, ok := parseInterval(interval.Args[0].Text, interval.Text)
	if !ok {
		return c.refuse("%s is not an interval such as INTERVAL '8' HOUR or INTERVAL '1 12:30' DAY TO MINUTE", interval.Excerpt())
	}
	count := intLiteral(1)
	if subtract {
		count = intLiteral(-1)
	}
	shifted := c.shift(t, count, by)
	if t.typ.Kind == change.Date && by.micros%calendar.Day == 0 {
		return c.convert(shifted, dateType)
	}
	return shifted
}

var (
	intervalFields = []string{"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"}
	intervalForm   = regexp.MustCompile(`^[-+]?\d{1,18}([- :]\d\d?){0,3}(\.\d{1,9})?$`)
)

// parseInterval reads '8' with HOUR, or '1 12:30' with DAY TO MINUTE.
func parseInterval(text, qualifier string) (total span, ok bool) {
	text = strings.TrimSpace(text)
	fields := []string{qualifier}
	if first, last, several := strings.Cut(qualifier, " TO "); several {
		from, to := slices.Index(intervalFields, first), slices.Index(intervalFields, last)
		if from < 0 || to <= from || units[first].months != 0 && units[last].months == 0 {
			return span{}, false
		}
		fields = intervalFields[from : to+1]
	}
	numbers := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("+- :", r) })
	if !intervalForm.MatchString(text) || len(numbers) != len(fields) {
		return span{}, false
	}
	var months, micros decimal.Number
	for i, name := range fields {
		unit, known := units[name]
		if !known {
			unit, known = units[strings.TrimSuffix(name, "S")]
		}
		n, _ := decimal.Parse([]byte(numbers[i]))
		if !known || n.Scale() > 0 && unit != units["SECOND"] {
			return span{}, false
		}
		if text[0] == '-' {
			n = n.Neg()
		}
		months, micros = months.Add(n.Mul(decimal.FromInt(unit.months))), micros.Add(n.Mul(decimal.FromInt(unit.micros)))
	}
	var okMonths, okMicros bool
	total.months, okMonths = months.Int()
	total.micros, okMicros = micros.Int()
	return total, okMonths && okMicros
}

// timestampDiff counts whole units. As in Flink, months and years are the difference of those fields alone.
func (c *compiler) timestampDiff(args []*term) *term {
	c.depart(departsTimeSpan)
	unit, typ, most := lookUp(c, units, args[0]), int32Type, int64(math.MaxInt32)
	if unit.months == 0 && unit.micros <= calendar.Second {
		typ, most = int64Type, math.MaxInt64
	}
	from, to := args[1], args[2]
	if from.typ.Kind != change.Time || to.typ.Kind != change.Time {
		from, to = c.moment(from), c.moment(to)
		common := higher(higher(from.typ, to.typ), timestampType)
		from, to = c.convert(from, common), c.convert(to, common)
	}
	period := func(timestamp int64) int64 {
		year, month, _ := calendar.Time(timestamp).Date()
		return int64(year)*(12/unit.months) + int64(month-1)/unit.months
	}
	subtract := integerOperation('-', math.MaxInt64)
	return c.binary(typ, from, to, func(out, from, to *value) error {
		switch {
		case calendar.IsInfinite(from.whole) || calendar.IsInfinite(to.whole):
			return errInfinite
		case unit.months != 0:
			out.whole = period(to.whole) - period(from.whole)
			return nil
		}
		err := subtract(out, to, from)
		out.whole /= unit.micros
		return unless(err == nil && inRange(out.whole, most), errRange)
	})
}
