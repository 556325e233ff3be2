package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/store"
	"walrock/internal/starsim/syntax"
	"walrock/internal/starsim/value"
)

const maxSources = 1000 // also ends a view that reads itself

// compiler turns a query into SQLite's SQL. It remembers its first failure and carries on.
type compiler struct {
	catalog Catalog
	plan    *Plan
	sources int
	err     error
}

func (c *compiler) fail(err error) term {
	if c.err == nil {
		c.err = err
	}
	return constant(value.Cell{}, value.Type{})
}

// scope is the columns that an expression can name.
type scope struct {
	outer   *scope
	sources []source
	items   []syntax.Item // the select list, whose labels later clauses may use
}

type source struct {
	name    syntax.TableName
	alias   string // in SQLite
	columns []Column
	rows    *store.Rows
}

func (s source) matches(qualifier syntax.TableName) bool {
	return qualifier.Table == "" || qualifier.Table == s.name.Table && (qualifier.DB == "" || s.name.DB == "" || qualifier.DB == s.name.DB)
}

func (s source) column(index int) term {
	return typed(fmt.Sprintf("%s.c%d", s.alias, index), s.columns[index].Type)
}

func (c *compiler) query(q *syntax.Select, outer *scope) (string, []Column) {
	if len(q.Unions) > 0 {
		return c.union(q, outer)
	}
	in := &scope{outer: outer}
	from := c.from(q.From, in)
	items, terms := c.selectList(q.Items, in)
	sql := "SELECT "
	if q.Distinct {
		sql += "DISTINCT "
	}
	columns := make([]Column, len(items))
	for i, t := range terms {
		columns[i] = Column{items[i].Label, t.typ}
	}
	sql += outputs(terms) + from
	if q.Where != nil {
		sql += " WHERE " + c.condition(q.Where, in).sql
	}
	in.items = items
	sql += c.grouping(q, in) + c.orderLimit(q.OrderLimit, in)
	if c.plan.direct = nil; outer == nil && q.Where == nil && q.GroupBy == nil && q.Having == nil && !q.Distinct && !q.Limited && q.OrderBy == nil {
		c.plan.direct = direct(in.sources, terms)
	}
	return sql, columns
}

func outputs(terms []term) string {
	parts := make([]string, len(terms))
	for i, t := range terms {
		parts[i] = t.sql + " AS c" + strconv.Itoa(i)
	}
	return strings.Join(parts, ", ")
}

func direct(sources []source, terms []term) *directScan {
	if len(sources) != 1 || sources[0].rows == nil {
		return nil
	}
	scan, slots := &directScan{rows: sources[0].rows}, map[string]int{}
	for i, column := range scan.rows.Schema.Columns {
		slots[sources[0].column(i).sql] = column.Slot
	}
	for _, t := range terms {
		slot, isColumn := slots[t.sql]
		if !isColumn {
			return nil
		}
		scan.slots = append(scan.slots, slot)
	}
	return scan
}

// union casts each side to the common types, and orders the whole by its labels.
func (c *compiler) union(q *syntax.Select, outer *scope) (string, []Column) {
	first := *q
	first.Unions, first.OrderLimit = nil, syntax.OrderLimit{}
	sides := append([]syntax.Union{{Query: &first}}, q.Unions...)
	texts, terms := make([]string, len(sides)), make([][]term, len(sides))
	var columns []Column
	for i, side := range sides {
		in := &scope{outer: outer}
		texts[i] = c.from([]syntax.Source{{Query: side.Query}}, in)
		if i == 0 {
			columns = slices.Clone(in.sources[0].columns)
		} else if len(columns) != len(in.sources[0].columns) {
			c.fail(sqlerr.Analysis("Operands have unequal number of columns"))
			return "", columns
		}
		for j := range columns {
			terms[i] = append(terms[i], in.sources[0].column(j))
			columns[j].Type = commonType(columns[j].Type, terms[i][j].typ)
		}
	}
	sql := ""
	for i, side := range sides {
		for j := range columns {
			terms[i][j] = c.cast(terms[i][j], columns[j].Type)
		}
		sql += " " + side.Operator + " SELECT " + outputs(terms[i]) + texts[i]
	}
	in := &scope{sources: []source{{alias: "u", columns: columns}}}
	in.items, _ = c.selectList([]syntax.Item{{Expr: &syntax.Expr{Kind: syntax.Star}}}, in)
	c.plan.direct = nil
	return "SELECT * FROM (" + sql + ") AS u" + c.orderLimit(q.OrderLimit, in), columns
}

func (c *compiler) from(sources []syntax.Source, in *scope) string {
	sql := ""
	for _, s := range sources {
		c.sources++
		bound := source{name: s.Table, alias: "s" + strconv.Itoa(c.sources)}
		if s.Alias != "" {
			bound.name = syntax.TableName{Table: s.Alias}
		}
		sql += " " + cmp.Or(s.Join, "FROM") + " " + c.relation(s, &bound, in.outer) + " AS " + bound.alias
		if in.sources = append(in.sources, bound); s.On != nil {
			sql += " ON " + c.condition(s.On, in).sql
		}
	}
	return sql
}

func (c *compiler) relation(s syntax.Source, bound *source, outer *scope) (sql string) {
	var err error
	if c.sources > maxSources {
		err = sqlerr.NotSimulated("a query of so many tables")
	} else if s.Query == nil {
		bound.rows, s.Query, err = c.catalog.Relation(s.Table)
	}
	switch {
	case err != nil:
		return c.fail(err).sql
	case s.Query != nil:
		sql, bound.columns = c.query(s.Query, outer)
		return "(" + sql + ")"
	}
	for _, column := range bound.rows.Schema.Columns {
		bound.columns = append(bound.columns, Column{column.Name, column.Type})
	}
	c.plan.tables = append(c.plan.tables, bound.rows)
	return "t" + strconv.Itoa(len(c.plan.tables)-1)
}

// selectList expands each star.
func (c *compiler) selectList(list []syntax.Item, in *scope) (items []syntax.Item, terms []term) {
	for _, item := range list {
		if item.Expr.Kind != syntax.Star {
			items, terms = append(items, item), append(terms, c.expr(item.Expr, in))
			continue
		}
		before := len(items)
		for _, s := range in.sources {
			for i, column := range s.columns {
				if s.matches(item.Expr.Qualifier) {
					items = append(items, syntax.Item{Expr: &syntax.Expr{Kind: syntax.Column, Name: column.Name, Qualifier: s.name}, Label: column.Name})
					terms = append(terms, s.column(i))
				}
			}
		}
		if len(items) == before {
			c.fail(sqlerr.Analysis("SELECT * not allowed in queries without FROM clause"))
		}
	}
	return items, terms
}

// selected resolves a position or a label of the select list.
func (c *compiler) selected(e *syntax.Expr, in *scope) *syntax.Expr {
	if e.Kind == syntax.Literal && e.Type.Kind.IsInteger() {
		if n, _ := strconv.Atoi(e.Value.Text); n >= 1 && n <= len(in.items) {
			return in.items[n-1].Expr
		}
		c.fail(sqlerr.Analysis("position %s is not in select list", e.Value.Text))
	}
	if item := in.labelled(e); item != nil {
		return item
	}
	return e
}

func (s *scope) labelled(e *syntax.Expr) *syntax.Expr {
	for _, item := range s.items {
		if e.Kind == syntax.Column && e.Qualifier.Table == "" && strings.EqualFold(item.Label, e.Name) {
			return item.Expr
		}
	}
	return nil
}

// sortKey hides a constant, because SQLite would take a number for a position.
func (c *compiler) sortKey(e *syntax.Expr, in *scope, clause string) string {
	t := c.expr(c.selected(e, in), in)
	if t.typ.Innermost().Kind == value.JSON {
		c.fail(sqlerr.Analysis("Type (nested) percentile/hll/bitmap/json/struct/map not support %s", clause))
	}
	if t.known != nil {
		return "NULL"
	}
	return t.sql
}

func (c *compiler) orderLimit(w syntax.OrderLimit, in *scope) string {
	var keys []string
	for _, o := range w.OrderBy {
		key := c.sortKey(o.Expr, in, "order-by")
		if o.Descending {
			key += " DESC"
		}
		keys = append(keys, key+" "+o.Nulls)
	}
	sql := ""
	if keys != nil {
		sql = " ORDER BY " + strings.Join(keys, ", ")
	}
	if w.Limited {
		sql += fmt.Sprintf(" LIMIT %d OFFSET %d", w.Limit, w.Offset)
	}
	return sql
}
