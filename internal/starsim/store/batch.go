package store

import (
	"errors"
	"fmt"
	"slices"
	"uuid"

	"walrock/internal/starsim/syntax"
	"walrock/internal/starsim/value"
)

const keySizeLimit = 128

// ErrKeySize fails a whole load. Every other error of Batch.Add filters only its row.
var ErrKeySize = errors.New("primary key size exceed the limit.")

// Batch is the rows of one transaction, in the order they came.
type Batch struct {
	Schema    *Schema
	Rows      []Row
	Kept      []int   // in a partial update, the slots in which an existing row keeps its values
	Condition *Column // the merge_condition
	scratch   []byte
}

// DefaultCell is the value of a column that a write leaves out.
func (c *Column) DefaultCell() value.Cell {
	switch c.Default.Kind {
	case syntax.DefaultText:
		return value.Parse(c.Type, c.Default.Text)
	case syntax.DefaultNow:
		return value.Of(value.Now())
	case syntax.DefaultUUID:
		return value.Of(uuid.NewV4().String())
	default:
		return value.Cell{}
	}
}

// Omit fills in a column that the write leaves out. In a partial update, a new row's NOT NULL
// column with no default silently gets zero or the empty string.
func (b *Batch) Omit(c *Column, bySlot []value.Cell) {
	bySlot[c.Slot] = c.DefaultCell()
	if bySlot[c.Slot].Valid || c.Nullable || b.Kept == nil {
		return
	}
	for _, zero := range []string{"", "0", "[]", "0000-01-01"} {
		if bySlot[c.Slot] = value.Parse(c.Type, zero); bySlot[c.Slot].Valid {
			return
		}
	}
}

// Add checks a row and appends it. A delete is checked like an upsert.
func (b *Batch) Add(bySlot []value.Cell, isDelete bool) error {
	s := b.Schema
	for i := range s.Columns {
		c := &s.Columns[i]
		if cell := bySlot[c.Slot]; !cell.Valid && !c.Nullable {
			return fmt.Errorf("NULL value in non-nullable column '%s'", c.Name)
		} else if !c.Type.Fits(cell.Text) {
			return fmt.Errorf("Value length is beyond the capacity. column=%s, capacity=%d", c.Name, c.Type.Length)
		}
	}
	if s.Unique && s.keySize(bySlot) > keySizeLimit {
		return ErrKeySize
	}
	b.scratch = b.scratch[:0]
	for _, c := range s.Columns[:s.Keys] {
		b.scratch = AppendKey(b.scratch, c.Type.Kind, bySlot[c.Slot].Text)
	}
	if !s.Unique {
		serial := uuid.New()
		b.scratch = append(b.scratch, serial[:]...)
	}
	keyEnd := len(b.scratch)
	if !isDelete {
		b.scratch = appendCells(b.scratch, bySlot)
	}
	encoded := string(b.scratch)
	b.Rows = append(b.Rows, Row{encoded[:keyEnd], encoded[keyEnd:]})
	return nil
}

// RepeatsKey reports whether two rows have the same key.
func (b *Batch) RepeatsKey() bool {
	seen := make(map[string]struct{}, len(b.Rows))
	for _, r := range b.Rows {
		seen[r.Key] = struct{}{}
	}
	return len(seen) < len(b.Rows)
}

// MoveDeletesLast makes a delete beat every upsert of its key, as on a shared-data cluster.
func (b *Batch) MoveDeletesLast() {
	deletes := slices.DeleteFunc(slices.Clone(b.Rows), func(r Row) bool { return !r.IsDelete() })
	b.Rows = append(slices.DeleteFunc(b.Rows, Row.IsDelete), deletes...)
}

// Deletes counts the rows that delete.
func (b *Batch) Deletes() int {
	count := 0
	for _, r := range b.Rows {
		if r.IsDelete() {
			count++
		}
	}
	return count
}
