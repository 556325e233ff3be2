package starrocks

import (
	"context"
	"sync"

	"walrock/internal/change"
)

// Directory says which tables exist, and reads each database once. It is safe for concurrent use.
type Directory struct {
	Client *Client

	mu         sync.Mutex
	byDatabase map[string]map[change.TableName]*change.SinkTable
	err        error
}

// Has reports whether a table existed when its database was read. After a failure none does: see Err.
func (d *Directory) Has(ctx context.Context, name change.TableName) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if _, read := d.byDatabase[name.Schema]; !read && d.err == nil {
		if d.byDatabase == nil {
			d.byDatabase = map[string]map[change.TableName]*change.SinkTable{}
		}
		d.byDatabase[name.Schema], d.err = d.Client.Tables(ctx, name.Schema)
	}
	return d.byDatabase[name.Schema][name] != nil
}

// Err is the first failure.
func (d *Directory) Err() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.err
}
