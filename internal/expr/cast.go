package expr

import (
	"encoding/hex"
	"errors"
	"maps"
	"slices"

	"walrock/internal/change"
	"walrock/internal/expr/syntax"
)

var castKinds = map[string]change.Kind{
	"VARCHAR": change.Text, "CHAR": change.Text, "STRING": change.Text,
	"CHARACTER": change.Text, "CHARACTER VARYING": change.Text, "CHAR VARYING": change.Text,
	"BOOLEAN": change.Bool, "TINYINT": change.Int8, "SMALLINT": change.Int16,
	"INT": change.Int32, "INTEGER": change.Int32, "BIGINT": change.Int64,
	"FLOAT": change.Float32, "REAL": change.Float32, "DOUBLE": change.Float64, "DOUBLE PRECISION": change.Float64,
	"DECIMAL": change.Decimal, "NUMERIC": change.Decimal, "DEC": change.Decimal,
	"DATE": change.Date, "TIME": change.Time, "TIMESTAMP": change.Timestamp, "TIMESTAMP_LTZ": change.Instant,
	"VARBINARY": change.Bytes, "BINARY": change.Bytes, "BYTES": change.Bytes,
}

const (
	// flinkPrecision is the most digits that Flink declares, and those of a plain DECIMAL.
	flinkPrecision = 19
	// maxCastPrecision is the most that PostgreSQL lets a column declare.
	maxCastPrecision = 1000
)

// target resolves the type of a CAST. As in Flink, only a DECIMAL's sizes have any effect.
func (c *compiler) target(name syntax.TypeName) change.Type {
	kind, ok := castKinds[name.Name]
	t := change.Type{Kind: kind}
	switch {
	case !ok:
		c.refuse("there is no type %s%s", name.Name, suggestion(name.Name, slices.Collect(maps.Keys(castKinds))))
	case len(name.Sizes) > 2 || len(name.Sizes) == 2 && kind != change.Decimal:
		c.refuse("%s has too many sizes", name)
	case kind == change.Decimal && len(name.Sizes) == 0:
		c.depart(departsPlainDecimal)
		t.Precision = flinkPrecision
	case kind == change.Decimal:
		sizes := append(slices.Clone(name.Sizes), 0)
		t.Precision, t.Scale = sizes[0], sizes[1]
		if t.Precision < 1 || t.Precision > maxCastPrecision || t.Scale > t.Precision {
			c.refuse("a DECIMAL has 1 to %d digits, and no more of them after the point than in all", maxCastPrecision)
		}
	case kind == change.Time || kind == change.Timestamp || kind == change.Instant:
		t.Scale = 6
	}
	return t
}

func (c *compiler) cast(n *syntax.Node) *term {
	from, to := c.compile(n.Args[0]), c.target(n.Type)
	if c.err != nil {
		return from
	}
	try := n.Text == "TRY_CAST"
	if from.typ.Kind == to.Kind && (isMoment(to) || to.Kind == change.Time) {
		to.Scale = from.typ.Scale
	}
	if isInteger(to) && !try && !from.constant && mayOverflow(from.typ, to) {
		c.depart(departsCastOverflow)
	}
	if to.Precision > flinkPrecision {
		c.depart(departsDecimal)
	}
	if from.typ.Kind == change.Bytes && to.Kind == change.Text {
		c.depart(departsBytesText)
	}
	return c.conversion(from, to, castRules{try: try, overflowIsNull: try || to.Kind == change.Decimal})
}

func mayOverflow(from, to change.Type) bool {
	if isInteger(from) {
		return kinds[from.Kind].rank > kinds[to.Kind].rank
	}
	s, bounded := shapeOf(from)
	return from.Kind != change.Bool && (!bounded || s.whole >= kinds[to.Kind].digits)
}

// castRules are where CAST, TRY_CAST and the conversions that need neither differ.
type castRules struct {
	try            bool // text is read strictly, and every failure is NULL
	overflowIsNull bool
}

// convert changes a term's type where the language does so unasked.
func (c *compiler) convert(t *term, to change.Type) *term { return c.conversion(t, to, castRules{}) }

func (c *compiler) conversion(t *term, to change.Type, rules castRules) *term {
	switch {
	case t.typ.Kind == untyped || c.err != nil:
		return null(to)
	case to.Kind == change.Text:
		return c.text(t)
	case holdsAsIs(t.typ, to):
		return t.as(to)
	case t.typ.Name == "interval" && isNumber(to):
		return c.refuse("an interval column is text here, such as 1 day 02:00:00, and not Flink's count of microseconds")
	case isTextual(t.typ):
		t = c.text(t)
	}
	if t.typ.Kind == change.Text && !t.constant && (to.Kind == change.Timestamp || to.Kind == change.Instant) {
		c.zone() // whether the text has an offset is known only of a constant
	}
	op := c.converter(t.typ, to, rules)
	if op == nil {
		return c.refuse("%s cannot be converted to %s", typeName(t.typ), typeName(to))
	}
	return c.unary(to, t, func(out, in *value) error {
		err := op(out, in)
		if err != nil && (rules.overflowIsNull && errors.Is(err, errRange) || rules.try && !errors.Is(err, errTooLong)) {
			return errNull
		}
		return err
	})
}

// holdsAsIs reports whether every value of one type is, unchanged and with the same text, a value of another.
func holdsAsIs(from, to change.Type) bool {
	switch {
	case isInteger(from) && isInteger(to):
		return kinds[from.Kind].rank <= kinds[to.Kind].rank
	case from.Kind == change.Decimal && to.Kind == change.Decimal:
		s, bounded := shapeOf(from)
		// At the most digits, a computed type may understate its value.
		roomy := s.whole+s.scale <= to.Precision && (from.Name != "" || from.Precision < maxPrecision)
		return to.Precision == 0 || bounded && s.scale == to.Scale && roomy
	}
	return from.Kind == to.Kind
}

// text is what Flink's CAST to VARCHAR gives.
func (c *compiler) text(t *term) *term {
	write := javaWriter(t.typ)
	switch {
	case t.typ == variantType:
		return c.variantText(t)
	case write == nil:
		return t.as(textType)
	case t.verbatim && (isInteger(t.typ) || t.typ.Kind == change.Decimal):
		return c.undecoded(t)
	}
	return c.spell(t, write)
}

// converter is nil if there is no such conversion.
func (c *compiler) converter(from, to change.Type, rules castRules) operation {
	numeric := isNumber(from) || from.Kind == change.Bool
	switch {
	case isMoment(to) || to.Kind == change.Time:
		return c.timeConverter(from, to)
	case from.Kind == change.Text && to.Kind == change.Bytes:
		m := c.machine
		return func(out, in *value) error { return m.keep(out, appendBytes(m.text, in.text)) }
	case from.Kind == change.Text && to.Kind == change.Bool:
		return textToBool(rules.try)
	case from.Kind == change.Text && isNumber(to):
		return textToNumber(to, rules.try)
	case numeric && to.Kind == change.Bool:
		return func(out, in *value) error { // the fields that the type does not use are zero
			out.whole = truth(in.whole != 0 || in.float != 0 || in.decimal.Sign() != 0).whole
			return nil
		}
	case numeric && isNumber(to):
		return numberConverter(from, to)
	}
	return nil
}

func appendBytes(dst, raw []byte) []byte { return hex.AppendEncode(append(dst, `\x`...), raw) }
