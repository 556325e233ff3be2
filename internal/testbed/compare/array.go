package compare

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"
)

func spellArray(text string, parse func(string) ([]*string, bool), spell func(string) string) string {
	elements, ok := parse(text)
	if !ok {
		return strconv.Quote(text)
	}
	spelled := make([]string, len(elements))
	for i, element := range elements {
		spelled[i] = null
		if element != nil {
			spelled[i] = spell(*element)
		}
	}
	return "[" + strings.Join(spelled, ",") + "]"
}

// parseSourceArray reads a one-dimensional array in PostgreSQL's text form.
func parseSourceArray(text string) ([]*string, bool) {
	var array pgtype.Array[*string]
	err := pgtype.NewMap().Scan(pgtype.TextArrayOID, pgtype.TextFormatCode, []byte(text), &array)
	return array.Elements, err == nil && len(array.Dims) <= 1
}

var (
	sinkElement = regexp.MustCompile(`(?s)^("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^,"'\[\]]+)(?:,|\]$)`)
	escaped     = regexp.MustCompile(`(?s)\\(.)`)
)

// parseSinkArray reads an array as StarRocks prints it. That is not JSON: a backslash only ever protects the next
// character, and JSON elements stand in single quotes.
func parseSinkArray(text string) ([]*string, bool) {
	rest, ok := strings.CutPrefix(text, "[")
	if !ok || !strings.HasSuffix(rest, "]") || rest == "]" {
		return nil, text == "[]"
	}
	var elements []*string
	for rest != "" {
		match := sinkElement.FindStringSubmatch(rest)
		if match == nil {
			return nil, false
		}
		rest = rest[len(match[0]):]
		switch element := match[1]; {
		case element == "null":
			elements = append(elements, nil)
		case element[0] == '"' || element[0] == '\'':
			elements = append(elements, new(escaped.ReplaceAllString(element[1:len(element)-1], "$1")))
		default:
			elements = append(elements, &element)
		}
	}
	return elements, true
}
