package starrocks

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"walrock/internal/change"
)

// Filter chooses the rows of a Scan. The zero Filter chooses all.
type Filter struct {
	chosen  bool
	columns []change.SinkColumn
	tuples  []change.Row
}

// Equals chooses the rows in which a VARCHAR column holds exactly this text.
func Equals(column, text string) Filter {
	varchar := change.SinkColumn{Name: column, Type: change.SinkType{Kind: change.SinkVarchar}}
	return KeyIn([]change.SinkColumn{varchar}, []change.Row{{append([]byte{}, text...)}})
}

// KeyIn chooses the rows whose key is one of keys, which are distinct and in the
// text that Scan gives. A long list becomes several queries; an empty one chooses nothing.
func KeyIn(key []change.SinkColumn, keys []change.Row) Filter { return Filter{true, key, keys} }

// Both stay well within the front end's limits on lists and on an expression's depth.
const (
	valuesPerQuery = 5000
	tuplesPerQuery = 200
)

// clauses gives what follows the table's name, for each query that the filter needs.
func (f Filter) clauses() ([]string, error) {
	if !f.chosen {
		return []string{""}, nil
	}
	for _, column := range f.columns {
		if err := checkIdentifier("column", column.Name); err != nil {
			return nil, err
		}
	}
	terms := make([]string, len(f.tuples))
	for i, tuple := range f.tuples {
		var err error
		if terms[i], err = f.term(tuple); err != nil {
			return nil, err
		}
	}
	var clauses []string
	if len(f.columns) == 1 {
		for some := range slices.Chunk(terms, valuesPerQuery) {
			clauses = append(clauses, " WHERE "+QuoteName(f.columns[0].Name)+" IN ("+strings.Join(some, ", ")+")")
		}
		return clauses, nil
	}
	for some := range slices.Chunk(terms, tuplesPerQuery) { // StarRocks cannot compare rows
		clauses = append(clauses, " WHERE ("+strings.Join(some, ") OR (")+")")
	}
	return clauses, nil
}

// term is a literal for a key of one column, and a condition for a key of several.
func (f Filter) term(tuple change.Row) (string, error) {
	if len(tuple) != len(f.columns) || len(tuple) == 0 {
		return "", failure(Invalid, "a key has %d values for %d columns", len(tuple), len(f.columns))
	}
	parts := make([]string, len(tuple))
	for i, column := range f.columns {
		text, ok := literal(column.Type.Kind, tuple[i])
		if !ok {
			return "", failure(Invalid, "a value to look for in %s is not a %s", column.Name, column.Type.Kind)
		}
		if len(tuple) == 1 {
			return text, nil
		}
		parts[i] = QuoteName(column.Name) + " = " + text
	}
	return strings.Join(parts, " AND "), nil
}

var (
	integerText = regexp.MustCompile(`^-?\d+$`)
	booleans    = map[string]string{"1": "TRUE", "true": "TRUE", "t": "TRUE", "0": "FALSE", "false": "FALSE", "f": "FALSE"}
)

func literal(kind change.SinkKind, value change.Value) (string, bool) {
	switch kind {
	case change.SinkTinyInt, change.SinkSmallInt, change.SinkInt, change.SinkBigInt, change.SinkLargeInt:
		// Unquoted, or the comparison may be made between doubles.
		return string(value), integerText.Match(value)
	case change.SinkBoolean:
		text, ok := booleans[string(value)]
		return text, ok
	default:
		return quoteText(string(value)), value != nil && utf8.Valid(value)
	}
}
