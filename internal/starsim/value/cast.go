package value

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

const maxJSONText = 16 << 20

// Parse converts text to a value of type t. It gives NULL when the text is no such value.
// The length of a string is not checked here: see Fits.
func Parse(t Type, s string) Cell {
	text, ok := s, true
	switch {
	case t.Kind == Boolean:
		text, ok = parseBoolean(strings.TrimSpace(s))
	case t.Kind.IsInteger():
		text, ok = parseInteger(t.Kind, strings.TrimSpace(s))
	case t.Kind == Decimal:
		text, ok = parseDecimal(t, strings.TrimSpace(s))
	case t.Kind.IsFloat():
		text, ok = parseFloat(t.Kind, strings.TrimSpace(s))
	case t.Kind.IsDate():
		at, valid := ParseTime(strings.TrimSpace(s))
		text, ok = FormatTime(t.Kind, at), valid
	case t.Kind == Char:
		text, _, _ = strings.Cut(s, "\x00") // CHAR is padded with NUL, so the first one ends it
	case t.Kind == JSON && strings.IndexAny(strings.TrimSpace(s), `{["`) != 0:
		text = string(appendJSONString(nil, s))
	case t.Kind == JSON || t.Kind == Array:
		return ParseJSON(t, s)
	}
	if !ok {
		return Cell{}
	}
	return Of(text)
}

// ParseJSON reads a whole JSON document into a JSON value or an array.
func ParseJSON(t Type, s string) Cell {
	if len(s) > maxJSONText || !json.Valid([]byte(s)) {
		return Cell{}
	}
	if t.Kind == JSON {
		return Of(string(appendJSON(nil, gjson.Parse(s))))
	}
	cell, _ := FromJSON(t, gjson.Parse(s))
	return cell
}

func parseBoolean(s string) (string, bool) {
	n, err := strconv.ParseFloat(s, 64)
	switch {
	case strings.EqualFold(s, "true"), err == nil && n != 0:
		return "1", true
	case strings.EqualFold(s, "false"), err == nil:
		return "0", true
	}
	return "", false
}

// Fits reports whether a string or binary value is within the type's length.
func (t Type) Fits(text string) bool {
	if t.Kind == Binary && t.Length == 0 {
		return len(text) <= MaxLength
	}
	return t.Length == 0 || len(text) <= t.Length
}

// CanCast reports whether CAST accepts the pair of types.
func CanCast(from, to Type) bool {
	switch {
	case from.Kind == Null:
		return true
	case from.Kind == Array:
		return to.Kind == Array
	case to.Kind == Array:
		return from.Kind.IsString() || from.Kind == JSON
	}
	return to.Kind != Time
}

// Cast is CAST: a value that does not convert becomes NULL.
func Cast(c Cell, from, to Type) Cell {
	switch {
	case !c.Valid, from.Kind == to.Kind && (from.Kind != Decimal && from.Kind != Array || from.Equal(to)):
		return c
	case from.Kind == JSON && strings.HasPrefix(c.Text, `"`):
		return Parse(to, gjson.Parse(c.Text).Str)
	case from.Kind == Boolean && to.Kind == JSON:
		return Of(strconv.FormatBool(c.Text == "1"))
	case from.Kind.IsNumber() && to.Kind == JSON:
		return ParseJSON(to, c.Text)
	case from.Kind == Float && to.Kind == Double:
		f, _ := strconv.ParseFloat(c.Text, 32)
		return Of(FormatFloat(Double, f))
	}
	return Parse(to, c.Text)
}
