package value

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// FromJSON converts one value of a load's body, which must be valid JSON. An error means that
// the value is bad: strict mode filters its row, and otherwise NULL is stored.
func FromJSON(t Type, v gjson.Result) (Cell, error) {
	switch {
	case v.Type == gjson.Null:
		return Cell{}, nil
	case t.Kind == JSON:
		return Of(string(appendJSON(nil, v))), nil
	case t.Kind == Array:
		return arrayFromJSON(t, v)
	}
	text := scalarText(v)
	var cell Cell
	switch {
	case v.IsBool() && (t.Kind.IsInteger() || t.Kind.IsFloat()):
	case v.Type == gjson.Number && t.Kind.IsFloat():
		cell = floatFromNumber(t.Kind, v)
	default:
		cell = Parse(t, text)
	}
	switch {
	case !cell.Valid && v.Type == gjson.Number && t.Kind.IsInteger():
		return cell, fmt.Errorf("Value is overflow. value=%s", text)
	case !cell.Valid:
		return cell, fmt.Errorf("Value '%s' is out of range. The type is %s", text, t)
	case !t.Fits(cell.Text):
		return Cell{}, fmt.Errorf("Value length is beyond the capacity. capacity=%d", t.Length)
	}
	return cell, nil
}

func scalarText(v gjson.Result) string {
	switch v.Type {
	case gjson.String:
		return v.Str
	case gjson.True:
		return "1"
	case gjson.False:
		return "0"
	case gjson.JSON:
		return v.Get("@ugly").Raw
	default:
		return v.Raw
	}
}

// floatFromNumber goes through a double, or an integer, which has no negative zero.
func floatFromNumber(k Kind, v gjson.Result) Cell {
	switch {
	case v.Raw == "-0":
		return Of("0")
	case math.IsInf(v.Num, 0), k == Float && math.Abs(v.Num) > math.MaxFloat32:
		return Cell{}
	}
	return Of(FormatFloat(k, v.Num))
}

func arrayFromJSON(t Type, v gjson.Result) (Cell, error) {
	if !v.IsArray() {
		return Cell{}, fmt.Errorf("Failed to parse value as array. value=%s", v.Raw)
	}
	kind := t.Elem.Kind
	// These are read as text and cast later, when only the top level is checked.
	castLater := kind == Decimal || kind == LargeInt || kind.IsDate()
	var elements []Cell
	for _, item := range v.Array() {
		cell, err := FromJSON(*t.Elem, item)
		if err != nil && !castLater {
			return Cell{}, err
		}
		elements = append(elements, cell)
	}
	return FormatArray(*t.Elem, elements), nil
}

var (
	escapeDouble = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	escapeSingle = strings.NewReplacer(`\`, `\\`, `'`, `\'`)
)

// Escape puts a backslash before each backslash and double quote.
func Escape(s string) string { return escapeDouble.Replace(s) }

// FormatArray prints an array. The result is not JSON: control characters stay raw.
func FormatArray(elem Type, elements []Cell) Cell {
	texts := make([]string, len(elements))
	for i, e := range elements {
		switch {
		case !e.Valid:
			texts[i] = "null"
		case elem.Kind == JSON:
			texts[i] = "'" + escapeSingle.Replace(e.Text) + "'"
		case elem.Kind.IsNumber() || elem.Kind == Array:
			texts[i] = e.Text
		default:
			texts[i] = `"` + Escape(e.Text) + `"`
		}
	}
	return Of("[" + strings.Join(texts, ",") + "]")
}

// appendJSON prints a document with sorted keys and a space after each colon and comma.
func appendJSON(dst []byte, v gjson.Result) []byte {
	switch v.Type {
	case gjson.String:
		return appendJSONString(dst, v.Str)
	case gjson.Number:
		return append(dst, jsonNumber(v)...)
	case gjson.JSON:
		return appendJSONMembers(dst, v)
	default:
		return append(dst, v.Raw...)
	}
}

func appendJSONMembers(dst []byte, v gjson.Result) []byte {
	type member struct {
		key   string
		value gjson.Result
	}
	var members []member
	v.ForEach(func(key, item gjson.Result) bool {
		members = append(members, member{key.Str, item})
		return true
	})
	brackets := "[]"
	if v.IsObject() {
		brackets = "{}"
		slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })
	}
	dst = append(dst, brackets[0])
	for i, m := range members {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		if v.IsObject() {
			dst = append(appendJSONString(dst, m.key), ": "...)
		}
		dst = appendJSON(dst, m.value)
	}
	return append(dst, brackets[1])
}

// jsonNumber keeps integers of up to 64 bits. Every other number becomes a double.
func jsonNumber(v gjson.Result) string {
	if n, err := strconv.ParseInt(v.Raw, 10, 64); err == nil {
		return strconv.FormatInt(n, 10)
	}
	if _, err := strconv.ParseUint(v.Raw, 10, 64); err == nil {
		return v.Raw
	}
	if math.IsInf(v.Num, 0) {
		return "null"
	}
	return FormatFloat(Double, v.Num)
}

func appendJSONString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for i := range len(s) {
		c := s[i]
		switch short := strings.IndexByte("\"\\\b\f\n\r\t", c); {
		case short >= 0:
			dst = append(dst, '\\', `"\bfnrt`[short])
		case c < ' ':
			dst = fmt.Appendf(dst, `\u%04X`, c)
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}
