package frontend

import (
	"cmp"
	"maps"
	"slices"

	"walrock/internal/starsim/cluster"
	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/syntax"
)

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
