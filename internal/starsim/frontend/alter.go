package frontend

import (
	"maps"
	"slices"
	"strings"

	"walrock/internal/starsim/cluster"
	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/syntax"
	"walrock/internal/starsim/value"
)

// operations names each clause as the front end does when two may not share a statement.
var operations = map[syntax.AlterAction]string{
	syntax.AddColumn: "SCHEMA_CHANGE", syntax.DropColumn: "SCHEMA_CHANGE", syntax.ModifyColumn: "SCHEMA_CHANGE",
	syntax.CommentColumn: "MODIFY_COLUMN_COMMENT", syntax.RenameColumn: "RENAME", syntax.RenameTable: "RENAME", syntax.SwapTable: "SWAP",
	syntax.CommentTable: "ALTER_COMMENT", syntax.SetProperties: "MODIFY_TABLE_PROPERTY_SYNC",
}

func (s *Session) alterTable(st *syntax.AlterTable) error {
	if db := st.Table.DB; db != "" && s.cluster.Databases[db] == nil {
		return sqlerr.Analysis("Database default_catalog.%s is not found", db)
	}
	t, err := s.findBaseTable(st.Table, "ALTER")
	if err != nil {
		return err
	}
	first := st.Clauses[0]
	for i, clause := range st.Clauses {
		a, b := operations[first.Action], operations[clause.Action]
		if i > 0 && (a != b || a != "SCHEMA_CHANGE") {
			return sqlerr.Analysis("Alter operation %s conflicts with operation %s", b, a)
		}
		if err := analyzeClause(clause); err != nil {
			return err
		}
	}
	if err := s.mayChange(t); err != nil {
		return err
	}
	switch first.Action {
	case syntax.RenameColumn, syntax.CommentColumn:
		return relabelColumn(t, first)
	case syntax.RenameTable, syntax.SwapTable:
		return moveTable(t, first)
	case syntax.CommentTable:
		t.Comment = first.Text
		return nil
	case syntax.SetProperties:
		return s.setProperties(t, first.Properties)
	default:
		return s.changeColumns(t, st.Clauses)
	}
}

func analyzeClause(clause syntax.AlterClause) error {
	switch clause.Action {
	case syntax.RenameColumn:
		return checkColumnName(clause.Text)
	case syntax.RenameTable:
		return checkTableName(clause.Text)
	case syntax.AddColumn, syntax.ModifyColumn:
		return analyzeColumnClause(clause)
	default:
		return nil
	}
}

func analyzeColumnClause(clause syntax.AlterClause) error {
	def, adds := clause.Column, clause.Action == syntax.AddColumn
	c, err := declare(def)
	if err != nil {
		return err
	}
	switch err := checkDefault(def, c.Type); {
	case c.Type.Innermost().Kind == value.Time:
		return sqlerr.Analysis("Unsupported data type: %s", c.Type)
	case adds && def.Key:
		return sqlerr.AnalysisAt(def.Span, "Column definition is wrong. Cannot specify aggregate function 'REPLACE' for key column '%s'", c.Name)
	case err != nil:
		return sqlerr.AnalysisAt(def.Span, "Column definition is wrong. %s", err)
	case adds && !c.Nullable && c.Default.Kind == syntax.NoDefault:
		return sqlerr.AnalysisAt(def.Span, "Field '%s' is not null but doesnt have a default value", c.Name)
	case adds && clause.First:
		return sqlerr.AnalysisAt(def.Span, "Cannot add value column[%s] at first", c.Name)
	}
	return nil
}

// relabelColumn renames a column or sets its comment, at once and without a job.
func relabelColumn(t *cluster.Table, clause syntax.AlterClause) error {
	schema := t.Schema().Clone()
	switch index := schema.Index(clause.Column.Name); {
	case index < 0:
		return sqlerr.Plain("Unknown column '%s' in '%s'", clause.Column.Name, t.Name).Numbered(5509, "42S22")
	case clause.Action == syntax.CommentColumn:
		schema.Columns[index].Comment = clause.Column.Comment
	case schema.Index(clause.Text) >= 0:
		return sqlerr.Plain("Duplicate column name '%s'", clause.Text).Numbered(1060, "42S21")
	default:
		schema.Columns[index].Name = clause.Text
	}
	t.Data.Reshape(schema)
	return nil
}

// moveTable moves only names, so grants and open loads follow the data.
func moveTable(t *cluster.Table, clause syntax.AlterClause) error {
	tables, other := t.DB.Tables, t.DB.Tables[clause.Text]
	switch {
	case clause.Action == syntax.RenameTable && other != nil:
		return sqlerr.Plain("Table name[%s] is already used", clause.Text)
	case clause.Action == syntax.RenameTable:
		delete(tables, t.Name)
	case other == nil || other.View != nil:
		return sqlerr.Plain("Table %s does not exist or is not OLAP/LAKE table", clause.Text)
	default:
		other.Name, tables[t.Name] = t.Name, other
	}
	t.Name, tables[clause.Text] = clause.Text, t
	return nil
}

func (s *Session) setProperties(t *cluster.Table, given map[string]string) error {
	merged := maps.Clone(t.Properties)
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if key == "fast_schema_evolution" || key == "light_schema_change" {
			return sqlerr.Analysis("Unknown properties: {%s=%s}", key, given[key])
		}
		merged[strings.TrimPrefix(key, "default.")] = given[key]
	}
	checked, err := s.tableProperties(t, merged)
	if err == nil {
		t.Properties = checked
	}
	return err
}
