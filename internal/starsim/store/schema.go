// Package store keeps the rows of a table in memory. A snapshot costs nothing and never changes,
// which is how a reader sees each load whole or not at all.
package store

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"walrock/internal/starsim/syntax"
	"walrock/internal/starsim/value"
)

// Column is a column of a table.
type Column struct {
	Name     string
	ID       string // its first name, which a rename leaves in use
	Slot     int    // its place in a stored row; never reused
	Type     value.Type
	Nullable bool
	Default  syntax.Default
	Comment  string
}

// Schema is the columns of a table. It is never changed once a table has it.
type Schema struct {
	Columns []Column
	Keys    int          // the leading columns that form the key
	Unique  bool         // whether a row replaces the one with its key
	Fill    []value.Cell // by slot: what rows older than the slot read
}

// Clone returns a copy that may be changed.
func (s *Schema) Clone() *Schema {
	return &Schema{slices.Clone(s.Columns), s.Keys, s.Unique, slices.Clone(s.Fill)}
}

// Insert adds a column at index, in a new slot.
func (s *Schema) Insert(index int, c Column, fill value.Cell) {
	c.ID, c.Slot = c.Name, len(s.Fill)
	s.Columns = slices.Insert(s.Columns, index, c)
	s.Fill = append(s.Fill, fill)
}

// Index finds a column by name, in any case. It returns -1 if there is none.
func (s *Schema) Index(name string) int {
	return slices.IndexFunc(s.Columns, func(c Column) bool { return strings.EqualFold(c.Name, name) })
}

// Names returns the present names of the columns in the given slots.
func (s *Schema) Names(slots []int) []string {
	var names []string
	for _, slot := range slots {
		names = append(names, s.Columns[slices.IndexFunc(s.Columns, func(c Column) bool { return c.Slot == slot })].Name)
	}
	return names
}

// Row is a stored row: an encoded key, and for each slot a length and the text of its value.
type Row struct {
	Key   string
	cells string // empty in a delete
}

// IsDelete reports whether the row, in a batch, deletes its key.
func (r Row) IsDelete() bool { return r.cells == "" }

// Decode fills bySlot, which must be as long as s.Fill.
func (s *Schema) Decode(r Row, bySlot []value.Cell) {
	rest := r.cells
	for slot := range bySlot {
		if rest == "" {
			copy(bySlot[slot:], s.Fill[slot:])
			return
		}
		size, header := binary.Uvarint([]byte(rest[:min(len(rest), binary.MaxVarintLen32)]))
		end := header + max(int(size)-1, 0)
		bySlot[slot] = value.Cell{Text: rest[header:end], Valid: size > 0}
		rest = rest[end:]
	}
}

func appendCells(dst []byte, bySlot []value.Cell) []byte {
	for _, cell := range bySlot {
		if cell.Valid {
			dst = append(binary.AppendUvarint(dst, uint64(len(cell.Text))+1), cell.Text...)
		} else {
			dst = append(dst, 0)
		}
	}
	return dst
}

// AppendKey encodes one key column so that no value is a prefix of another.
func AppendKey(dst []byte, kind value.Kind, text string) []byte {
	if kind.FitsInt64() {
		n, _ := strconv.ParseInt(text, 10, 64)
		return binary.BigEndian.AppendUint64(dst, uint64(n)^1<<63)
	}
	return append(append(dst, strings.ReplaceAll(text, "\x00", "\x00\x01")...), 0, 0)
}

// keySize is the size that the back end holds against its limit.
func (s *Schema) keySize(bySlot []value.Cell) int {
	size := 0
	for i, c := range s.Columns[:s.Keys] {
		text := bySlot[c.Slot].Text
		switch {
		case c.Type.Kind != value.Varchar:
			size += c.Type.Kind.Bytes()
		case i == s.Keys-1:
			size += len(text)
		default:
			size += len(text) + 2 + strings.Count(text, "\x00")
		}
	}
	return size
}
