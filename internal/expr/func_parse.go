package expr

import (
	"bytes"
	"errors"
	"time"

	"walrock/internal/change"
	"walrock/internal/expr/calendar"
)

// patternReading is how a function reads text by a date pattern.
type patternReading struct {
	to       change.Type
	pattern  *term
	dialect  calendar.Dialect
	zone     zoneArgument // of text that has no offset
	mismatch error
}

func (c *compiler) read(t *term, r patternReading) *term {
	if isMoment(t.typ) {
		c.depart(departsMomentAsText)
		return c.convert(t, r.to)
	}
	layoutOf := c.layout(r.pattern, r.dialect, true)
	return c.strict(r.to, []*term{c.convert(t, textType), r.pattern, r.zone.name}, func(out *value, in []*value) error {
		layout, errLayout := layoutOf(in[1])
		zone, errZone := r.zone.get(in[2])
		if errLayout != nil || errZone != nil {
			return errors.Join(errLayout, errZone)
		}
		stamp, ok := layout.Parse(in[0].text)
		if r.to.Kind == change.Date {
			stamp.Offset, stamp.HasOffset = 0, false
		}
		at, inRange := stamp.Timestamp()
		switch {
		case !ok || !inRange:
			return r.mismatch
		case !stamp.HasOffset:
			return fromWall(out, at, r.to.Kind, zone)
		case r.to.Kind == change.Timestamp:
			at, ok = calendar.Wall(at, zone)
		}
		out.whole = at
		return unless(ok, errRange)
	})
}

func (c *compiler) toDate(args []*term) *term {
	pattern := optional(args, 1, textLiteral(defaultDatePattern))
	return c.read(args[0], patternReading{dateType, pattern, calendar.Strict, fixedZone(time.UTC), errNull})
}

func (c *compiler) toTimestamp(args []*term) *term {
	pattern, zone := optional(args, 1, textLiteral(defaultTimestampPattern)), time.UTC
	if v := pattern.known(); v == nil || bytes.ContainsAny(v.text, "ZX") {
		zone = c.zone()
	}
	return c.read(args[0], patternReading{timestampType, pattern, calendar.Lenient, fixedZone(zone), errPatternMismatch})
}

func (c *compiler) toInstant(args []*term) *term {
	if isNumber(args[0].typ) {
		if len(args) > 2 {
			return c.refuse("TO_TIMESTAMP_LTZ of a number takes a precision and no zone")
		}
		return c.fromEpoch(c.integer(args[0]), c.integer(optional(args, 1, intLiteral(3))))
	}
	pattern := optional(args, 1, textLiteral(defaultInstantPattern))
	if isNumber(pattern.typ) {
		return c.fromEpoch(c.integer(args[0]), c.integer(pattern))
	}
	zone := c.namedZone(optional(args, 2, textLiteral("UTC")))
	if isMoment(args[0].typ) && len(args) > 1 {
		return c.refuse("TO_TIMESTAMP_LTZ reads text by a pattern; CAST a date or timestamp AS TIMESTAMP_LTZ")
	}
	return c.read(args[0], patternReading{instantType, c.convert(pattern, textType), calendar.Strict, zone, errPatternMismatch})
}

func (c *compiler) unixTimestamp(args []*term) *term {
	var t *term
	if len(args) == 0 {
		t = now(change.Instant)(c, nil)
	} else if t = args[0]; t.typ.Kind == change.Instant {
		c.depart(departsMomentAsText)
	} else {
		pattern := optional(args, 1, textLiteral(defaultTimestampPattern))
		t = c.read(t, patternReading{instantType, pattern, calendar.Lenient, fixedZone(c.zone()), errNull})
		if t.known() == nil && !isMoment(args[0].typ) {
			c.depart(departsUnreadable)
		}
	}
	return c.unary(int64Type, t, func(out, in *value) error {
		out.whole = calendar.Time(in.whole).Unix()
		return unless(!calendar.IsInfinite(in.whole), errInfinite)
	})
}
