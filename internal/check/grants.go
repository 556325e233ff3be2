package check

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"walrock/internal/change"
	"walrock/internal/plan"
	"walrock/internal/starrocks"
	"walrock/internal/state"
	"walrock/internal/words"
)

// checkGrants checks the user's rights in every database that it writes to.
func (c *checker) checkGrants(ctx context.Context, existing map[change.TableName]*change.SinkTable) {
	byDatabase := map[string][]change.TableName{}
	for _, name := range c.assignment.Names() {
		byDatabase[name.Schema] = append(byDatabase[name.Schema], name)
	}
	visible, err := c.sink.Databases(ctx)
	if c.failed(StarRocks, err) {
		return
	}
	for _, database := range c.databases() {
		tables := append([]change.TableName{state.Table(database).Name}, byDatabase[database]...)
		if slices.Contains(visible, database) {
			c.checkDatabase(ctx, database, tables, existing)
			continue
		}
		// Whether the user may create a database cannot be tried, but one with roles or rights in all databases well may.
		level := Error
		if later, err := c.sink.Privileges(ctx, tables[0]); err == nil && len(later.Missing)+len(later.Unlisted) == 0 {
			level = Warning
		}
		c.add(level, StarRocks, change.Problemf("database %s does not exist, or user %s has no right in it", database, c.cfg.Sink.User).
			Fixf("unless the user may create it, add a route to another database or run %s", c.sink.GrantStatement(database, "CREATE DATABASE")))
	}
}

// databases lists those that the pipeline writes to.
func (c *checker) databases() []string {
	databases := slices.Clone(plan.StateDatabases(c.cfg, c.assignment))
	for _, name := range c.assignment.Names() {
		if starrocks.CheckDatabaseName(name.Schema) == nil {
			databases = append(databases, name.Schema)
		}
	}
	slices.Sort(databases)
	return slices.Compact(databases)
}

// checkDatabase asks about each table only if the grants on the whole database fall short. The first is the state table.
func (c *checker) checkDatabase(ctx context.Context, database string, tables []change.TableName, existing map[change.TableName]*change.SinkTable) {
	later, err := c.sink.Privileges(ctx, change.TableName{Schema: database, Name: "_walrock_later"})
	if c.failed(StarRocks, err) {
		return
	}
	lacking := slices.Concat(later.Missing, later.Unlisted)
	if len(lacking) == 0 { // a role hides what it grants, so a few tables are tried all the same
		tables = tables[:min(len(tables), 4)]
	} else {
		c.add(Warning, StarRocks, change.Problemf("user %s lacks %s for tables that come later in database %s", c.cfg.Sink.User, strings.Join(lacking, ", "), database).
			Fixf("%s", c.sink.GrantStatement(database, lacking...)))
	}
	found := make([]starrocks.Privileges, len(tables))
	var group errgroup.Group
	group.SetLimit(queriesAtOnce)
	for i, name := range tables {
		group.Go(func() (err error) {
			if existing[name] != nil || len(lacking) > 0 && starrocks.CheckTableName(name.Name) == nil {
				found[i], err = c.sink.Privileges(ctx, name)
			}
			return err
		})
	}
	c.failed(StarRocks, group.Wait())
	var needy []change.TableName
	var needed []string
	for i, privileges := range found {
		if all := slices.Concat(privileges.Missing, privileges.Unlisted); len(all) > 0 {
			needy, needed = append(needy, tables[i]), append(needed, all...)
		}
	}
	if slices.Sort(needed); len(needy) > 0 {
		needed = slices.Compact(needed)
		c.add(Error, StarRocks, change.Problemf("user %s lacks %s for %s", c.cfg.Sink.User, strings.Join(needed, ", "), words.Some(needy)).Fixf("%s", c.sink.GrantStatement(database, needed...)))
	}
}
