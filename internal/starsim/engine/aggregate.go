package engine

import (
	"database/sql/driver"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
	"modernc.org/sqlite"

	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/syntax"
	"walrock/internal/starsim/value"
)

func isAggregate(e *syntax.Expr) bool {
	return e.Kind == syntax.Call && slices.Contains([]string{"count", "sum", "avg", "min", "max", "any_value"}, e.Name)
}

func hasAggregate(e *syntax.Expr) bool {
	return isAggregate(e) || slices.ContainsFunc(e.Args, hasAggregate)
}

func sameExpr(a, b *syntax.Expr) bool {
	return a.Kind == b.Kind && strings.EqualFold(a.Name, b.Name) && a.Value == b.Value && a.Query == b.Query &&
		a.Type.Equal(b.Type) && slices.EqualFunc(a.Args, b.Args, sameExpr)
}

// grouping compiles GROUP BY and HAVING. Unlike SQLite, StarRocks refuses an ungrouped column.
func (c *compiler) grouping(q *syntax.Select, in *scope) string {
	var groups []*syntax.Expr
	var keys []string
	for _, e := range q.GroupBy {
		groups, keys = append(groups, c.selected(e, in)), append(keys, c.sortKey(e, in, "group-by"))
	}
	if groups != nil || slices.ContainsFunc(in.items, func(item syntax.Item) bool { return hasAggregate(item.Expr) }) {
		for _, item := range in.items {
			if !grouped(item.Expr, groups) {
				c.fail(sqlerr.AnalysisAt(item.Expr.Span, "'%s' must be an aggregate expression or appear in GROUP BY clause", item.Label))
			}
		}
	}
	sql := ""
	if keys != nil {
		sql = " GROUP BY " + strings.Join(keys, ", ")
	}
	if q.Having != nil {
		sql += " HAVING " + c.condition(q.Having, in).sql
	}
	return sql
}

func grouped(e *syntax.Expr, groups []*syntax.Expr) bool {
	if isAggregate(e) || slices.ContainsFunc(groups, func(g *syntax.Expr) bool { return sameExpr(e, g) }) {
		return true
	}
	return e.Kind != syntax.Column && !slices.ContainsFunc(e.Args, func(arg *syntax.Expr) bool { return !grouped(arg, groups) })
}

func (c *compiler) aggregate(e *syntax.Expr, args []term) term {
	if e.Name == "count" && len(args) == 0 {
		return typed("count(*)", bigint)
	}
	if len(args) != 1 || e.Name != "count" && args[0].typ.Kind >= value.JSON {
		return c.noSuchFunction(e, args)
	}
	if hasAggregate(e.Args[0]) {
		return c.fail(sqlerr.NotSimulated("an aggregate within another"))
	}
	arg := args[0]
	over := func(function string, t term, result value.Type) term {
		if e.Distinct {
			return typed(function+"(DISTINCT "+t.sql+")", result)
		}
		return typed(function+"("+t.sql+")", result)
	}
	exact := arg.typ.Kind == value.Decimal || arg.typ.Kind == value.LargeInt
	switch {
	case e.Name == "count":
		return over("count", arg, bigint)
	case e.Name == "min" || e.Name == "any_value":
		return over("min", arg, arg.typ)
	case e.Name == "max":
		return over("max", arg, arg.typ)
	case e.Name == "sum" && arg.typ.Kind.FitsInt64():
		return over("sum", arg, bigint)
	case !exact:
		return over(e.Name, c.cast(arg, double), double)
	}
	total := c.cast(over("exact_sum", arg, value.Text), widest(arg.typ))
	if e.Name == "sum" {
		return total
	}
	return c.arithmetic("/", total, over("count", arg, bigint))
}

// exactSum adds numbers that SQLite holds as text.
type exactSum struct {
	total decimal.Decimal
	any   bool
}

func newExactSum(sqlite.FunctionContext) (sqlite.AggregateFunction, error) { return &exactSum{}, nil }

func (s *exactSum) Step(_ *sqlite.FunctionContext, args []driver.Value) error {
	text, isText := args[0].(string)
	if !isText {
		return nil
	}
	d, err := decimal.NewFromString(text)
	s.total, s.any = s.total.Add(d), true
	return err
}

func (s *exactSum) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	return toSQLite(value.Varchar, value.Cell{Text: s.total.String(), Valid: s.any}), nil
}

func (*exactSum) WindowInverse(*sqlite.FunctionContext, []driver.Value) error {
	return sqlerr.NotSimulated("window functions")
}

func (*exactSum) Final(*sqlite.FunctionContext) {}
