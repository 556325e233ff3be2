package frontend

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"walrock/internal/starsim/engine"
	"walrock/internal/starsim/store"
	"walrock/internal/starsim/syntax"
	"walrock/internal/starsim/value"
)

// listing is the rows of a SHOW statement or of a view in information_schema.
type listing struct {
	columns []engine.Column
	rows    [][]value.Cell
}

var typeMarks = map[string]value.Kind{"": value.Varchar, "int": value.Int, "bigint": value.BigInt, "datetime": value.DateTime}

// newListing takes names such as "Name Rows:bigint". A tilde stands for a space.
func newListing(columns string) *listing {
	l := &listing{}
	for column := range strings.FieldsSeq(columns) {
		name, mark, _ := strings.Cut(column, ":")
		l.columns = append(l.columns, engine.Column{Name: strings.ReplaceAll(name, "~", " "), Type: value.Type{Kind: typeMarks[mark]}})
	}
	return l
}

// add appends a row of cells, nils and printable values. Missing ones at the end are NULL.
func (l *listing) add(values ...any) {
	row := make([]value.Cell, len(l.columns))
	for i, v := range values {
		if cell, isCell := v.(value.Cell); isCell {
			row[i] = cell
		} else if v != nil {
			row[i] = value.Of(fmt.Sprint(v))
		}
	}
	l.rows = append(l.rows, row)
}

func nullIf(condition bool, v any) any {
	if condition {
		return nil
	}
	return v
}

func schemaOf(columns []engine.Column) *store.Schema {
	schema := &store.Schema{}
	for i, c := range columns {
		schema.Insert(i, store.Column{Name: c.Name, Type: c.Type, Nullable: true}, value.Cell{})
	}
	return schema
}

// table returns the rows as a table that keeps their order.
func (l *listing) table() (*store.Rows, error) {
	batch := &store.Batch{Schema: schemaOf(l.columns)}
	for i, row := range l.rows {
		if err := batch.Add(row, false); err != nil {
			return nil, err
		}
		batch.Rows[i].Key = string(store.AppendKey(nil, value.BigInt, strconv.Itoa(i)))
	}
	rows := store.NewRows(batch.Schema)
	rows.Apply(batch)
	return rows, nil
}

// listingCatalog lets the engine filter and sort a listing.
type listingCatalog struct {
	catalog
	list *listing
}

func (c listingCatalog) Relation(syntax.TableName) (*store.Rows, *syntax.Select, error) {
	rows, err := c.list.table()
	return rows, nil, err
}

// present applies the LIKE, WHERE, ORDER BY and LIMIT of a SHOW statement.
func (s *Session) present(l *listing, st *syntax.Show) (Result, error) {
	if st.Like != nil {
		matches := engine.Like(*st.Like)
		l.rows = slices.DeleteFunc(l.rows, func(row []value.Cell) bool { return !matches(row[0].Text) })
	}
	return s.query(selectAll(syntax.TableName{}, st.Where, st.OrderLimit), listingCatalog{catalog{Session: s}, l})
}

func selectAll(table syntax.TableName, where *syntax.Expr, orderLimit syntax.OrderLimit) *syntax.Select {
	star := &syntax.Expr{Kind: syntax.Star, Qualifier: table}
	return &syntax.Select{Items: []syntax.Item{{Expr: star}}, From: []syntax.Source{{Table: table}}, Where: where, OrderLimit: orderLimit}
}

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
