package pipeline

import (
	"context"
	"sync"

	"walrock/internal/change"
	"walrock/internal/starrocks"
)

// describer reads sink tables' shapes. Lanes that ask at about the same time share
// one read of their database, since StarRocks may list every table even to describe one.
type describer struct {
	sink *starrocks.Client

	reading sync.Mutex
	mu      sync.Mutex
	next    map[string]*description // by database
}

// description is one read, which begins only after all who share it have asked.
type description struct {
	names  []string
	once   sync.Once
	tables map[change.TableName]*change.SinkTable
	err    error
}

// table describes a table as it is at some time during the call. It is nil if there is none.
func (d *describer) table(ctx context.Context, name change.TableName) (*change.SinkTable, error) {
	d.mu.Lock()
	read := d.next[name.Schema]
	if read == nil {
		read = &description{}
		d.next[name.Schema] = read
	}
	read.names = append(read.names, name.Name)
	d.mu.Unlock()

	read.once.Do(func() {
		d.reading.Lock()
		defer d.reading.Unlock()
		d.mu.Lock()
		delete(d.next, name.Schema)
		d.mu.Unlock()
		read.tables, read.err = d.sink.Describe(ctx, name.Schema, read.names)
	})
	return read.tables[name], read.err
}
