package store

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/btree"

	"walrock/internal/starsim/value"
)

// Rows is the contents of a table. It takes no locks: only snapshots may be read concurrently.
type Rows struct {
	Schema *Schema
	tree   *btree.BTreeG[Row]
}

// NewRows returns an empty table.
func NewRows(s *Schema) *Rows {
	return &Rows{s, btree.NewBTreeGOptions(func(a, b Row) bool { return a.Key < b.Key }, btree.Options{NoLocks: true})}
}

// Snapshot returns the rows as they are now.
func (r *Rows) Snapshot() *Rows { return &Rows{r.Schema, r.tree.Copy()} }

// Len counts the rows.
func (r *Rows) Len() int { return r.tree.Len() }

// Apply writes a batch, which may have been built for an earlier schema.
func (r *Rows) Apply(b *Batch) {
	convert := converter(b.Schema, r.Schema)
	for _, row := range b.Rows {
		switch {
		case row.IsDelete():
			r.tree.Delete(row)
		case b.Kept != nil || b.Condition != nil:
			r.merge(b, convert(row))
		default:
			r.tree.Set(convert(row))
		}
	}
}

func (r *Rows) merge(b *Batch, row Row) {
	old, exists := r.tree.Get(row)
	if !exists {
		r.tree.Set(row)
		return
	}
	stored, fresh := make([]value.Cell, len(r.Schema.Fill)), make([]value.Cell, len(r.Schema.Fill))
	r.Schema.Decode(old, stored)
	r.Schema.Decode(row, fresh)
	if c := b.Condition; c != nil && older(c.Type.Kind, fresh[c.Slot], stored[c.Slot]) {
		return
	}
	for _, slot := range b.Kept {
		fresh[slot] = stored[slot]
	}
	copy(fresh[len(b.Schema.Fill):], stored[len(b.Schema.Fill):])
	r.tree.Set(Row{row.Key, string(appendCells(nil, fresh))})
}

func older(kind value.Kind, a, b value.Cell) bool {
	switch {
	case !a.Valid || !b.Valid:
		return b.Valid
	case kind.IsFloat():
		x, _ := strconv.ParseFloat(a.Text, 64)
		y, _ := strconv.ParseFloat(b.Text, 64)
		return cmp.Less(x, y)
	case kind.IsNumber():
		return value.CompareExact(a.Text, b.Text) < 0
	}
	return a.Text < b.Text
}

// Reshape gives the table a new schema, and rewrites the rows if a type has changed.
func (r *Rows) Reshape(to *Schema) {
	old := r.Snapshot()
	r.Schema = to
	if len(retyped(old.Schema, to)) == 0 {
		return
	}
	convert := converter(old.Schema, to)
	old.tree.Scan(func(row Row) bool {
		r.tree.Set(convert(row))
		return true
	})
}

// retyped lists, as pairs of old and new, the columns whose type differs between two schemas.
func retyped(from, to *Schema) [][2]Column {
	if from == to {
		return nil
	}
	var pairs [][2]Column
	bySlot := map[int]Column{}
	for _, c := range from.Columns {
		bySlot[c.Slot] = c
	}
	for _, c := range to.Columns {
		if old, ok := bySlot[c.Slot]; ok && !old.Type.Equal(c.Type) {
			pairs = append(pairs, [2]Column{old, c})
		}
	}
	return pairs
}

func converter(from, to *Schema) func(Row) Row {
	pairs := retyped(from, to)
	cells := make([]value.Cell, len(from.Fill))
	return func(row Row) Row {
		if len(pairs) == 0 {
			return row
		}
		from.Decode(row, cells)
		for _, pair := range pairs {
			old, c := pair[0], pair[1]
			if cells[c.Slot] = value.Cast(cells[c.Slot], old.Type, c.Type); !c.Type.Fits(cells[c.Slot].Text) {
				cells[c.Slot] = value.Cell{}
			}
		}
		return Row{row.Key, string(appendCells(nil, cells))}
	}
}

// Cursor walks the rows whose key starts with a prefix.
type Cursor struct {
	iter   btree.IterG[Row]
	prefix string
	valid  bool
}

// Seek returns a cursor on the first row whose key starts with prefix.
func (r *Rows) Seek(prefix string) *Cursor {
	c := &Cursor{iter: r.tree.Iter(), prefix: prefix}
	c.valid = c.iter.Seek(Row{Key: prefix})
	return c
}

// Valid reports whether the cursor is on a row.
func (c *Cursor) Valid() bool { return c.valid && strings.HasPrefix(c.Row().Key, c.prefix) }

// Row is the row under the cursor.
func (c *Cursor) Row() Row { return c.iter.Item() }

// Next moves on by one row.
func (c *Cursor) Next() { c.valid = c.iter.Next() }
