package starrocks

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"walrock/internal/change"
)

// Version is the front end's release, such as 3.5.10-965be75.
func (c *Client) Version(ctx context.Context) (string, error) {
	records, err := c.sql.query(ctx, "SELECT @@version_comment") // version() is a made-up MySQL version
	if err == nil && len(records) != 1 {
		err = failure(Unknown, "the server gave no version")
	}
	if err != nil {
		return "", c.explain("read StarRocks' version", change.TableName{}, err)
	}
	return records[0].text("@@VERSION_COMMENT"), nil
}

// Databases lists, in order, the databases in which the user has any privilege.
func (c *Client) Databases(ctx context.Context) ([]string, error) {
	records, err := c.sql.query(ctx, "SHOW DATABASES")
	var names []string
	for _, r := range records {
		if name := r.text("DATABASE"); name != "information_schema" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, c.explain("list databases", change.TableName{}, err)
}

// FindTables lists, in order, the databases that have a table of this name.
func (c *Client) FindTables(ctx context.Context, tableName string) ([]string, error) {
	records, err := c.sql.query(ctx, "SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.tables WHERE TABLE_NAME = "+quoteText(tableName))
	var databases []string
	for _, r := range records {
		if r.text("TABLE_NAME") == tableName {
			databases = append(databases, r.text("TABLE_SCHEMA"))
		}
	}
	slices.Sort(databases)
	return databases, c.explain("look for tables named "+tableName, change.TableName{}, err)
}

// Tables describes the tables of some databases. A table on which the user has
// no privilege looks absent. A view has no Model.
func (c *Client) Tables(ctx context.Context, databases ...string) (map[change.TableName]*change.SinkTable, error) {
	if len(databases) == 0 {
		return map[change.TableName]*change.SinkTable{}, nil
	}
	tables, err := c.readTables(ctx, "TABLE_SCHEMA IN ("+list(databases, quoteText)+")")
	return tables, c.explain("read the tables of "+strings.Join(databases, ", "), change.TableName{}, err)
}

// Table describes one table. It returns nil if that is absent, or hidden for want of any privilege.
func (c *Client) Table(ctx context.Context, name change.TableName) (*change.SinkTable, error) {
	tables, err := c.readTables(ctx, "TABLE_SCHEMA = "+quoteText(name.Schema)+" AND TABLE_NAME = "+quoteText(name.Name))
	return tables[name], c.explain("describe", name, err)
}

// Describe describes some tables of one database, as Tables does. It may give others too.
func (c *Client) Describe(ctx context.Context, database string, names []string) (map[change.TableName]*change.SinkTable, error) {
	const longestList = 500 // far below StarRocks' limit on the items of an IN
	switch {
	case len(names) == 1:
		name := change.TableName{Schema: database, Name: names[0]}
		table, err := c.Table(ctx, name)
		return map[change.TableName]*change.SinkTable{name: table}, err
	case len(names) > longestList:
		return c.Tables(ctx, database)
	}
	tables, err := c.readTables(ctx, "TABLE_SCHEMA = "+quoteText(database)+" AND TABLE_NAME IN ("+list(names, quoteText)+")")
	return tables, c.explain("read the tables of "+database, change.TableName{}, err)
}

func (c *Client) existingTable(ctx context.Context, name change.TableName) (*change.SinkTable, error) {
	table, err := c.Table(ctx, name)
	if err == nil && table == nil {
		err = failure(Missing, "the table %s does not exist, or the user has no privilege on it", name)
	}
	return table, err
}

func (c *Client) readTables(ctx context.Context, condition string) (tables map[change.TableName]*change.SinkTable, err error) {
	err = c.sql.run(ctx, func(s *session) error {
		// The two views are not one snapshot, so DDL between them calls for another look.
		for range 3 {
			columns, err := s.query(ctx, "SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, ORDINAL_POSITION, COLUMN_TYPE, COLUMN_KEY, "+
				"IS_NULLABLE, COLUMN_DEFAULT, COLUMN_COMMENT, GENERATION_EXPRESSION FROM information_schema.columns WHERE "+condition)
			if err != nil {
				return err
			}
			configs, err := s.query(ctx, "SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_MODEL, SORT_KEY, TABLE_ID "+
				"FROM information_schema.tables_config WHERE "+condition)
			if err != nil {
				return err
			}
			if tables, err = assembleTables(columns, configs); err != nil || tables != nil {
				return err
			}
		}
		return failure(Interrupted, "information_schema's columns and tables_config keep disagreeing")
	})
	return tables, err
}

// assembleTables joins the two views. It returns nil if they disagree on which tables exist.
func assembleTables(columns, configs []record) (map[change.TableName]*change.SinkTable, error) {
	byTable := map[change.TableName][]record{}
	for _, r := range columns {
		name := r.tableName()
		byTable[name] = append(byTable[name], r)
	}
	tables := make(map[change.TableName]*change.SinkTable, len(byTable))
	for name, own := range byTable {
		tables[name] = tableOf(name, own)
	}
	for _, r := range configs {
		table := tables[r.tableName()]
		if table == nil && r.text("TABLE_MODEL") == "" {
			continue // a view whose columns cannot be worked out
		} else if table == nil {
			return nil, nil
		}
		if table.Model = r.text("TABLE_MODEL"); table.Model == "" {
			continue
		}
		var err error
		if table.ID, err = r.number("TABLE_ID"); err != nil {
			return nil, err
		}
		if names := r.text("SORT_KEY"); strings.HasPrefix(names, "`") {
			table.SortKey = strings.Split(strings.TrimSuffix(names[1:], "`"), "`, `")
		}
	}
	for _, table := range tables {
		if table.Key != nil && table.Model == "" {
			return nil, nil
		}
	}
	return tables, nil
}

func tableOf(name change.TableName, columns []record) *change.SinkTable {
	slices.SortStableFunc(columns, func(a, b record) int { // as numbers
		x, y := a.text("ORDINAL_POSITION"), b.text("ORDINAL_POSITION")
		return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y))
	})
	table := &change.SinkTable{Name: name, Columns: make([]change.SinkColumn, len(columns))}
	for i, r := range columns {
		if table.Columns[i] = r.column(); r.text("COLUMN_KEY") == "PRI" {
			table.Key = append(table.Key, table.Columns[i].Name)
		}
	}
	return table
}

func (r record) tableName() change.TableName {
	return change.TableName{Schema: r.text("TABLE_SCHEMA"), Name: r.text("TABLE_NAME")}
}

func (r record) column() change.SinkColumn {
	column := change.SinkColumn{
		Name:      r.text("COLUMN_NAME"),
		Type:      parseType(r.text("COLUMN_TYPE")),
		NotNull:   r.text("IS_NULLABLE") == "NO",
		Comment:   r.text("COLUMN_COMMENT"),
		Generated: r.text("GENERATION_EXPRESSION") != "",
	}
	if value := r.value("COLUMN_DEFAULT"); value.Valid {
		column.Default = new(value.String)
	}
	return column
}

// Partitions gives each partition's id by its name. A TRUNCATE or an INSERT
// OVERWRITE changes these, though not the table's id.
func (c *Client) Partitions(ctx context.Context, name change.TableName) (map[string]int64, error) {
	records, err := c.queryTable(ctx, name, "SHOW PARTITIONS FROM "+quoteTable(name))
	ids := make(map[string]int64, len(records))
	for i := 0; i < len(records) && err == nil; i++ {
		ids[records[i].text("PARTITIONNAME")], err = records[i].number("PARTITIONID")
	}
	if err != nil {
		return nil, c.explain("list the partitions of", name, err)
	}
	return ids, nil
}

// IsEmpty reports whether a table has no rows.
func (c *Client) IsEmpty(ctx context.Context, name change.TableName) (bool, error) {
	records, err := c.queryTable(ctx, name, "SELECT 1 FROM "+quoteTable(name)+" LIMIT 1")
	return err == nil && len(records) == 0, c.explain("read", name, err)
}

func (c *Client) queryTable(ctx context.Context, name change.TableName, statement string) ([]record, error) {
	if err := checkTable(name); err != nil {
		return nil, err
	}
	return c.sql.query(ctx, statement)
}
