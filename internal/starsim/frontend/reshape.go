package frontend

import (
	"reflect"
	"slices"
	"strings"

	"walrock/internal/starsim/cluster"
	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/store"
	"walrock/internal/starsim/syntax"
	"walrock/internal/starsim/value"
)

// changeColumns makes one job of the ADD, DROP and MODIFY clauses of a statement.
func (s *Session) changeColumns(t *cluster.Table, clauses []syntax.AlterClause) error {
	schema, immediate := t.Schema().Clone(), strings.EqualFold(t.Properties["fast_schema_evolution"], "true")
	for _, clause := range clauses {
		change := addColumn
		switch clause.Action {
		case syntax.DropColumn:
			change = dropColumn
		case syntax.ModifyColumn:
			change, immediate = modifyColumn, false
		}
		if err := change(t, schema, clause); err != nil {
			return err
		}
	}
	if !reflect.DeepEqual(schema, t.Schema()) {
		s.cluster.StartJob(t, schema, immediate)
	}
	return nil
}

func sameDefault(a, b syntax.Default) bool {
	return a.Kind == b.Kind && (a.Kind != syntax.DefaultText || a.Text == b.Text)
}

func sameDefinition(a, b store.Column) bool {
	return strings.EqualFold(a.Name, b.Name) && a.Type.Equal(b.Type) && a.Nullable == b.Nullable && sameDefault(a.Default, b.Default) && a.Comment == b.Comment
}

// placeOf returns where a clause puts its column, which the schema does not hold at that moment.
func placeOf(schema *store.Schema, clause syntax.AlterClause, otherwise int) (int, error) {
	switch after := schema.Index(clause.After); {
	case clause.After == "" && !clause.First:
		return otherwise, nil
	case after < 0 && !clause.First:
		return 0, sqlerr.Plain("Column[%s] does not found", clause.After)
	case after+1 < schema.Keys:
		return 0, sqlerr.Plain("Invalid column order. value should be after key")
	default:
		return after + 1, nil
	}
}

func addColumn(t *cluster.Table, schema *store.Schema, clause syntax.AlterClause) error {
	c, _ := declare(clause.Column) // analysed already
	for _, old := range t.Schema().Columns {
		if strings.EqualFold(old.ID, c.Name) && !sameDefinition(old, c) {
			return sqlerr.Plain("Can not add column which already exists in column id: %s, you can remove %s and try again.", old.ID, columnSQL(old))
		}
	}
	index, err := placeOf(schema, clause, len(schema.Columns))
	switch {
	case schema.Index(c.Name) >= 0:
		return sqlerr.Plain("Can not add column which already exists in base table: %s", c.Name)
	case c.Default.Kind == syntax.DefaultUUID:
		return sqlerr.Plain("unsupported default expr:uuid()")
	case err != nil:
		return err
	}
	fill := c.DefaultCell()
	if c.Default.Kind == syntax.DefaultNow {
		c.Default.Text = fill.Text
	}
	schema.Insert(index, c, fill)
	return nil
}

func dropColumn(t *cluster.Table, schema *store.Schema, clause syntax.AlterClause) error {
	index := schema.Index(clause.Column.Name)
	switch {
	case index < 0:
		return sqlerr.Plain("Column does not exists: %s", clause.Column.Name)
	case index < schema.Keys:
		return sqlerr.Plain("Can not drop key column in primary data model table")
	case slices.Contains(t.OrderBy, schema.Columns[index].Slot):
		return sqlerr.Plain("Can not drop sort column in primary data model table")
	case slices.Contains(slices.Concat(t.Hash, t.PartitionBy), schema.Columns[index].Slot):
		return sqlerr.Plain("Distribution or partition column[%s] cannot be dropped", clause.Column.Name)
	}
	schema.Columns = slices.Delete(schema.Columns, index, index+1)
	return nil
}

func modifyColumn(t *cluster.Table, schema *store.Schema, clause syntax.AlterClause) error {
	c, _ := declare(clause.Column) // analysed already
	index := schema.Index(c.Name)
	switch {
	case index < 0:
		return sqlerr.Plain("Column[%s] does not exists", c.Name)
	case index < schema.Keys:
		return sqlerr.Plain("Can not modify key column: %s for primary key table", c.Name)
	case slices.Contains(t.OrderBy, schema.Columns[index].Slot):
		return sqlerr.Plain("Can not modify sort column in primary data model table")
	}
	old := schema.Columns[index]
	if !sameDefinition(old, c) {
		if err := checkChange(old, c); err != nil {
			return err
		}
	}
	c.Name, c.ID, c.Slot, c.Default = old.Name, old.ID, old.Slot, old.Default
	schema.Fill[c.Slot] = value.Cast(schema.Fill[c.Slot], old.Type, c.Type)
	schema.Columns = slices.Delete(schema.Columns, index, index+1)
	index, err := placeOf(schema, clause, index)
	schema.Columns = slices.Insert(schema.Columns, index, c)
	return err
}

func checkChange(old, c store.Column) error {
	from, to := old.Type, c.Type
	switch {
	case !convertible(from, to):
		return sqlerr.Plain("Can not change %s to %s", from, to)
	case old.Nullable && !c.Nullable:
		return sqlerr.Plain("Can not change from nullable to non-nullable")
	case !sameDefault(old.Default, c.Default):
		return sqlerr.Plain("Can not change default value")
	case from.Kind.IsString() && to.Kind.IsString() && to.Length < from.Length:
		return sqlerr.Plain("Cannot shorten string length")
	case from.Kind == value.JSON && to.Kind == value.Varchar && to.Length <= 1024:
		return sqlerr.Plain("JSON needs minimum length of 1024")
	}
	return nil
}

// convertible is the front end's matrix of type changes.
func convertible(from, to value.Type) bool {
	a, b := from.Kind, to.Kind
	switch {
	case a == value.Array:
		return false
	case a == value.Decimal && b == value.Varchar:
		return to.Length >= from.Precision+3+min(from.Scale, 1)
	case a == value.Decimal:
		return b == a && to.Scale >= from.Scale && to.Precision-to.Scale >= from.Precision-from.Scale
	case a == b:
		return true
	case a.IsInteger() && a != value.LargeInt:
		return b.IsInteger() && b > a || b == value.Double || b == value.Varchar || a == value.Int && b == value.Date
	case a == value.Varchar:
		return b.IsNumber() && b != value.Boolean || b == value.Date || b == value.JSON
	case a.IsDate():
		return b.IsDate()
	}
	return a == value.Float && b == value.Double || b == value.Varchar && a != value.Boolean && a != value.Binary
}
