package frontend

import (
	"context"
	"slices"

	"walrock/internal/starsim/engine"
	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/syntax"
	"walrock/internal/starsim/value"
)

func (s *Session) planInsert(st *syntax.Insert) (*writePlan, error) {
	plan, err := s.newWritePlan("insert", "INSERT", st.Table)
	if err != nil {
		return nil, err
	}
	if plan.label, plan.overwrite = st.Label, st.Overwrite; st.Overwrite && plan.table.Job != nil {
		return nil, sqlerr.Plain("table state is SCHEMA_CHANGE, please wait to insert overwrite until table state is normal")
	}
	if st.Columns != nil {
		if err := plan.restrictTo(st.Columns); err != nil {
			return nil, err
		}
	}
	if st.Query != nil {
		return plan, plan.readFrom(st.Query, catalog{Session: s})
	}
	return plan, plan.readValues(st.Values, catalog{Session: s})
}

// restrictTo applies an INSERT's column list. Under a primary key the others keep their values.
func (p *writePlan) restrictTo(names []string) error {
	p.targets = nil
	for _, name := range names {
		index, err := p.columnIndex(name)
		if err != nil {
			return err
		}
		p.targets = append(p.targets, index)
	}
	for i, c := range p.batch.Schema.Columns {
		switch {
		case slices.Contains(p.targets, i) || p.table.Model != "PRIMARY":
		case i < p.batch.Schema.Keys:
			return sqlerr.Analysis("missing key columns:%s for primary key table", c.Name).Numbered(6014, "42000")
		default:
			p.batch.Kept = append(p.batch.Kept, c.Slot)
		}
	}
	return nil
}

// readValues casts each value for itself, so that one row's types do not affect another's.
func (p *writePlan) readValues(rows [][]*syntax.Expr, names catalog) error {
	for _, target := range p.targets {
		p.source.Columns = append(p.source.Columns, engine.Column{Type: p.batch.Schema.Columns[target].Type})
	}
	table, filtered := make([][]value.Cell, len(rows)), false
	for r, row := range rows {
		if err := p.checkWidth(len(row)); err != nil {
			return err
		}
		for i, e := range row {
			cell, from, err := engine.Scalar(e, names)
			if err != nil {
				return err
			}
			table[r] = append(table[r], value.Cast(cell, from, p.source.Columns[i].Type))
			filtered = filtered || cell.Valid && !table[r][i].Valid
		}
	}
	p.source.Rows = func(_ context.Context, emit func([]value.Cell) error) error {
		if filtered {
			return errFiltered
		}
		for _, row := range table {
			if err := emit(row); err != nil {
				return err
			}
		}
		return nil
	}
	return nil
}
