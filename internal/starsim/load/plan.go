package load

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"walrock/internal/starsim/cluster"
	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/store"
	"walrock/internal/starsim/syntax"
	"walrock/internal/starsim/value"
)

const (
	opField  = "__op"
	upsertOp = "0"
	deleteOp = "1"
)

// field is a value that is read from each row.
type field struct {
	name   string
	typ    value.Type
	column *store.Column // nil for __op and for a scratch field
}

// plan decides which fields fill which columns. The caller holds the lock.
func (s *Server) plan(t *cluster.Table, o options) (*stream, error) {
	if zone := o.header.Get("timezone"); zone != "" && !value.IsZone(zone) {
		return nil, fmt.Errorf("Unknown or incorrect time zone: '%s'", zone)
	}
	if o.codec != "" && codecs[o.codec] == nil {
		return nil, errors.New("Unsupported compression type: " + o.codec)
	}
	if o.partial && t.Model != "PRIMARY" {
		return nil, errors.New("Only primary key table support partial update")
	}
	rows := &stream{options: o, schema: t.Schema(), fixedOp: upsertOp, obeysOp: t.Model == "PRIMARY", batch: &store.Batch{Schema: t.Schema()}}
	if err := rows.planFields(); err != nil {
		return nil, err
	}
	if err := errors.Join(rows.planOmitted(t), rows.planCondition()); err != nil {
		return nil, err
	}
	if s.cluster.Discards(t) {
		rows.batch = nil
	}
	return rows, nil
}

func (s *stream) listedColumns() ([]syntax.Assignment, error) {
	if header := s.header.Get("columns"); header != "" || s.partial {
		return syntax.ParseColumns(cmp.Or(header, opField))
	}
	var all []syntax.Assignment
	for _, c := range s.schema.Columns {
		all = append(all, syntax.Assignment{Name: c.Name})
	}
	return all, nil
}

// planFields takes a name that is not a column for a scratch field, which is silently dropped.
func (s *stream) planFields() error {
	listed, err := s.listedColumns()
	if err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, entry := range listed {
		lower := strings.ToLower(entry.Name)
		if seen[lower] {
			return errors.New("Duplicate column: " + entry.Name)
		}
		seen[lower] = true
		if err := s.planEntry(entry); err != nil {
			return err
		}
	}
	if !seen[opField] && !s.csv {
		s.fields = append(s.fields, field{name: opField, typ: value.Text})
	}
	s.byName = map[string]int{}
	for i, f := range s.fields {
		s.byName[f.name] = i
	}
	s.values, s.seen, s.bySlot = make([]value.Cell, len(s.fields)), make([]bool, len(s.fields)), make([]value.Cell, len(s.schema.Fill))
	for _, m := range s.mappings {
		if _, err := s.compute(m); err != nil {
			return err
		}
	}
	return nil
}

func (s *stream) planEntry(entry syntax.Assignment) error {
	index, isOp := s.schema.Index(entry.Name), strings.EqualFold(entry.Name, opField)
	switch {
	case entry.Value == nil && isOp:
		s.fields = append(s.fields, field{name: opField, typ: value.Text})
	case entry.Value == nil && index < 0:
		s.fields = append(s.fields, field{name: entry.Name, typ: value.Text})
	case entry.Value == nil:
		s.fields = append(s.fields, field{entry.Name, s.schema.Columns[index].Type, &s.schema.Columns[index]})
	case isOp && entry.Value.Kind == syntax.Literal:
		s.fixedOp = strings.NewReplacer("upsert", upsertOp, "delete", deleteOp).Replace(entry.Value.Value.Text)
	case isOp:
		return sqlerr.NotSimulated("an expression for __op")
	case index < 0:
		return errors.New("Mapping column is not in table. column: " + entry.Name)
	default:
		s.mappings = append(s.mappings, mapping{&s.schema.Columns[index], entry.Value})
	}
	return nil
}

func (s *stream) planOmitted(t *cluster.Table) error {
	for i := range s.schema.Columns {
		c := &s.schema.Columns[i]
		switch {
		case slices.ContainsFunc(s.fields, func(f field) bool { return f.column == c }),
			slices.ContainsFunc(s.mappings, func(m mapping) bool { return m.column == c }):
			continue
		case s.partial && i < s.schema.Keys:
			return fmt.Errorf("key column %s not in partial update columns", c.Name)
		case s.partial:
			s.batch.Kept = append(s.batch.Kept, c.Slot)
			s.omitsSortKey = s.omitsSortKey || slices.Contains(t.OrderBy, c.Slot)
		case !c.Nullable && c.Default.Kind == syntax.NoDefault:
			return errors.New("Column has no default value. column: " + c.Name)
		}
		s.omitted = append(s.omitted, c)
	}
	return nil
}

func (s *stream) planCondition() error {
	name := s.header.Get("merge_condition")
	switch index := s.schema.Index(name); {
	case name == "":
	case index < 0:
		return errors.New("Merge condition column " + name + " does not exist")
	case index < s.schema.Keys:
		return errors.New("Merge condition column " + name + " should not be primary key!")
	case s.schema.Columns[index].Type.Kind >= value.Char:
		return errors.New("Merge condition column has invalid type " + s.schema.Columns[index].Type.String())
	default:
		s.batch.Condition = &s.schema.Columns[index]
	}
	return nil
}
