package frontend

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"walrock/internal/starsim/cluster"
	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/store"
	"walrock/internal/starsim/syntax"
)

const maxNameLength = 1024

var databaseName = regexp.MustCompile(`^([a-zA-Z]|_[a-zA-Z0-9])[-\w~!@#$%^&<>=+]{0,255}$`)

// javaLength counts UTF-16 units.
func javaLength(s string) int { return len(utf16.Encode([]rune(s))) }

func checkTableName(name string) error {
	switch {
	case name == "":
		return sqlerr.Analysis("Table name is null")
	case javaLength(name) > maxNameLength || strings.Contains(name, "\x00"):
		return sqlerr.Analysis("Incorrect table name '%s'", name).Numbered(1104, "42000")
	}
	return nil
}

func checkColumnName(name string) error {
	const generated = "__generated_partition_column_"
	switch {
	case name == "" || javaLength(name) > maxNameLength || strings.ContainsAny(name, "\x00=<>!*") || strings.HasPrefix(name, "__starrocks_shadow_"):
		return sqlerr.Analysis("Incorrect column name '%s'", name).Numbered(1166, "42000")
	case strings.EqualFold(name, "__op") || strings.EqualFold(name, "__row"):
		return sqlerr.Analysis("Column name [%s] is a system reserved name. Please choose a different one.", name)
	case strings.HasPrefix(name, generated):
		return sqlerr.Analysis("Column name [%s] starts with %s is a system reserved name. Please choose a different one.", name, generated)
	}
	return nil
}

func (s *Session) findDatabase(name string) (*cluster.Database, error) {
	if name = cmp.Or(name, s.database); name == "" {
		return nil, sqlerr.Analysis("No database selected").Numbered(1046, "3D000")
	}
	if db := s.cluster.Databases[name]; db != nil {
		return db, nil
	}
	return nil, sqlerr.Analysis("Unknown database '%s'", name).Numbered(5501, "3F000")
}

// unknownDatabase is the form without the analyzer's wrapper.
func unknownDatabase(name string) error {
	return sqlerr.Plain("Unknown database '%s'", name).Numbered(5501, "3F000")
}

// Statements word a missing table in three ways.
func notFound(_, table string) error { return sqlerr.Analysis("Table %s is not found", table) }

func unknownQualified(db, table string) error { return unknownTable("", db+"."+table) }

func unknownTable(_, table string) error {
	return sqlerr.Analysis("Unknown table '%s'", table).Numbered(5502, "42602")
}

// findTable also notes whether the privilege is missing: see Session.denied.
func (s *Session) findTable(name syntax.TableName, privilege string, missing func(db, table string) error) (*cluster.Table, error) {
	db, err := s.findDatabase(name.DB)
	if err != nil {
		return nil, err
	}
	t := db.Tables[name.Table]
	if t == nil {
		return nil, missing(db.Name, name.Table)
	}
	_ = s.need(privilege, t.Object())
	return t, nil
}

// findBaseTable is findTable for statements that change a table, which a view does not allow.
func (s *Session) findBaseTable(name syntax.TableName, privilege string) (*cluster.Table, error) {
	t, err := s.findTable(name, privilege, notFound)
	if err == nil && t.View != nil {
		return nil, sqlerr.Analysis("Table %s is a view, and does not support this operation", t.Name)
	}
	return t, err
}

func sortedValues[T any](m map[string]T) []T {
	var values []T
	for _, key := range slices.Sorted(maps.Keys(m)) {
		values = append(values, m[key])
	}
	return values
}

func (s *Session) visibleTables(db *cluster.Database) []*cluster.Table {
	return slices.DeleteFunc(sortedValues(db.Tables), func(t *cluster.Table) bool { return !s.identity.May(cluster.Any, t.Object()) })
}

func (s *Session) visibleDatabases() []string {
	names := []string{informationSchema}
	for name, db := range s.cluster.Databases {
		if s.identity.Sees(db) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// catalog gives a query its tables and variables.
type catalog struct {
	*Session
	target *cluster.Table // the table being updated, which needs no SELECT
}

func (c catalog) Relation(name syntax.TableName) (*store.Rows, *syntax.Select, error) {
	if strings.EqualFold(cmp.Or(name.DB, c.database), informationSchema) {
		rows, err := c.informationSchema(name.Table)
		return rows, nil, err
	}
	denied := c.denied
	t, err := c.findTable(name, "SELECT", unknownQualified)
	if err != nil {
		return nil, nil, err
	}
	if t == c.target {
		c.denied = denied
	}
	if t.View != nil {
		return nil, t.View, nil
	}
	return t.Data.Snapshot(), nil, nil
}

func (c catalog) Constant(e *syntax.Expr) (*syntax.Expr, error) {
	if e.Kind == syntax.Variable {
		if literal := c.variables[e.Name]; literal != nil {
			return literal, nil
		}
		return nil, sqlerr.Analysis(unknownVariable, e.Name).Numbered(1193, "HY000")
	}
	text, known := map[string]string{
		"version": ProtocolVersion, "current_version": cluster.Version, "database": c.database,
		"current_user": userIdentity(c.identity.User), "user": "'" + c.identity.User.Name + "'@'127.0.0.1'",
	}[e.Name]
	if !known {
		return nil, nil
	}
	return syntax.TextLiteral(text), nil
}

func userIdentity(user *cluster.Account) string { return "'" + user.Name + "'@'%'" }

func backticked(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "`" + strings.Join(names, "`, `") + "`"
}
