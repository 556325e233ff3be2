package engine

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"hash/maphash"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"modernc.org/sqlite"
	"modernc.org/sqlite/vtab"

	"walrock/internal/starsim/store"
	"walrock/internal/starsim/value"
)

// SQLite can pass only numbers and text to its extensions, so a running plan is found by number.
var (
	running  sync.Map
	lastPlan atomic.Int64
	keySeed  = maphash.MakeSeed()
)

// planNumber stands in a plan's SQL for its number. No user text reaches that SQL unencoded.
const planNumber = "$plan"

func runningPlan(number int64) *Plan {
	plan, _ := running.Load(number)
	return plan.(*Plan)
}

var sqliteDriver = sync.OnceValues(func() (*sqlite.Driver, error) {
	d := &sqlite.Driver{}
	return d, errors.Join(
		d.RegisterModule("snapshot", module{}),
		d.RegisterCollationUtf8("exact", value.CompareExact),
		d.RegisterDeterministicScalarFunction("callback", -1, invoke),
		d.RegisterFunction("exact_sum", &sqlite.FunctionImpl{NArgs: 1, MakeAggregate: newExactSum}),
	)
})

// open starts the query in a database of its own. release must be called, even after an error.
func (p *Plan) open(ctx context.Context) (rows driver.Rows, release func(), err error) {
	number := lastPlan.Add(1)
	running.Store(number, p)
	var conn driver.Conn
	release = func() {
		if rows != nil {
			_ = rows.Close()
		}
		if conn != nil {
			_ = conn.Close()
		}
		running.Delete(number)
	}
	d, err := sqliteDriver()
	if err != nil {
		return nil, release, err
	}
	if conn, err = d.Open(":memory:"); err != nil {
		return nil, release, err
	}
	setup := "PRAGMA temp_store = MEMORY;"
	for i := range p.tables {
		setup += fmt.Sprintf("CREATE VIRTUAL TABLE t%d USING snapshot(%d, %d);", i, number, i)
	}
	if _, err = conn.(driver.ExecerContext).ExecContext(ctx, setup, nil); err != nil {
		return nil, release, err
	}
	rows, err = conn.(driver.QueryerContext).QueryContext(ctx, strings.ReplaceAll(p.sql, planNumber, strconv.FormatInt(number, 10)), nil)
	return rows, release, err
}

// callback is a function of a plan. SQLite calls it as callback(plan, index, arguments...).
type callback struct {
	arguments []value.Kind
	result    value.Kind
	compute   func([]value.Cell) value.Cell
}

func invoke(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	f := &runningPlan(args[0].(int64)).callbacks[args[1].(int64)]
	cells := make([]value.Cell, len(f.arguments))
	for i, kind := range f.arguments {
		cells[i] = fromSQLite(kind, args[2+i])
	}
	return toSQLite(f.result, f.compute(cells)), nil
}

// module shows a snapshot to SQLite as a table with columns c0, c1 and so on.
type module struct{}

func (m module) Create(ctx vtab.Context, args []string) (vtab.Table, error) {
	return m.Connect(ctx, args)
}

func (module) Connect(ctx vtab.Context, args []string) (vtab.Table, error) {
	var number, index int64
	if _, err := fmt.Sscan(strings.Join(args[len(args)-2:], " "), &number, &index); err != nil {
		return nil, err
	}
	rows := runningPlan(number).tables[index]
	names := make([]string, len(rows.Schema.Columns))
	for i := range names {
		names[i] = "c" + strconv.Itoa(i)
	}
	return table{rows}, ctx.Declare("CREATE TABLE t(" + strings.Join(names, ",") + ")")
}

type table struct{ rows *store.Rows }

// BestIndex seeks by as many leading key columns as are compared for equality.
func (t table) BestIndex(info *vtab.IndexInfo) error {
	schema := t.rows.Schema
	info.EstimatedRows = int64(t.rows.Len()) + 1e6
	for key := 0; key < schema.Keys && schema.Columns[key].Type.Kind != value.LargeInt; key++ {
		found := false
		for i := range info.Constraints {
			if c := &info.Constraints[i]; !found && c.Usable && c.Op == vtab.OpEQ && c.Column == key {
				c.ArgIndex, found = key, true
			}
		}
		if !found || !schema.Unique {
			break
		}
		info.EstimatedRows = int64(schema.Keys - key)
	}
	info.EstimatedCost = float64(info.EstimatedRows)
	return nil
}

func (t table) Open() (vtab.Cursor, error) {
	return &cursor{rows: t.rows, bySlot: make([]value.Cell, len(t.rows.Schema.Fill))}, nil
}

func (table) Disconnect() error { return nil }
func (table) Destroy() error    { return nil }

type cursor struct {
	rows    *store.Rows
	at      *store.Cursor
	bySlot  []value.Cell
	decoded bool
}

func (c *cursor) Filter(_ int, _ string, keys []vtab.Value) error {
	var prefix []byte
	if c.rows.Schema.Unique {
		for i, key := range keys {
			kind := c.rows.Schema.Columns[i].Type.Kind
			prefix = store.AppendKey(prefix, kind, fromSQLite(kind, key).Text)
		}
	}
	c.at, c.decoded = c.rows.Seek(string(prefix)), false
	return nil
}

func (c *cursor) Next() error {
	c.at.Next()
	c.decoded = false
	return nil
}

func (c *cursor) Column(index int) (vtab.Value, error) {
	if !c.decoded {
		c.rows.Schema.Decode(c.at.Row(), c.bySlot)
		c.decoded = true
	}
	column := &c.rows.Schema.Columns[index]
	return toSQLite(column.Type.Kind, c.bySlot[column.Slot]), nil
}

func (c *cursor) Rowid() (int64, error) { return int64(maphash.String(keySeed, c.at.Row().Key)), nil }
func (c *cursor) Eof() bool             { return !c.at.Valid() }
func (c *cursor) Close() error          { return nil }
