package engine

import (
	"crypto/md5"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/syntax"
	"walrock/internal/starsim/value"
)

type cells = []value.Cell

// function takes from min to max arguments, none of them an array. Each arrives as its text.
type function struct {
	min, max int
	result   value.Type
	compute  func(cells) value.Cell
}

const many = 900 // within SQLite's limit on arguments

func onText(f func(string) string) function {
	return function{1, 1, value.Text, strict(func(a cells) value.Cell { return value.Of(f(a[0].Text)) })}
}

func measure(f func(string) int) function {
	return function{1, 1, integer, strict(func(a cells) value.Cell { return value.Of(strconv.Itoa(f(a[0].Text))) })}
}

func parser(t value.Type, parse func(value.Type, string) value.Cell) function {
	return function{1, 1, t, strict(func(a cells) value.Cell { return parse(t, a[0].Text) })}
}

var functions = map[string]function{
	"lower":       onText(strings.ToLower),
	"upper":       onText(strings.ToUpper),
	"trim":        onText(func(s string) string { return strings.Trim(s, " ") }),
	"hex":         onText(func(s string) string { return fmt.Sprintf("%X", s) }),
	"md5":         onText(digest),
	"md5sum":      {1, many, value.Text, func(a cells) value.Cell { return value.Of(digest(joined(a, ""))) }},
	"length":      measure(func(s string) int { return len(s) }),
	"char_length": measure(utf8.RuneCountInString),
	"concat":      {1, many, value.Text, strict(func(a cells) value.Cell { return capped(joined(a, "")) })},
	"concat_ws":   {2, many, value.Text, func(a cells) value.Cell { return capped(joined(a[1:], a[0].Text)) }},
	"substr":      {2, 3, value.Text, strict(substring)},
	"substring":   {2, 3, value.Text, strict(substring)},
	"repeat":      {2, 2, value.Text, strict(repeat)},
	"conv":        {3, 3, value.Text, strict(convertBase)},
	"to_binary":   {2, 2, value.Type{Kind: value.Binary}, strict(toBinary)},
	"parse_json":  parser(json, value.ParseJSON),
	"date":        parser(date, value.Parse),
	"now":         {0, 0, datetime, func(cells) value.Cell { return value.Of(value.Now()) }},
	"date_format": {2, 2, value.Text, strict(formatDate)},
	"date_trunc":  {2, 2, datetime, strict(truncateDate)},
}

func (c *compiler) call(e *syntax.Expr, args []term) term {
	if isAggregate(e) {
		return c.aggregate(e, args)
	}
	if t, ok := c.polymorphic(e.Name, args); ok {
		return t
	}
	f, known := functions[e.Name]
	for _, arg := range args {
		known = known && arg.typ.Kind != value.Array
	}
	if !known || len(args) < f.min || len(args) > f.max {
		return c.noSuchFunction(e, args)
	}
	return c.apply(f.result, f.compute, args...)
}

// polymorphic compiles the functions that depend on the types or values of their arguments.
func (c *compiler) polymorphic(name string, args []term) (term, bool) {
	switch signature := name + "/" + strconv.Itoa(len(args)); {
	case signature == "if/3":
		return c.choice(args), true
	case signature == "ifnull/2", name == "coalesce" && len(args) > 0:
		result := c.unify(args)
		return typed("coalesce("+sqlList(args)+", NULL)", result), true
	case signature == "like/2":
		var pattern string
		matches := Like(pattern)
		return c.apply(boolean, strict(func(a cells) value.Cell {
			if a[1].Text != pattern {
				pattern, matches = a[1].Text, Like(a[1].Text)
			}
			return value.Parse(boolean, strconv.FormatBool(matches(a[0].Text)))
		}), args...), true
	case signature == "abs/1" && args[0].typ.Kind.IsNumber():
		result := commonType(args[0].typ, bigint)
		return c.apply(result, strict(func(a cells) value.Cell { return value.Parse(result, strings.TrimPrefix(a[0].Text, "-")) }), args...), true
	case signature == "round/1":
		return c.cast(c.cast(args[0], value.Type{Kind: value.Decimal, Precision: value.MaxPrecision}), bigint), true
	case signature == "round/2" && args[1].known != nil:
		scale := min(max(number(*args[1].known), 0), value.MaxPrecision)
		rounded := c.cast(args[0], value.Type{Kind: value.Decimal, Precision: value.MaxPrecision, Scale: scale})
		if args[0].typ.Kind != value.Decimal {
			rounded = c.cast(rounded, double)
		}
		return rounded, true
	case signature == "hex/1" && args[0].typ.Kind.FitsInt64():
		return c.apply(value.Text, strict(func(a cells) value.Cell { return value.Of(fmt.Sprintf("%X", uint64(number(a[0])))) }), args...), true
	}
	return term{}, false
}

func (c *compiler) noSuchFunction(e *syntax.Expr, args []term) term {
	types := make([]string, len(args))
	for i, arg := range args {
		types[i] = arg.typ.SQL()
	}
	return c.fail(sqlerr.AnalysisAt(e.Span, "No matching function with signature: %s(%s)", e.Name, strings.Join(types, ", ")))
}

// Like compiles a LIKE pattern. Case counts.
func Like(pattern string) func(string) bool {
	var expression strings.Builder
	escaped := false
	for _, r := range pattern {
		switch {
		case !escaped && r == '%':
			expression.WriteString(".*")
		case !escaped && r == '_':
			expression.WriteString(".")
		case escaped || r != '\\':
			expression.WriteString(regexp.QuoteMeta(string(r)))
		}
		escaped = !escaped && r == '\\'
	}
	compiled, err := regexp.Compile("(?s)^" + expression.String() + "$")
	return func(s string) bool { return err == nil && compiled.MatchString(s) }
}

func number(c value.Cell) int {
	n, _ := strconv.Atoi(value.Parse(bigint, c.Text).Text)
	return n
}

func digest(s string) string { return fmt.Sprintf("%x", md5.Sum([]byte(s))) }

// joined skips NULLs.
func joined(a cells, separator string) string {
	var parts []string
	for _, cell := range a {
		if cell.Valid {
			parts = append(parts, cell.Text)
		}
	}
	return strings.Join(parts, separator)
}

func capped(s string) value.Cell {
	if len(s) > value.MaxLength {
		return value.Cell{}
	}
	return value.Of(s)
}

func repeat(a cells) value.Cell {
	return capped(strings.Repeat(a[0].Text, min(max(number(a[1]), 0), value.MaxLength/max(len(a[0].Text), 1)+1)))
}

func substring(a cells) value.Cell {
	runes, start := []rune(a[0].Text), number(a[1])
	if start < 0 {
		start += len(runes) + 1
	}
	if start < 1 || start > len(runes) {
		return value.Of("")
	}
	if runes = runes[start-1:]; len(a) == 3 {
		runes = runes[:min(max(number(a[2]), 0), len(runes))]
	}
	return value.Of(string(runes))
}

// convertBase is conv: unsigned, and saturating at 64 bits.
func convertBase(a cells) value.Cell {
	from, to := number(a[1]), number(a[2])
	if min(from, to) < 2 || max(from, to) > 36 {
		return value.Cell{}
	}
	n, _ := strconv.ParseUint(a[0].Text, from, 64)
	return value.Of(strings.ToUpper(strconv.FormatUint(n, to)))
}

// toBinary silently gives an empty value for text that does not decode.
func toBinary(a cells) value.Cell {
	decode := map[string]func(string) ([]byte, error){"hex": hex.DecodeString, "encode64": base64.StdEncoding.DecodeString}[a[1].Text]
	if decode == nil {
		return a[0]
	}
	raw, err := decode(a[0].Text)
	if err != nil {
		return value.Of("")
	}
	return value.Of(string(raw))
}

func formatDate(a cells) value.Cell {
	t, ok := value.ParseTime(a[0].Text)
	if !ok {
		return value.Cell{}
	}
	return value.Of(strings.NewReplacer("%Y", t.Format("2006"), "%m", t.Format("01"), "%d", t.Format("02"), "%H", t.Format("15"),
		"%i", t.Format("04"), "%s", t.Format("05"), "%S", t.Format("05"), "%T", t.Format(time.TimeOnly),
		"%f", t.Format(".000000")[1:], "%%", "%").Replace(a[1].Text))
}

func truncateDate(a cells) value.Cell {
	t, isTime := value.ParseTime(a[1].Text)
	if t, isUnit := value.TruncateTime(a[0].Text, t); isTime && isUnit {
		return value.Of(value.FormatTime(value.DateTime, t))
	}
	return value.Cell{}
}
