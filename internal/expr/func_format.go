package expr

import (
	"errors"
	"time"

	"walrock/internal/change"
	"walrock/internal/expr/calendar"
)

const (
	defaultDatePattern      = "yyyy-MM-dd"
	defaultTimestampPattern = "yyyy-MM-dd HH:mm:ss"
	defaultInstantPattern   = "yyyy-MM-dd HH:mm:ss[.SSS]"
)

var (
	errPatternMismatch = errors.New("the text does not match the date pattern")
	errEpochPrecision  = errors.New("the precision must be 0 for seconds or 3 for milliseconds")
)

func now(kind change.Kind) func(*compiler, []*term) *term {
	return func(c *compiler, _ []*term) *term {
		c.volatile = true
		m := c.machine
		t := c.unary(milliInstantType, varying(), func(out, _ *value) error {
			out.whole = calendar.FromTime(m.clock())
			return nil
		})
		if kind == change.Date {
			return c.convert(t, dateType)
		}
		return c.convert(t, change.Type{Kind: kind, Scale: t.typ.Scale})
	}
}

// moment makes a date or timestamp of an argument that may be text.
func (c *compiler) moment(t *term) *term {
	switch {
	case isMoment(t.typ):
		return t
	case isTextual(t.typ) || t.typ.Kind == untyped:
		return c.convert(t, timestampType)
	}
	return c.refuse("a date or timestamp is needed, not %s", typeName(t.typ)).as(timestampType)
}

// layout prepares the date pattern of a function that writes, or of one that reads.
func (c *compiler) layout(pattern *term, dialect calendar.Dialect, reads bool) func(*value) (*calendar.Layout, error) {
	get := prepared(c, pattern, func(text string) (*calendar.Layout, error) {
		layout, err := calendar.NewLayout(text, dialect)
		if err == nil && reads {
			err = layout.CheckReadable()
		}
		return layout, err
	})
	if dialect == calendar.Strict {
		return get
	}
	fraction, shortYear := true, reads
	if v := pattern.known(); v != nil {
		if layout, err := get(v); err == nil {
			fraction = layout.Width('S') > 0 && (reads || layout.Width('S') != 3)
			shortYear = reads && (layout.Width('y') == 1 || layout.Width('y') == 2)
		}
	}
	if fraction {
		c.depart(departsFraction)
	}
	if shortYear {
		c.depart(departsShortYear)
	}
	return get
}

// zoneArgument is a zone and the term that it is made from.
type zoneArgument struct {
	name *term
	get  func(*value) (*time.Location, error)
}

func fixedZone(zone *time.Location) zoneArgument {
	return zoneArgument{textLiteral(""), func(*value) (*time.Location, error) { return zone, nil }}
}

func (c *compiler) namedZone(name *term) zoneArgument {
	return zoneArgument{name, prepared(c, name, calendar.Zone)}
}

// format writes an instant as the zone's clocks show it, and any other date or time as it is.
func (c *compiler) format(t, pattern *term, dialect calendar.Dialect, zone zoneArgument) *term {
	if t.typ.Kind != change.Time {
		t = c.moment(t)
	}
	layoutOf, kind := c.layout(pattern, dialect, false), t.typ.Kind
	return c.build(textType, []*term{t, pattern, zone.name}, func(dst []byte, in []*value) ([]byte, error) {
		layout, errLayout := layoutOf(in[1])
		location, errZone := zone.get(in[2])
		switch at := in[0].whole; {
		case errLayout != nil || errZone != nil:
			return nil, errors.Join(errLayout, errZone)
		case calendar.IsInfinite(at):
			return calendar.AppendDate(dst, at), nil
		case kind == change.Date:
			return layout.Append(dst, calendar.DateTime(at)), nil
		case kind == change.Instant:
			return layout.Append(dst, calendar.Time(at).In(location)), nil
		default:
			wall := calendar.Time(at)
			if location != time.UTC { // for the letters that show a zone
				instant, _ := calendar.Instant(at, location)
				name, offset := calendar.Time(instant).In(location).Zone()
				wall = wall.Add(-time.Duration(offset) * time.Second).In(time.FixedZone(name, offset))
			}
			return layout.Append(dst, wall), nil
		}
	})
}

func (c *compiler) dateFormat(args []*term) *term {
	switch args[0].typ.Kind {
	case change.Date, change.Time:
		return c.format(args[0], args[1], calendar.Strict, fixedZone(time.UTC))
	case change.Instant:
		return c.format(args[0], args[1], calendar.Lenient, fixedZone(c.zone()))
	default:
		return c.format(args[0], args[1], calendar.Lenient, fixedZone(time.UTC))
	}
}

func (c *compiler) dateFormatInZone(args []*term) *term {
	last := len(args) - 1
	pattern := optional(args[:last], 1, textLiteral(defaultTimestampPattern))
	return c.format(args[0], pattern, calendar.Strict, c.namedZone(args[last]))
}

func (c *compiler) fromUnixTime(args []*term) *term {
	return c.dateFormat([]*term{c.fromEpoch(args[0], intLiteral(0)), optional(args, 1, textLiteral(defaultTimestampPattern))})
}

func (c *compiler) fromEpoch(count, precision *term) *term {
	if v := precision.known(); v != nil && v.whole != 0 && v.whole != 3 {
		return c.refuse("%w", errEpochPrecision)
	}
	return c.binary(milliInstantType, count, precision, func(out, count, precision *value) error {
		unit, ok := calendar.Second, false
		if precision.whole == 3 {
			unit = calendar.Millisecond
		} else if precision.whole != 0 {
			return errEpochPrecision
		}
		out.whole, ok = calendar.FromUnix(count.whole, unit)
		return unless(ok, errRange)
	})
}
