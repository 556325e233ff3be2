package frontend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
	"uuid"

	"walrock/internal/starsim/cluster"
	"walrock/internal/starsim/engine"
	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/store"
	"walrock/internal/starsim/syntax"
	"walrock/internal/starsim/value"
)

const writeTimeout = 4 * time.Hour // insert_timeout

// writePlan is a checked INSERT, UPDATE or DELETE: a source of rows and the columns they fill.
type writePlan struct {
	verb, label string
	overwrite   bool
	table       *cluster.Table
	batch       *store.Batch
	targets     []int // indexes of columns
	source      Result
}

func (s *Session) write(ctx context.Context, statement syntax.Statement) (Result, error) {
	var (
		plan *writePlan
		txn  *cluster.Txn
		err  error
	)
	s.cluster.Do(func() {
		if plan, err = s.planWrite(statement); err == nil {
			txn, err = s.cluster.Begin(plan.table, cmp.Or(plan.label, plan.verb+"_"+uuid.NewV4().String()), writeTimeout)
		}
	})
	if _, taken := errors.AsType[*cluster.LabelInUse](err); taken {
		return Result{}, sqlerr.Analysis("fail to begin transaction. %s", err)
	} else if err != nil {
		return Result{}, err
	}
	err = plan.collect(ctx)
	s.cluster.Do(func() { err = s.commit(plan, txn, err) })
	if err != nil {
		return Result{}, err
	}
	status := choose(txn.AwaitVisible(writeTimeout), "VISIBLE", "COMMITTED")
	return Result{Affected: len(plan.batch.Rows), Info: fmt.Sprintf("{'label':'%s', 'status':'%s', 'txnId':'%d'}", txn.Label, status, txn.ID)}, nil
}

func (s *Session) commit(plan *writePlan, txn *cluster.Txn, failure error) error {
	if failure != nil {
		s.cluster.Abort(txn, failure.Error())
		return failure
	}
	if err := s.cluster.Prepare(txn, plan.batch, writeTimeout); err != nil {
		return err
	}
	if plan.overwrite {
		s.cluster.Overwrite(txn)
	}
	s.cluster.Commit(txn, false)
	return nil
}

func (p *writePlan) collect(ctx context.Context) error {
	schema := p.batch.Schema
	bySlot := make([]value.Cell, len(schema.Fill))
	return p.source.Rows(ctx, func(row []value.Cell) error {
		for i := range schema.Columns {
			p.batch.Omit(&schema.Columns[i], bySlot)
		}
		for i, target := range p.targets {
			c := &schema.Columns[target]
			if bySlot[c.Slot] = value.Cast(row[i], p.source.Columns[i].Type, c.Type); row[i].Valid && !bySlot[c.Slot].Valid {
				return errFiltered
			}
		}
		err := p.batch.Add(bySlot, p.verb == "delete")
		if err != nil && !errors.Is(err, store.ErrKeySize) {
			return errFiltered
		}
		return err
	})
}

var errFiltered = sqlerr.Plain("Insert has filtered data")

func (s *Session) explain(statement syntax.Statement) (Result, error) {
	var err error
	if q, isQuery := statement.(*syntax.Select); isQuery {
		_, err = s.query(q, catalog{Session: s})
	} else {
		_, err = s.planWrite(statement)
	}
	if err != nil {
		return Result{}, err
	}
	list := newListing("Explain~String")
	list.add("PLAN FRAGMENT 0")
	return s.present(list, &syntax.Show{})
}

func (s *Session) planWrite(statement syntax.Statement) (plan *writePlan, err error) {
	switch st := statement.(type) {
	case *syntax.Insert:
		plan, err = s.planInsert(st)
	case *syntax.Update:
		plan, err = s.planUpdate(st)
	case *syntax.Delete:
		plan, err = s.planDelete(st)
	}
	if err != nil {
		return nil, err
	}
	return plan, s.denied
}

func (s *Session) newWritePlan(verb, privilege string, name syntax.TableName) (*writePlan, error) {
	t, err := s.findBaseTable(name, privilege)
	if err != nil {
		return nil, err
	}
	if verb != "insert" && t.Model != "PRIMARY" {
		return nil, sqlerr.NotSimulated(privilege + " on a table without a primary key")
	}
	plan := &writePlan{verb: verb, table: t, batch: &store.Batch{Schema: t.Schema()}}
	for i := range t.Schema().Columns {
		plan.targets = append(plan.targets, i)
	}
	return plan, nil
}

func (p *writePlan) readFrom(q *syntax.Select, names catalog) error {
	compiled, err := engine.Compile(q, names)
	p.source = Result{Columns: compiled.Columns, Rows: compiled.Run}
	if err != nil {
		return err
	}
	return p.checkWidth(len(compiled.Columns))
}

func (p *writePlan) checkWidth(values int) error {
	if values == len(p.targets) {
		return nil
	}
	return sqlerr.Analysis("Inserted target column count: %d doesn't match select/value column count: %d", len(p.targets), values).Numbered(5604, "42601")
}

func (p *writePlan) columnIndex(name string) (int, error) {
	if index := p.batch.Schema.Index(name); index >= 0 {
		return index, nil
	}
	return 0, sqlerr.Analysis("Unknown column '%s' in '%s'", name, p.table.Name)
}

func (s *Session) planDelete(st *syntax.Delete) (*writePlan, error) {
	plan, err := s.newWritePlan("delete", "DELETE", st.Table)
	if err != nil {
		return nil, err
	}
	if st.Where == nil {
		return nil, sqlerr.Analysis("Delete must specify where clause to prevent full table delete")
	}
	q := selectAll(st.Table, st.Where, syntax.OrderLimit{})
	for _, source := range st.Using {
		source.Join = cmp.Or(source.Join, ",")
		q.From = append(q.From, source)
	}
	plan.batch.Kept = []int{}
	plan.targets, q.Items = plan.targets[:plan.batch.Schema.Keys], columnItems(st.Table, keyNames(plan.table))
	return plan, plan.readFrom(q, catalog{s, plan.table})
}

func columnItems(table syntax.TableName, names []string) []syntax.Item {
	items := make([]syntax.Item, len(names))
	for i, name := range names {
		items[i].Expr = &syntax.Expr{Kind: syntax.Column, Name: name, Qualifier: table}
	}
	return items
}

func (s *Session) planUpdate(st *syntax.Update) (*writePlan, error) {
	plan, err := s.newWritePlan("update", "UPDATE", st.Table)
	if err != nil {
		return nil, err
	}
	q := selectAll(st.Table, st.Where, syntax.OrderLimit{})
	for _, a := range st.Set {
		index, err := plan.columnIndex(a.Name)
		if err != nil {
			return nil, err
		}
		if index < plan.batch.Schema.Keys {
			return nil, sqlerr.Analysis("primary key column cannot be updated: %s", a.Name)
		}
		plan.targets, q.Items = append(plan.targets, index), append(q.Items, syntax.Item{Expr: a.Value})
	}
	return plan, plan.readFrom(q, catalog{s, plan.table})
}
