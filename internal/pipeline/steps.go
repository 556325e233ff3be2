package pipeline

import (
	"context"
	"fmt"
	"slices"

	"walrock/internal/change"
	"walrock/internal/plan"
	"walrock/internal/starrocks"
	"walrock/internal/state"
)

// takeSteps changes the sink as planned. Each step is saved before it is taken, and can be taken twice.
// It returns what it saw of the table after the last step, unless the steps were given up.
func (w *worker) takeSteps(ctx context.Context, sources []plan.Source) (seen *sight, err error) {
	defer w.hold()()
	for len(w.record.Steps) > 0 {
		if err := w.save(ctx); err != nil {
			return nil, err
		}
		if err := w.confirm(ctx, false); err != nil {
			return nil, err
		}
		step := w.record.Steps[0]
		err := w.takeStep(ctx, step, sources)
		switch class := starrocks.ClassOf(err); {
		case class == starrocks.BadDefault:
			w.record.Steps[0].Column.Default = nil
			w.recopy(fmt.Sprintf("StarRocks does not take the default of column %s", step.Column.Name))
			continue
		case class == starrocks.Missing && step.Kind != state.Create:
			// Someone has changed the table meanwhile, so the other steps mean nothing either.
			w.record.Steps = nil
			w.recopy("the sink table was altered")
			return nil, nil
		case err != nil:
			return nil, err
		}
		if len(w.record.Steps) == 1 {
			among := &w.oldTables
			if step.Kind == state.Create {
				among = &w.newTables
			}
			if seen, err = w.look(ctx, among); err == nil {
				err = w.adopt(seen, step.Kind == state.Create || step.Kind == state.Swap)
			}
			if err != nil {
				return nil, err
			}
		}
		w.record.Steps = w.record.Steps[1:]
	}
	w.commit()
	return seen, nil
}

// adopt takes the sink table's shape, as our own steps have left it, into the record.
func (w *worker) adopt(seen *sight, whole bool) error {
	switch table := seen.table; {
	case table == nil && whole:
		return w.sink.Unseen(w.record.Target.Name)
	case table == nil:
	case whole && plan.Created(table):
		w.record.Target, w.record.Partitions = table, seen.partitions
	case table.ID == w.record.Target.ID:
		w.record.Target = table
	}
	return nil
}

func (w *worker) takeStep(ctx context.Context, step state.Step, sources []plan.Source) (err error) {
	table, column := w.record.Target.Name, step.Column
	var done string
	switch step.Kind {
	case state.Create:
		var layout change.Layout
		if at := slices.IndexFunc(sources, func(s plan.Source) bool { return s.Mapping != nil }); at >= 0 {
			layout = sources[at].Mapping.Layout
		}
		// Enlisting makes the database.
		if err = w.enlist(ctx, table.Schema); err == nil {
			w.creations <- struct{}{}
			err = w.sink.Create(ctx, *w.record.Target, layout)
			<-w.creations
		}
		if needsPerson(err) { // the next plan may differ, or find a table made by hand
			w.record.Steps = nil
		}
		done = "created " + table.String()
	case state.AddColumn:
		done, err = fmt.Sprintf("added column %s %s", column.Name, column.Type), w.sink.AddColumn(ctx, table, column)
	case state.DropColumn:
		done, err = "dropped column "+column.Name, w.sink.DropColumn(ctx, table, column.Name)
	case state.ModifyColumn:
		done, err = fmt.Sprintf("changed column %s to %s", column.Name, column.Type), w.sink.ModifyColumn(ctx, table, column)
	case state.RenameColumn:
		done, err = fmt.Sprintf("renamed column %s to %s", step.From, column.Name), w.sink.RenameColumn(ctx, table, step.From, column.Name)
	case state.Swap:
		done, err = "swapped in the table with the new key", w.swap(ctx, step.From, step.Keep)
	}
	if err == nil {
		w.log.Info(done)
		w.monitor.note(w.record.Name.String(), done)
	}
	return err
}

// swap gives the new table the lane's name. The old one takes the new one's name, and stays if it holds history.
func (w *worker) swap(ctx context.Context, staging string, keep bool) error {
	l := w.record
	if err := w.sink.Swap(ctx, l.Name, staging, l.Target.ID); err != nil {
		return err
	}
	old, renamed := change.TableName{Schema: l.Name.Schema, Name: staging}, *l.Target
	renamed.Name = l.Name
	leftOver := keep || w.sink.DropTable(ctx, old) != nil // the usual grants have no DROP
	if leftOver && !keep {
		if err := w.sink.Truncate(ctx, old); err != nil && starrocks.ClassOf(err) != starrocks.Missing {
			return err
		}
	}
	l.Target, l.History = &renamed, state.History{Tables: l.History.Tables}
	if leftOver && !slices.Contains(l.History.Tables, staging) {
		l.History.Tables = append(l.History.Tables, staging)
	}
	return nil
}
