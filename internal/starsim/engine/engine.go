// Package engine answers SELECT. It types a query by StarRocks' rules and hands it to SQLite,
// which joins, groups and sorts over snapshots. Casts, arithmetic and functions call back into
// Go, so that decimals, LARGEINT and dates stay exact.
package engine

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"walrock/internal/starsim/store"
	"walrock/internal/starsim/syntax"
	"walrock/internal/starsim/value"
)

// Catalog is what a query's names mean to its session.
type Catalog interface {
	// Relation returns a snapshot of a table, or else the query of a view.
	Relation(name syntax.TableName) (*store.Rows, *syntax.Select, error)
	// Constant returns the literal for a variable, or for a function of the session such as
	// current_user(). It returns nil for any other function.
	Constant(e *syntax.Expr) (*syntax.Expr, error)
}

// Column is a column of a result.
type Column struct {
	Name string
	Type value.Type
}

// Plan is a checked query with the snapshots that it reads. Running it needs no lock.
type Plan struct {
	Columns   []Column
	sql       string
	tables    []*store.Rows
	callbacks []callback
	direct    *directScan
}

// directScan answers a query that only picks columns, at several times SQLite's speed.
type directScan struct {
	rows  *store.Rows
	slots []int
}

// Compile checks a query. Errors are those of StarRocks' analyzer.
func Compile(q *syntax.Select, catalog Catalog) (*Plan, error) {
	c := &compiler{catalog: catalog, plan: &Plan{}}
	c.plan.sql, c.plan.Columns = c.query(q, nil)
	return c.plan, c.err
}

// Run passes each row to emit, which must not keep the slice.
func (p *Plan) Run(ctx context.Context, emit func([]value.Cell) error) error {
	if p.direct != nil {
		return p.direct.run(emit)
	}
	rows, release, err := p.open(ctx)
	defer release()
	if err != nil {
		return err
	}
	values, cells := make([]driver.Value, len(p.Columns)), make([]value.Cell, len(p.Columns))
	for err == nil {
		if err = rows.Next(values); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("running the query: %w", err)
		}
		for i, v := range values {
			cells[i] = fromSQLite(p.Columns[i].Type.Kind, v)
		}
		err = emit(cells)
	}
	return err
}

func (d *directScan) run(emit func([]value.Cell) error) error {
	bySlot, cells := make([]value.Cell, len(d.rows.Schema.Fill)), make([]value.Cell, len(d.slots))
	for cursor := d.rows.Seek(""); cursor.Valid(); cursor.Next() {
		d.rows.Schema.Decode(cursor.Row(), bySlot)
		for i, slot := range d.slots {
			cells[i] = bySlot[slot]
		}
		if err := emit(cells); err != nil {
			return err
		}
	}
	return nil
}

// toSQLite leaves NaN as text, because SQLite would turn it into NULL.
func toSQLite(kind value.Kind, c value.Cell) driver.Value {
	switch {
	case !c.Valid:
		return nil
	case kind.FitsInt64():
		n, _ := strconv.ParseInt(c.Text, 10, 64)
		return n
	case kind.IsFloat():
		if f, _ := strconv.ParseFloat(c.Text, 8*kind.Bytes()); !math.IsNaN(f) {
			return f
		}
	}
	return c.Text
}

func fromSQLite(kind value.Kind, v driver.Value) value.Cell {
	switch v := v.(type) {
	case int64:
		return value.Of(strconv.FormatInt(v, 10))
	case float64:
		return value.Of(value.FormatFloat(kind, v))
	case string:
		return value.Of(v)
	}
	return value.Cell{}
}
