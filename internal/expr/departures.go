package expr

import (
	"slices"

	"walrock/internal/expr/syntax"
)

// The ways in which a result can differ from one that Flink CDC 3.6 gives.
// docs/transforms.md has the same list, and the recorded expressions hold it complete.
const (
	departsNullPredicate = "A comparison with NULL is NULL; Flink gives false."
	departsNullNegation  = "<>, NOT IN and NOT BETWEEN are never true of NULL; in Flink they are."
	departsEquality      = "Values of different types are equal when their values are; in Flink a BIGINT never equals 1, nor a DECIMAL 1.5."
	departsMixedText     = "Text compared with another type is read as that type; Flink finds it unequal, or drops its fraction."
	departsExactOrder    = "Numbers of different types are compared exactly; Flink rounds both to 15 or so digits."
	departsTextOrder     = "Text is ordered by code point; Flink orders emoji and other characters past U+FFFF differently."
	departsParentheses   = "Parentheses and IF group as written; Flink loses their grouping."
	departsLike          = "LIKE takes an SQL pattern, with % and _; Flink searches for it as a regular expression, as REGEXP does here."
	departsOverflow      = "Arithmetic that overflows is an error; Flink wraps around, or gives Infinity."
	departsFloatZero     = "A floating-point division by zero is an error; Flink gives Infinity or NaN."
	departsDecimal       = "Decimals are exact, with up to 38 digits; Flink keeps 19, computes literals as doubles and can misplace the point."
	departsConcat        = "Text joined with NULL is NULL; Flink writes the word null."
	departsCodePoints    = "An emoji or other character past U+FFFF counts as one; Flink counts two, and can cut it in half."
	departsTrim          = "TRIM obeys its side and its characters; Flink ignores both."
	departsRegexp        = "In a regular expression, $ does not match before a final line break, nor an empty match follow another match; in Flink they do."
	departsBadRegexp     = "A regular expression that is not valid is an error; Flink gives NULL."
	departsCastOverflow  = "A value that does not fit the integer type of a CAST is an error; Flink gives another number."
	departsPlainDecimal  = "A CAST to DECIMAL with no size holds 19 digits; Flink gives NULL above 10."
	departsBareNumeric   = "A numeric with no declared size is read as its value; Flink can read it as NULL."
	departsBytesText     = "Bytes as text are hexadecimal, as in PostgreSQL; Flink does not give their contents."
	departsFraction      = "S in a date pattern is a digit of the second's fraction; Flink takes it as a count of milliseconds."
	departsShortYear     = "A two-digit year is read as 1950 to 2049; Flink's range moves with today's date."
	departsUnreadable    = "UNIX_TIMESTAMP of text that it cannot read is NULL; Flink gives -9223372036854775808."
	departsMomentAsText  = "A date or timestamp given to a function that reads text is taken as it is; Flink fails to read it."
	departsTimeShift     = "TIMESTAMPADD keeps microseconds, and moves a TIMESTAMP with no regard to clock changes; Flink cuts to milliseconds and uses the pipeline's zone."
	departsTimeSpan      = "TIMESTAMPDIFF counts microseconds, spans over 68 years, and no clock changes between TIMESTAMPs; Flink does otherwise on all three."
	departsJSONText      = "Parsed JSON keeps its numbers as written; Flink rewrites them."
	departsEncoding      = "Column %s (%s) is read as PostgreSQL's text; Flink has another form for it."
)

// encodedByFlink names the text-like types that Flink's source does not hand on as PostgreSQL prints them.
var encodedByFlink = map[string]bool{
	"interval": true, "timetz": true, "bit": true, "varbit": true,
	"hstore": true, "point": true, "geometry": true, "geography": true,
}

func (c *compiler) depart(sentence string) {
	if !slices.Contains(c.departures, sentence) {
		c.departures = append(c.departures, sentence)
	}
}

// javaOperators are those that Flink writes as Java's own, with no parentheses around their operands.
var javaOperators = map[string]bool{
	"+": true, "-": true, "*": true, "/": true, "%": true,
	"AND": true, "OR": true, "NOT": true, "IS TRUE": true, "IS FALSE": true,
}

func isIf(n *syntax.Node) bool { return n.Kind == syntax.Call && n.Text == "IF" }

// losesParentheses reports whether an operator means something else without the parentheses around an operand.
func losesParentheses(n *syntax.Node) bool {
	if !javaOperators[n.Text] {
		return false
	}
	for i, arg := range n.Args {
		regroups := arg.Binding() < n.Binding() || arg.Binding() == n.Binding() && i > 0 && arg.Text != "AND" && arg.Text != "OR"
		if isIf(arg) || arg.Kind == syntax.Infix && javaOperators[arg.Text] && regroups {
			return true
		}
	}
	return false
}
