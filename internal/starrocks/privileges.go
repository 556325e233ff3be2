package starrocks

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"walrock/internal/change"
)

// Privileges is what the user lacks to keep a table up to date. DELETE is for
// TRUNCATE, and CREATE TABLE counts only while the table is absent.
type Privileges struct {
	// Missing are those that StarRocks refused when asked.
	Missing []string
	// Unlisted are those that cannot be tried without writing and that SHOW GRANTS
	// lacks. The role public or an outside authority may still give them. It is
	// empty for a user with roles, which SHOW GRANTS does not expand.
	Unlisted []string
}

const createTable = "CREATE TABLE"

var tablePrivileges = []string{"SELECT", "INSERT", "DELETE", "ALTER"}

// GrantStatement is the SQL that gives the user these privileges throughout a database.
func (c *Client) GrantStatement(database string, privileges ...string) string {
	to := " TO USER " + quoteText(c.options.User) + ";"
	var statements, onTables []string
	for _, privilege := range privileges {
		switch privilege = strings.ReplaceAll(privilege, "_", " "); privilege {
		case "CREATE DATABASE": // creating it gives no right in it, so the grant alone would not help
			statements = append(statements, "CREATE DATABASE "+QuoteName(database)+";",
				c.GrantStatement(database, append([]string{createTable}, tablePrivileges...)...))
		case createTable:
			statements = append(statements, "GRANT CREATE TABLE ON DATABASE "+QuoteName(database)+to)
		case "ANY":
			onTables = append(onTables, tablePrivileges...)
		default:
			onTables = append(onTables, privilege)
		}
	}
	if onTables != nil {
		statements = append(statements, "GRANT "+strings.Join(onTables, ", ")+" ON ALL TABLES IN DATABASE "+QuoteName(database)+to)
	}
	return strings.Join(statements, " ")
}

// Privileges finds out, without writing, what the user lacks on a table that need not exist.
func (c *Client) Privileges(ctx context.Context, name change.TableName) (Privileges, error) {
	found, err := c.privileges(ctx, name)
	return found, c.explain("check the privileges on", name, err)
}

func (c *Client) privileges(ctx context.Context, name change.TableName) (found Privileges, err error) {
	table, err := c.Table(ctx, name)
	if err != nil {
		return found, err
	}
	untried := slices.Clone(tablePrivileges)
	if table == nil {
		switch _, err := c.IsEmpty(ctx, name); {
		case err == nil: // created just now
		case asError(err).privilege != "": // it is there, and any privilege would have shown it
			return Privileges{Missing: untried}, nil
		case ClassOf(err) == Missing:
			untried = append(untried, createTable)
		default:
			return found, err
		}
	}
	for _, probe := range probes(table) {
		privilege := probe.privilege
		switch _, err := c.queryTable(ctx, name, probe.statement); {
		case err == nil:
		case asError(err).privilege == privilege:
			found.Missing = append(found.Missing, privilege)
		case asError(err).privilege != "" || ClassOf(err) == Invalid: // it failed on something else first
			continue
		default:
			return Privileges{}, err
		}
		untried = slices.DeleteFunc(untried, func(p string) bool { return p == privilege })
	}
	grants, err := c.sql.query(ctx, "SHOW GRANTS")
	if err != nil {
		return Privileges{}, err
	}
	found.Unlisted = unlisted(grants, name, untried)
	return found, nil
}

// A probe is a statement that StarRocks refuses without a privilege.
type probe struct{ privilege, statement string }

// probes write nothing: EXPLAIN begins no transaction. The INSERT needs SELECT as
// well, which StarRocks checks second; the DELETE does not.
func probes(table *change.SinkTable) []probe {
	if table == nil || len(table.Key) == 0 {
		return nil
	}
	var written []string
	for _, column := range table.Columns {
		if !column.Generated {
			written = append(written, column.Name)
		}
	}
	name, columns := quoteTable(table.Name), list(written, QuoteName)
	return []probe{
		{"SELECT", "SELECT 1 FROM " + name + " LIMIT 0"},
		{"INSERT", "EXPLAIN INSERT INTO " + name + " (" + columns + ") SELECT " + columns + " FROM " + name},
		{"DELETE", "EXPLAIN DELETE FROM " + name + " WHERE " + QuoteName(table.Key[0]) + " IS NULL"},
	}
}

var grantLine = regexp.MustCompile(`(?s)^GRANT ([A-Z_, ]+) ON (.+) TO USER `)

func unlisted(grants []record, name change.TableName, wanted []string) []string {
	var listed []string
	for _, r := range grants {
		match := grantLine.FindStringSubmatch(r.text("GRANTS"))
		if match == nil {
			return nil // a role
		}
		privileges := strings.Split(match[1], ", ")
		switch strings.ReplaceAll(match[2], "`", "") {
		case "ALL TABLES IN ALL DATABASES", "ALL TABLES IN DATABASE " + name.Schema, "TABLE " + name.String():
			listed = append(listed, privileges...)
		case "ALL DATABASES", "DATABASE " + name.Schema: // its ALTER is of the database
			if slices.Contains(privileges, createTable) {
				listed = append(listed, createTable)
			}
		}
	}
	var lacking []string
	for _, privilege := range wanted {
		if !slices.Contains(listed, privilege) {
			lacking = append(lacking, privilege)
		}
	}
	return lacking
}
