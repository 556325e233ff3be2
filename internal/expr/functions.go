package expr

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"walrock/internal/change"
	"walrock/internal/expr/syntax"
)

// parameter is what a function wants an argument converted to.
type parameter int

const (
	anyArg parameter = iota
	textArg
	integerArg
	numberArg
	conditionArg
	arrayArg
)

type function struct {
	compile    func(*compiler, []*term) *term
	required   int
	parameters []parameter
	repeats    bool // the last parameter may be given any number of times
}

func takes(compile func(*compiler, []*term) *term, required int, parameters ...parameter) function {
	return function{compile: compile, required: required, parameters: parameters}
}

func takesMany(compile func(*compiler, []*term) *term, required int, each parameter) function {
	return function{compile: compile, required: required, parameters: []parameter{each}, repeats: true}
}

var functions = map[string]function{
	"ABS":     takes((*compiler).abs, 1, numberArg),
	"CEIL":    takes((*compiler).ceil, 1, numberArg),
	"CEILING": takes((*compiler).ceil, 1, numberArg),
	"FLOOR":   takes((*compiler).floor, 1, numberArg),
	"ROUND":   takes((*compiler).round, 1, numberArg, integerArg),

	"IF":       takes((*compiler).ifElse, 3, conditionArg, anyArg, anyArg),
	"COALESCE": takesMany((*compiler).coalesce, 1, anyArg),
	"IFNULL":   takes((*compiler).coalesce, 2, anyArg, anyArg),
	"NULLIF":   takes((*compiler).nullIf, 2, anyArg, anyArg),

	"UUID":               takes((*compiler).uuid, 0),
	"UPPER":              takes((*compiler).upper, 1, textArg),
	"LOWER":              takes((*compiler).lower, 1, textArg),
	"CONCAT":             takesMany((*compiler).concat, 1, textArg),
	"CONCAT_WS":          takesMany((*compiler).concatWith, 2, textArg),
	"REPEAT":             takes((*compiler).repeat, 2, textArg, integerArg),
	"REPLACE":            takes((*compiler).replace, 3, textArg, textArg, textArg),
	"LPAD":               takes(pad(leading), 3, textArg, integerArg, textArg),
	"RPAD":               takes(pad(trailing), 3, textArg, integerArg, textArg),
	"OVERLAY":            takes((*compiler).overlay, 3, textArg, textArg, integerArg, integerArg),
	"TO_BASE64":          takes((*compiler).toBase64, 1, anyArg),
	"FROM_BASE64":        takes(fromBase64(textType), 1, textArg),
	"FROM_BASE64_BINARY": takes(fromBase64(bytesType), 1, textArg),

	"CHAR_LENGTH":      takes((*compiler).charLength, 1, textArg),
	"CHARACTER_LENGTH": takes((*compiler).charLength, 1, textArg),
	"SUBSTR":           takes((*compiler).substring, 2, textArg, integerArg, integerArg),
	"SUBSTRING":        takes((*compiler).substring, 2, textArg, integerArg, integerArg),
	"LEFT":             takes((*compiler).left, 2, textArg, integerArg),
	"RIGHT":            takes((*compiler).right, 2, textArg, integerArg),
	"TRIM":             takes((*compiler).trim, 1, textArg, textArg, textArg),
	"LTRIM":            takes(strip(leading), 1, textArg, textArg),
	"RTRIM":            takes(strip(trailing), 1, textArg, textArg),
	"BTRIM":            takes(strip(leading|trailing), 1, textArg, textArg),
	"POSITION":         takes((*compiler).locate, 2, textArg, textArg, integerArg),
	"LOCATE":           takes((*compiler).locate, 2, textArg, textArg, integerArg),
	"INSTR":            takes((*compiler).instr, 2, textArg, textArg),
	"STARTSWITH":       takes(hasAffix(leading), 2, anyArg, anyArg),
	"ENDSWITH":         takes(hasAffix(trailing), 2, anyArg, anyArg),

	"REGEXP_REPLACE":     takes((*compiler).regexpReplace, 3, textArg, textArg, textArg),
	"REGEXP_EXTRACT":     takes((*compiler).regexpExtract, 2, textArg, textArg, integerArg),
	"REGEXP_SUBSTR":      takes((*compiler).regexpExtract, 2, textArg, textArg),
	"REGEXP_EXTRACT_ALL": takes((*compiler).regexpExtractAll, 2, textArg, textArg, integerArg),
	"REGEXP_COUNT":       takes((*compiler).regexpCount, 2, textArg, textArg),
	"REGEXP_INSTR":       takes((*compiler).regexpInstr, 2, textArg, textArg),

	"NOW":               takes(now(change.Instant), 0),
	"CURRENT_TIMESTAMP": takes(now(change.Instant), 0),
	"LOCALTIMESTAMP":    takes(now(change.Timestamp), 0),
	"LOCALTIME":         takes(now(change.Time), 0),
	"CURRENT_TIME":      takes(now(change.Time), 0),
	"CURRENT_DATE":      takes(now(change.Date), 0),
	"UNIX_TIMESTAMP":    takes((*compiler).unixTimestamp, 0, anyArg, textArg),
	"FROM_UNIXTIME":     takes((*compiler).fromUnixTime, 1, integerArg, textArg),
	"DATE_FORMAT":       takes((*compiler).dateFormat, 2, anyArg, textArg),
	"DATE_FORMAT_TZ":    takes((*compiler).dateFormatInZone, 2, anyArg, textArg, textArg),
	"TO_DATE":           takes((*compiler).toDate, 1, anyArg, textArg),
	"TO_TIMESTAMP":      takes((*compiler).toTimestamp, 1, anyArg, textArg),
	"TO_TIMESTAMP_LTZ":  takes((*compiler).toInstant, 1, anyArg, anyArg, textArg),
	"TIMESTAMPADD":      takes((*compiler).timestampAdd, 3, textArg, integerArg, anyArg),
	"TIMESTAMPDIFF":     takes((*compiler).timestampDiff, 3, textArg, anyArg, anyArg),
	"TIMESTAMP_DIFF":    takes((*compiler).timestampDiff, 3, textArg, anyArg, anyArg),
	"DATE_ADD":          takes((*compiler).dateAdd, 2, anyArg, integerArg),
	"EXTRACT":           takes((*compiler).extract, 2, textArg, anyArg),
	"YEAR":              takes(part("YEAR"), 1, anyArg),
	"QUARTER":           takes(part("QUARTER"), 1, anyArg),
	"MONTH":             takes(part("MONTH"), 1, anyArg),
	"WEEK":              takes(part("WEEK"), 1, anyArg),
	"DAYOFYEAR":         takes(part("DOY"), 1, anyArg),
	"DAYOFMONTH":        takes(part("DAY"), 1, anyArg),
	"DAYOFWEEK":         takes(part("DOW"), 1, anyArg),
	"HOUR":              takes(part("HOUR"), 1, anyArg),
	"MINUTE":            takes(part("MINUTE"), 1, anyArg),
	"SECOND":            takes(part("SECOND"), 1, anyArg),

	"PARSE_JSON":     takes(parseJSON(errNotJSON), 1, textArg, conditionArg),
	"TRY_PARSE_JSON": takes(parseJSON(errNull), 1, textArg, conditionArg),
	"ROW":            takesMany((*compiler).row, 1, anyArg),
	"CARDINALITY":    takes((*compiler).cardinality, 1, arrayArg),
	"ARRAY_CONTAINS": takes((*compiler).arrayContains, 2, arrayArg, anyArg),
	"ARRAY_POSITION": takes((*compiler).arrayPosition, 2, arrayArg, anyArg),
	"ELEMENT":        takes((*compiler).element, 1, arrayArg),
}

func (c *compiler) call(n *syntax.Node) *term {
	f, ok := functions[n.Text]
	if !ok {
		return c.refuse("there is no function %s%s; user-defined functions and models cannot run in walrock",
			n.Text, suggestion(n.Text, append(slices.Collect(maps.Keys(functions)), "CAST", "TRY_CAST")))
	}
	if len(n.Args) < f.required || len(n.Args) > len(f.parameters) && !f.repeats {
		return c.refuse("%s takes %s, not %d", n.Text, f.arity(), len(n.Args))
	}
	if isIf(n) && isIf(n.Args[0]) {
		c.depart(departsParentheses)
	}
	if n.Text == "CARDINALITY" && n.Args[0].Kind == syntax.List && n.Args[0].Text == "MAP" {
		return c.countKeys(c.compile(n.Args[0]))
	}
	args := c.arguments(f, n.Args)
	if c.err != nil {
		return null(change.Type{})
	}
	return f.compile(c, args)
}

func (f function) arity() string {
	switch most := len(f.parameters); {
	case f.repeats:
		return fmt.Sprintf("%d or more arguments", f.required)
	case most > f.required:
		return fmt.Sprintf("%d to %d arguments", f.required, most)
	case most == 1:
		return "1 argument"
	}
	return fmt.Sprintf("%d arguments", f.required)
}

func (c *compiler) arguments(f function, nodes []*syntax.Node) []*term {
	args := make([]*term, len(nodes))
	for i, n := range nodes {
		switch f.parameters[min(i, len(f.parameters)-1)] {
		case anyArg:
			args[i] = c.compile(n)
		case textArg:
			args[i] = c.convert(c.compile(n), textType)
		case integerArg:
			args[i] = c.integer(c.compile(n))
		case numberArg:
			args[i] = c.numeric(c.compile(n))
		case conditionArg:
			args[i] = c.condition(n)
		case arrayArg:
			if args[i] = c.compile(n); args[i].typ.Elem == nil {
				c.refuse("an array is needed, and %s is of type %s", n.Excerpt(), typeName(args[i].typ))
			}
		}
	}
	return args
}

func (c *compiler) texts(nodes []*syntax.Node) []*term {
	return c.arguments(function{parameters: []parameter{textArg}}, nodes)
}

// integer drops the fraction of any other number.
func (c *compiler) integer(t *term) *term {
	if isInteger(t.typ) {
		return t
	}
	return c.convert(c.numeric(t), int64Type)
}

func optional(args []*term, i int, otherwise *term) *term {
	if i < len(args) {
		return args[i]
	}
	return otherwise
}

// unlimited stands for a length that was left out.
func unlimited() *term { return literal(int64Type, &value{whole: math.MaxInt64}) }
