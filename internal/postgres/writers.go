package postgres

import (
	"context"
	"fmt"
	"slices"
)

// Writers are the transactions that had written to some tables at one time and
// have not yet ended. They are found by their locks, since a snapshot's xmax can miss one.
type Writers struct {
	source *Source
	tables []uint32
	open   []writer
	// A writer that is prepared may go on under another name, so the prepared
	// transactions are waited for afresh once the first writers have gone.
	lastRound bool
}

type writer struct {
	transaction string
	table       uint32
	pid         int32 // zero for a prepared transaction
}

// Writers notes who is writing to the tables now.
func (s *Source) Writers(ctx context.Context, tables []uint32) (*Writers, error) {
	w := &Writers{source: s, tables: tables}
	var err error
	w.open, err = w.current(ctx)
	return w, err
}

// Of picks out the writers of some of the tables. It must come before Blocker.
func (w *Writers) Of(tables []uint32) *Writers {
	others := func(one writer) bool { return !slices.Contains(tables, one.table) }
	return &Writers{source: w.source, tables: tables, open: slices.DeleteFunc(slices.Clone(w.open), others)}
}

func (w *Writers) current(ctx context.Context) (found []writer, err error) {
	var one writer
	err = eachRow(ctx, w.source.control, `
		SELECT DISTINCT virtualtransaction, relation, coalesce(pid, 0) FROM pg_locks
		WHERE locktype = 'relation' AND relation = ANY($1) AND granted
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
			AND mode IN ('RowExclusiveLock', 'AccessExclusiveLock')`, []any{w.tables},
		[]any{&one.transaction, &one.table, &one.pid}, func() { found = append(found, one) })
	return found, w.source.explain(err)
}

// Blocker names a writer that is still open. It is empty once all have ended.
func (w *Writers) Blocker(ctx context.Context) (string, error) {
	if len(w.open) > 0 {
		now, err := w.current(ctx)
		if err != nil {
			return "", err
		}
		w.open = slices.DeleteFunc(w.open, func(one writer) bool { return !slices.Contains(now, one) })
		if len(w.open) == 0 && !w.lastRound {
			w.lastRound = true
			w.open = slices.DeleteFunc(now, func(one writer) bool { return one.pid != 0 })
		}
	}
	switch {
	case len(w.open) == 0:
		return "", nil
	case w.open[0].pid == 0:
		return "a prepared transaction (see pg_prepared_xacts)", nil
	}
	return fmt.Sprintf("the open transaction of PostgreSQL process %d", w.open[0].pid), nil
}
