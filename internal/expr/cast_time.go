package expr

import (
	"errors"
	"time"

	"walrock/internal/change"
	"walrock/internal/expr/calendar"
)

var errNotATime = errors.New("the text is not a date or time in range, in a form such as 2024-05-06, 07:08:09 or 2024-05-06 07:08:09+08")

// timeConverter converts text, a date or a timestamp to a date or time. It is nil if that has no meaning.
func (c *compiler) timeConverter(from, to change.Type) operation {
	switch {
	case from.Kind == change.Text:
		return c.textToTime(to)
	case !isMoment(from):
		return nil
	}
	zone := time.UTC
	if from.Kind == change.Instant || to.Kind == change.Instant {
		zone = c.zone()
	}
	return func(out, in *value) error {
		wall, ok := in.whole, true
		switch from.Kind {
		case change.Date:
			wall, ok = calendar.Join(in.whole, 0)
		case change.Instant:
			wall, ok = calendar.Wall(in.whole, zone)
		}
		if !ok {
			return errRange
		}
		return fromWall(out, wall, to.Kind, zone)
	}
}

// fromWall stores what the zone's clocks show as a value of the given kind.
func fromWall(out *value, wall int64, kind change.Kind, zone *time.Location) error {
	ok := true
	switch {
	case kind == change.Time && calendar.IsInfinite(wall):
		return errNull
	case kind == change.Time:
		_, out.whole = calendar.Split(wall)
	case kind == change.Date && !calendar.IsInfinite(wall):
		out.whole, _ = calendar.Split(wall)
	case kind == change.Instant:
		out.whole, ok = calendar.Instant(wall, zone)
	default:
		out.whole = wall
	}
	return unless(ok, errRange)
}

func (c *compiler) textToTime(to change.Type) operation {
	if to.Kind == change.Date || to.Kind == change.Time {
		read := readerOf(to)
		return func(out, in *value) error { return unless(read(out, trimBlank(in.text)), errNotATime) }
	}
	// A constant is converted while compiling, and so marks the zone as used only if it needs it.
	zone := c.scope.Zone
	return func(out, in *value) error {
		stamp, ok := calendar.Parse(trimBlank(in.text))
		if ok {
			out.whole, ok = stamp.Timestamp()
		}
		switch {
		case ok && stamp.HasOffset && to.Kind == change.Timestamp:
			c.usesZone = true
			out.whole, ok = calendar.Wall(out.whole, zone)
		case ok && !stamp.HasOffset && to.Kind == change.Instant:
			c.usesZone = true
			out.whole, ok = calendar.Instant(out.whole, zone)
		}
		return unless(ok, errNotATime)
	}
}
