package cluster

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"walrock/internal/starsim/store"
	"walrock/internal/starsim/syntax"
	"walrock/internal/starsim/value"
)

const maxNewPartitions = 4096

// Table is a table, or a view if View is set.
type Table struct {
	ID      int
	DB      *Database
	Name    string
	Comment string
	Created string
	Layout
	Data *Data
	View *syntax.Select
	Job  *Job // the schema change in progress
	// unpublished holds the committed transactions that are not yet visible, in commit order.
	unpublished []*Txn
}

// Layout is how a table is spread and sorted. It names columns by slot.
type Layout struct {
	Model         string // PRIMARY, UNIQUE or DUPLICATE
	PartitionBy   []int
	PartitionUnit string // of date_trunc
	Hash          []int
	Buckets       int
	OrderBy       []int
	Properties    map[string]string
}

// Data is what TRUNCATE replaces. A load that began before writes to the old one.
type Data struct {
	*store.Rows
	Partitions map[string]*Partition // an unpartitioned table has one, named ""
}

// Partition is what SHOW PARTITIONS reports.
type Partition struct {
	ID, Version int
	Changed     string
}

// Schema is the table's present columns.
func (t *Table) Schema() *store.Schema { return t.Data.Schema }

// AddTable gives t an id and no rows, and enters it in its database.
func (c *Cluster) AddTable(t *Table, schema *store.Schema) {
	t.ID, t.Created = c.NewID(), value.Now()
	t.Data = &Data{store.NewRows(schema), map[string]*Partition{}}
	if t.PartitionBy == nil {
		t.Data.Partitions[""] = c.newPartition()
	}
	t.DB.Tables[t.Name] = t
}

func (c *Cluster) newPartition() *Partition { return &Partition{c.NewID(), 1, value.Now()} }

// Truncate swaps in empty partitions with new ids.
func (c *Cluster) Truncate(t *Table) {
	fresh := &Data{store.NewRows(t.Schema()), map[string]*Partition{}}
	for _, name := range slices.Sorted(maps.Keys(t.Data.Partitions)) {
		fresh.Partitions[name] = c.newPartition()
	}
	t.Data = fresh
}

// Discards reports whether loads into t are only counted.
func (c *Cluster) Discards(t *Table) bool {
	return c.Discard && !strings.HasPrefix(t.Name, "_walrock")
}

var partitionLayouts = map[string]string{"hour": "2006010215", "day": "20060102", "week": "20060102", "month": "200601", "year": "2006"}

// IsPartitionUnit reports whether date_trunc may partition a table by unit.
func IsPartitionUnit(unit string) bool { return partitionLayouts[unit] != "" }

// partitionsOf names the partitions that a batch writes to.
func (t *Table) partitionsOf(b *store.Batch, data *Data) (map[string]bool, error) {
	if t.PartitionBy == nil {
		return map[string]bool{"": true}, nil
	}
	names, created := map[string]bool{}, 0
	cells := make([]value.Cell, len(b.Schema.Fill))
	for _, row := range b.Rows {
		if row.IsDelete() {
			continue
		}
		b.Schema.Decode(row, cells)
		if name := t.partitionName(cells); !names[name] {
			if names[name] = true; data.Partitions[name] == nil {
				created++
			}
		}
	}
	if created > maxNewPartitions {
		return nil, fmt.Errorf("Table %s automatic create partition failed. error: partitions in one batch exceed limit %d", t.Name, maxNewPartitions)
	}
	return names, nil
}

func (t *Table) partitionName(bySlot []value.Cell) string {
	var parts []string
	for _, slot := range t.PartitionBy {
		parts = append(parts, bySlot[slot].Text)
	}
	if t.PartitionUnit != "" {
		var at time.Time
		at, _ = value.ParseTime(parts[0])
		at, _ = value.TruncateTime(t.PartitionUnit, at)
		parts[0] = at.Format(partitionLayouts[t.PartitionUnit])
	}
	return "p" + strings.Join(parts, "_")
}
