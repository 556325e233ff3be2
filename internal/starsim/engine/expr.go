package engine

import (
	"strings"

	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/store"
	"walrock/internal/starsim/syntax"
	"walrock/internal/starsim/value"
)

// Scalar returns the value of an expression that names no column. catalog may be nil.
func Scalar(e *syntax.Expr, catalog Catalog) (value.Cell, value.Type, error) {
	if e.Kind == syntax.Literal {
		return e.Value, e.Type, nil
	}
	if catalog == nil {
		catalog = emptyCatalog{}
	}
	c := &compiler{catalog: catalog, plan: &Plan{}}
	t := c.expr(e, &scope{})
	if t.known == nil {
		t = c.fail(sqlerr.NotSimulated("conditions and subqueries in a constant"))
	}
	return *t.known, t.typ, c.err
}

type emptyCatalog struct{}

func (emptyCatalog) Relation(syntax.TableName) (*store.Rows, *syntax.Select, error) {
	return nil, nil, sqlerr.Analysis("No table can be read here")
}

func (emptyCatalog) Constant(*syntax.Expr) (*syntax.Expr, error) { return nil, nil }

func (c *compiler) expr(e *syntax.Expr, in *scope) term {
	switch e.Kind {
	case syntax.Literal:
		return constant(e.Value, e.Type)
	case syntax.Column:
		return c.column(e, in)
	case syntax.Star:
		return c.fail(sqlerr.Syntax(e.Span, "Unexpected input '*'"))
	case syntax.Subquery:
		return c.subquery(e, in)
	case syntax.Variable, syntax.Call:
		if literal, err := c.catalog.Constant(e); err != nil {
			return c.fail(err)
		} else if literal != nil {
			return constant(literal.Value, literal.Type)
		}
	default:
	}
	args := make([]term, len(e.Args))
	for i, arg := range e.Args {
		args[i] = c.expr(arg, in)
	}
	return c.compose(e, args)
}

func (c *compiler) compose(e *syntax.Expr, args []term) term {
	switch e.Kind {
	case syntax.Operator:
		return c.operator(e.Name, args)
	case syntax.Case:
		return c.choice(args)
	case syntax.ArrayOf:
		return c.array(args)
	case syntax.Cast:
		if !value.CanCast(args[0].typ, e.Type) {
			return c.fail(sqlerr.AnalysisAt(e.Span, "Invalid type cast from %s to %s in sql `%s`", args[0].typ.SQL(), e.Type.SQL(), e.Args[0].Name))
		}
		return c.cast(args[0], e.Type)
	default:
		return c.call(e, args)
	}
}

func (c *compiler) condition(e *syntax.Expr, in *scope) term { return c.cast(c.expr(e, in), boolean) }

func (c *compiler) column(e *syntax.Expr, in *scope) term {
	for s := in; s != nil; s = s.outer {
		var found []term
		for _, source := range s.sources {
			for i, column := range source.columns {
				if strings.EqualFold(column.Name, e.Name) && source.matches(e.Qualifier) {
					found = append(found, source.column(i))
				}
			}
		}
		switch item := s.labelled(e); {
		case len(found) == 1:
			return found[0]
		case len(found) > 1:
			return c.fail(sqlerr.Analysis("Column '%s' is ambiguous", e.Name))
		case item != nil:
			return c.expr(item, &scope{outer: s.outer, sources: s.sources})
		}
	}
	return c.fail(sqlerr.Analysis("Column '`%s`' cannot be resolved", e.Name))
}

func (c *compiler) subquery(e *syntax.Expr, in *scope) term {
	inner := &scope{outer: in}
	from := c.from([]syntax.Source{{Query: e.Query}}, inner)
	if e.Name == "EXISTS" {
		return typed("EXISTS (SELECT 1"+from+")", boolean)
	}
	if len(inner.sources[0].columns) != 1 {
		return c.fail(sqlerr.Analysis("Scalar subquery should output one column"))
	}
	output := inner.sources[0].column(0)
	if e.Name == "" {
		return typed("(SELECT "+output.sql+from+")", output.typ)
	}
	sides := c.comparable([]term{c.expr(e.Args[0], in), output})
	return typed("("+sides[0].sql+" IN (SELECT "+sides[1].sql+from+"))", boolean)
}

func (c *compiler) operator(name string, args []term) term {
	switch name {
	case "+", "-", "*", "/", "%":
		return c.arithmetic(name, args[0], args[1])
	case "AND", "OR":
		return typed(c.balanced(name, args), boolean)
	case "NOT":
		return typed("(NOT "+c.cast(args[0], boolean).sql+")", boolean)
	case "IS NULL", "IS NOT NULL":
		return typed("("+args[0].sql+" "+name+")", boolean)
	}
	sides := c.comparable(args)
	right := sides[1].sql
	switch name {
	case "IN":
		right = "(" + sqlList(sides[1:]) + ")"
	case "BETWEEN":
		right += " AND " + sides[2].sql
	case "<=>":
		name = "IS"
	}
	return typed("("+sides[0].sql+" "+name+" "+right+")", boolean)
}

// balanced keeps a long chain within SQLite's limit on the depth of an expression.
func (c *compiler) balanced(operator string, args []term) string {
	if len(args) == 1 {
		return c.cast(args[0], boolean).sql
	}
	half := len(args) / 2
	return "(" + c.balanced(operator, args[:half]) + " " + operator + " " + c.balanced(operator, args[half:]) + ")"
}

// choice compiles pairs of condition and result, followed by the result for no match.
func (c *compiler) choice(args []term) term {
	last := len(args) - 1
	result := args[last].typ
	for i := 1; i < last; i += 2 {
		result = commonType(result, args[i].typ)
	}
	var branches strings.Builder
	for i := 0; i < last; i += 2 {
		branches.WriteString(" WHEN " + c.cast(args[i], boolean).sql + " THEN " + c.cast(args[i+1], result).sql)
	}
	return typed("CASE"+branches.String()+" ELSE "+c.cast(args[last], result).sql+" END", result)
}

func (c *compiler) unify(args []term) (common value.Type) {
	for _, arg := range args {
		common = commonType(common, arg.typ)
	}
	for i := range args {
		args[i] = c.cast(args[i], common)
	}
	return common
}

func (c *compiler) array(args []term) term {
	elem := c.unify(args)
	return c.apply(value.Type{Kind: value.Array, Elem: &elem}, func(cells []value.Cell) value.Cell { return value.FormatArray(elem, cells) }, args...)
}
