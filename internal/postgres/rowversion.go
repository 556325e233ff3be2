package postgres

import (
	"slices"

	"walrock/internal/change"
)

// WithVersions adds a slot after the table's columns, for the rest of the Reader's life. Two
// reads of a row have the same value there only if the row has not been written in between.
func (r *Reader) WithVersions() (slot int) {
	table := *r.table
	table.Columns = append(slices.Clone(table.Columns), change.Column{Name: "xmin"})
	r.table = &table
	return len(table.Columns) - 1
}
