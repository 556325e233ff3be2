package starrocks

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"walrock/internal/change"
)

// defaultReplicas is what StarRocks asks for even when it has fewer back ends.
const defaultReplicas = 3

// CreateDatabase creates a database unless it exists. It looks first, since
// even IF NOT EXISTS needs the privilege.
func (c *Client) CreateDatabase(ctx context.Context, database string) error {
	existing, err := c.Databases(ctx)
	if err != nil || slices.Contains(existing, database) {
		return err
	}
	if err = CheckDatabaseName(database); err == nil {
		err = c.sql.exec(ctx, "CREATE DATABASE IF NOT EXISTS "+QuoteName(database))
	}
	return c.explain("create the database", change.TableName{Schema: database}, err)
}

// CreateTable creates a table unless its name is taken, and returns what then
// has the name. That may be an older table of any shape.
func (c *Client) CreateTable(ctx context.Context, table change.SinkTable, layout change.Layout) (*change.SinkTable, error) {
	if err := c.Create(ctx, table, layout); err != nil {
		return nil, err
	}
	created, err := c.Table(ctx, table.Name)
	if err == nil && created == nil {
		err = c.Unseen(table.Name)
	}
	return created, err
}

// Unseen is the error for a table that is absent from the catalog just after its creation: a creator gets no right to its table.
func (c *Client) Unseen(name change.TableName) error {
	return c.explain("create", name, &Error{Class: Denied, Cause: "the table exists, but the user has no privilege on it", privilege: "ANY"})
}

// Create is CreateTable without the look at the catalog afterwards.
func (c *Client) Create(ctx context.Context, table change.SinkTable, layout change.Layout) error {
	return c.explain("create", table.Name, c.create(ctx, table, layout))
}

func (c *Client) create(ctx context.Context, table change.SinkTable, layout change.Layout) error {
	if _, set := layout.Properties["replication_num"]; !set {
		backends, err := c.Backends(ctx)
		if err != nil {
			return err
		}
		// By the total: a back end that is down for a moment must not cost the table a replica for good.
		if 0 < backends.Total && backends.Total < defaultReplicas {
			properties := map[string]string{"replication_num": strconv.Itoa(backends.Total)}
			maps.Copy(properties, layout.Properties)
			layout.Properties = properties
		}
	}
	statement, err := CreateStatement(table, layout)
	if err != nil {
		return err
	}
	return c.sql.exec(ctx, statement)
}

// Truncate empties a table, once any ALTER on it has ended.
func (c *Client) Truncate(ctx context.Context, name change.TableName) error {
	return c.explain("truncate", name, c.whenIdle(ctx, name, func() error {
		return c.sql.exec(ctx, "TRUNCATE TABLE "+quoteTable(name))
	}))
}

// DropTable drops a table if it exists. It needs DROP, which the usual grants lack.
func (c *Client) DropTable(ctx context.Context, name change.TableName) error {
	err := checkTable(name)
	if err == nil {
		err = c.sql.exec(ctx, "DROP TABLE IF EXISTS "+quoteTable(name))
	}
	return c.explain("drop", name, err)
}

// Swap makes a table trade names with its replacement, which has the given name
// in the same database and the given id. The id makes it safe to call again: a
// second SWAP would undo the first.
func (c *Client) Swap(ctx context.Context, name change.TableName, replacement string, replacementID int64) error {
	other := change.TableName{Schema: name.Schema, Name: replacement}
	return c.explain("swap", name, c.whenIdle(ctx, name, func() error {
		live, err := c.existingTable(ctx, name)
		if err != nil || live.ID == replacementID {
			return err
		}
		next, err := c.existingTable(ctx, other)
		if err != nil {
			return err
		}
		if next.ID != replacementID {
			return failure(Missing, "%s is no longer the table that was prepared", other)
		}
		return c.sql.exec(ctx, "ALTER TABLE "+quoteTable(name)+" SWAP WITH "+QuoteName(replacement))
	}))
}
