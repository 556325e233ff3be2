package starrocks

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"walrock/internal/change"
)

// reshape takes one step after another until the catalog shows what is wanted.
// next looks at the table and gives the clause to run, or none when all is done.
// Since every step is chosen from the catalog, a crash between two loses nothing.
func (c *Client) reshape(ctx context.Context, name change.TableName, next func(*change.SinkTable) (string, error)) error {
	return c.whenIdle(ctx, name, func() error {
		var done []string
		for {
			table, err := c.existingTable(ctx, name)
			if err != nil {
				return err
			}
			clause, err := next(table)
			if err != nil || clause == "" {
				return err
			}
			if slices.Contains(done, clause) {
				return failure(Unknown, "StarRocks accepted the change, but its catalog does not show it")
			}
			if err := c.alter(ctx, name, clause); err != nil {
				return err
			}
			done = append(done, clause)
		}
	})
}

// thirdName is a passing name for a column on its way to the given one.
func thirdName(purpose, name string) string {
	sum := sha256.Sum256([]byte(strings.ToLower(name)))
	return fmt.Sprintf("_walrock_%s_%x", purpose, sum[:6])
}

func renameClause(from, to string) string {
	return "RENAME COLUMN " + QuoteName(from) + " TO " + QuoteName(to)
}

// mostHeldNames bounds the search for a name that no renamed column holds.
const mostHeldNames = 100

// AddColumn adds a column, and does nothing if it is there with that type. A
// default that StarRocks will not take fails as BadDefault, with nothing added.
//
// Like the other column changes it waits first for any that is running, returns
// when its own has ended, and may be called again after any failure.
func (c *Client) AddColumn(ctx context.Context, name change.TableName, column change.SinkColumn) error {
	err := checkNewColumn(column)
	if err != nil {
		return c.explain("add a column to", name, err)
	}
	// A renamed column holds on to its first name, which may be a third name too.
	addAs := column.Name
	for attempt := range mostHeldNames {
		err = c.reshape(ctx, name, func(table *change.SinkTable) (string, error) { return nextToAdd(table, column, addAs) })
		if err == nil || !asError(err).nameHeld {
			break
		}
		addAs = thirdName("add", column.Name) + "_" + strconv.Itoa(attempt)
	}
	return c.explain("add the column "+column.Name+" to", name, err)
}

func nextToAdd(table *change.SinkTable, column change.SinkColumn, addAs string) (string, error) {
	if present := table.Column(column.Name); present != nil {
		if !present.Type.Equal(column.Type) {
			return "", failure(Invalid, "it is there already, as %s and not %s", present.Type, column.Type)
		}
		return "", nil
	}
	prefix := thirdName("add", column.Name)
	for _, passing := range table.Columns {
		if !strings.HasPrefix(passing.Name, prefix) {
			continue
		}
		if sameValues(passing, column) {
			return renameClause(passing.Name, column.Name), nil
		}
		return "DROP COLUMN " + QuoteName(passing.Name), nil // left by an attempt to add something else
	}
	column.Name = addAs
	return "ADD COLUMN " + newColumnDefinition(column), nil
}

// sameValues reports whether two new columns give existing rows the same values.
func sameValues(a, b change.SinkColumn) bool {
	if a.Default == nil || b.Default == nil {
		return a.Type.Equal(b.Type) && a.Default == b.Default
	}
	// The catalog shows an added CURRENT_TIMESTAMP as the time of the ALTER.
	return a.Type.Equal(b.Type) && a.NotNull == b.NotNull && (defaultsToNow(b) || *a.Default == *b.Default)
}

// DropColumn drops a column if it is there.
func (c *Client) DropColumn(ctx context.Context, name change.TableName, column string) error {
	return c.explain("drop the column "+column+" of", name, c.reshape(ctx, name, func(table *change.SinkTable) (string, error) {
		if present := table.Column(column); present != nil {
			return "DROP COLUMN " + QuoteName(present.Name), nil
		}
		return "", nil
	}))
}

// ModifyColumn gives a column the Type and NotNull of wanted. It keeps the default
// and comment that the column has. A change that StarRocks cannot make fails as Invalid.
func (c *Client) ModifyColumn(ctx context.Context, name change.TableName, wanted change.SinkColumn) error {
	return c.explain("change the column "+wanted.Name+" of", name, c.reshape(ctx, name, func(table *change.SinkTable) (string, error) {
		column := table.Column(wanted.Name)
		switch {
		case column == nil:
			return "", failure(Missing, "there is no such column")
		case column.Type.Equal(wanted.Type) && column.NotNull == wanted.NotNull:
			return "", nil
		case column.Generated:
			return "", failure(Invalid, "it is a generated column")
		}
		column.Type, column.NotNull = wanted.Type, wanted.NotNull
		return "MODIFY COLUMN " + columnDefinition(*column), checkType(wanted.Type)
	}))
}

// RenameColumn renames a column, and does nothing if only the new name is there.
func (c *Client) RenameColumn(ctx context.Context, name change.TableName, from, to string) error {
	err := CheckColumnName(to)
	if err == nil {
		err = c.reshape(ctx, name, func(table *change.SinkTable) (string, error) { return nextToRename(table, from, to) })
	}
	return c.explain("rename the column "+from+" of", name, err)
}

func nextToRename(table *change.SinkTable, from, to string) (string, error) {
	third := thirdName("rename", to)
	source, target := table.Column(from), table.Column(to)
	switch {
	case source != nil && target == nil:
		return renameClause(source.Name, to), nil
	case source != nil && source != target:
		return "", failure(Invalid, "the name %s is taken", target.Name)
	case target != nil && target.Name != to: // StarRocks refuses a change of case alone
		return renameClause(target.Name, third), nil
	case target != nil:
		return "", nil
	case table.Column(third) != nil:
		return renameClause(third, to), nil
	}
	return "", failure(Missing, "there is no such column")
}
