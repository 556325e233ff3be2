package pipeline

import (
	"context"
	"errors"
	"time"

	"walrock/internal/change"
	"walrock/internal/clock"
	"walrock/internal/lane"
	"walrock/internal/mapping"
	"walrock/internal/postgres"
	"walrock/internal/starrocks"
)

// gate returns once a fresh snapshot sees every commit of the batch. A commit is streamed
// when it is on disk, but visible only once a synchronous standby has it too. If it were
// loaded in between, a copy or a read-back could put the older row over it.
func (w *worker) gate(ctx context.Context, b *lane.Batch) error {
	hidden := errors.New("hidden")
	for tries := 0; ; tries++ {
		now, err := w.now(ctx)
		if err == nil {
			err = b.Runs(func(r *lane.Run) error {
				if !now.Sees(r.Transaction.XID) {
					return hidden
				}
				return nil
			})
		}
		if !errors.Is(err, hidden) {
			if tries > 0 {
				w.waitFor("")
			}
			return err
		}
		if tries == 12 {
			w.waitFor("a commit that is not yet visible, as when a synchronous standby is absent")
		}
		if w.isStopping() {
			return errStopping
		}
		if err := clock.Sleep(ctx, min(time.Millisecond<<min(tries, 10), 250*time.Millisecond)); err != nil {
			return err
		}
	}
}

// finder asks the source and the sink what a batch cannot tell.
type finder struct {
	*worker
	ctx context.Context
	// batch is nil once it has passed the gate, or if there is none.
	batch *lane.Batch
	// obsolete are the tables in which some rows could not be sought.
	obsolete []uint32
}

func (f *finder) passGate() error {
	if f.batch != nil {
		if err := f.gate(f.ctx, f.batch); err != nil {
			return err
		}
		f.batch = nil
	}
	return nil
}

// checkNames fails if any of these tables has been renamed by the batch's end.
func (f *finder) checkNames(tables map[uint32]change.TableName) error {
	if len(tables) == 0 {
		return nil
	}
	if err := f.passGate(); err != nil {
		return err
	}
	return f.source.CheckNames(f.ctx, tables)
}

func (f *finder) InSource(table *change.Table, by []int, handles []change.Row, slots []int, row change.Row, each func(int) error) error {
	if err := f.passGate(); err != nil {
		return err
	}
	f.readBacks <- struct{}{}
	defer func() { <-f.readBacks }()
	reader, err := f.source.Read(f.ctx, table)
	if errors.Is(err, postgres.ErrShapeChanged) && !f.flows[table.OID].Active() {
		return nil // the table has gone, and these rows with it
	}
	if err != nil {
		return err
	}
	defer reader.Close()
	if err := f.source.AwaitDurable(f.ctx, reader.Moment); err != nil {
		return err
	}
	err = reader.Lookup(f.ctx, by, handles, slots, row, each)
	if errors.Is(err, postgres.ErrObsoleteKey) {
		f.obsolete, err = append(f.obsolete, table.OID), nil
	}
	return err
}

func (f *finder) InSink(p *mapping.Program, keys []change.Row, each func(change.Row) error) error {
	f.readBacks <- struct{}{}
	defer func() { <-f.readBacks }()
	columns, keyCount := p.SinkColumns()
	return f.sink.Scan(f.ctx, f.record.Target.Name, columns, starrocks.KeyIn(columns[:keyCount], keys), each)
}
