package expr

import (
	"time"

	"walrock/internal/change"
	"walrock/internal/expr/calendar"
)

type datePart struct {
	ofClock bool
	get     func(time.Time) int
}

var dateParts = map[string]datePart{
	"YEAR": {get: func(t time.Time) int {
		if t.Year() <= 0 {
			return t.Year() - 1 // there is no year 0
		}
		return t.Year()
	}},
	"QUARTER": {get: func(t time.Time) int { return int(t.Month()+2) / 3 }},
	"MONTH":   {get: func(t time.Time) int { return int(t.Month()) }},
	"WEEK": {get: func(t time.Time) int {
		_, week := t.ISOWeek()
		return week
	}},
	"DOY":    {get: time.Time.YearDay},
	"DAY":    {get: time.Time.Day},
	"DOW":    {get: func(t time.Time) int { return int(t.Weekday()) + 1 }},
	"HOUR":   {get: time.Time.Hour, ofClock: true},
	"MINUTE": {get: time.Time.Minute, ofClock: true},
	"SECOND": {get: time.Time.Second, ofClock: true},
}

var partAliases = map[string]string{"DAYOFYEAR": "DOY", "DAYOFMONTH": "DAY", "DAYOFWEEK": "DOW"}

func part(name string) func(*compiler, []*term) *term {
	return func(c *compiler, args []*term) *term { return c.extract([]*term{textLiteral(name), args[0]}) }
}

func (c *compiler) extract(args []*term) *term {
	name, t := args[0], args[1]
	if v := name.known(); v != nil && partAliases[string(v.text)] != "" {
		name = textLiteral(partAliases[string(v.text)])
	}
	wanted, onCalendar := lookUp(c, dateParts, name), calendar.Time
	switch {
	case t.typ.Kind == change.Date:
		onCalendar = calendar.DateTime
	case t.typ.Kind != change.Time || !wanted.ofClock:
		t = c.convert(c.moment(t), timestampType)
	}
	return c.unary(int64Type, t, func(out, in *value) error {
		out.whole = int64(wanted.get(onCalendar(in.whole)))
		return unless(!calendar.IsInfinite(in.whole), errInfinite)
	})
}
