package pipeline

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"walrock/internal/batch"
	"walrock/internal/courier"
	"walrock/internal/plan"
	"walrock/internal/starrocks"
)

// stallLimit is how long a source transaction may stay open while a load makes no way.
const stallLimit = 20 * time.Second

var errStalled = errors.New("a load is taking too long to keep a source transaction open for it")

// shipment sends a writer's bodies, which share no key and so need no order. Each goes
// once it is full, and the next is filled while only one is in flight. So at most two take memory.
type shipment struct {
	batch.Writer
	bytes    int64
	inFlight int
	results  chan error
}

// newShipment takes the session's context, since a load that has begun must be settled whatever else fails.
func (w *worker) newShipment(ctx context.Context, limit int64, rows *atomic.Int64) *shipment {
	s := &shipment{Limit: limit, Known: w.record.Unfit, MaxUnfit: w.cfg.Sink.Unfit.MaxRows, results: make(chan error, 2)}
	load := starrocks.Load{Table: w.record.Target.Name}
	load.Columns, load.AllColumns = plan.LoadColumns(w.record)
	s.Ship = func(body *batch.Body, final bool) error {
		load := load
		load.Body, load.Rows = body.Pieces, body.Rows
		s.bytes, s.inFlight = s.bytes+body.Size, s.inFlight+1
		go func() {
			err := w.courier.Send(ctx, load)
			if errors.Is(err, courier.ErrUnsettled) {
				w.fail(err) // the next session fences this one's labels
			} else if err == nil {
				rows.Add(int64(body.Rows))
				w.counters.loads.Add(1)
				w.counters.bytes.Add(body.Size)
			}
			body.Free()
			s.results <- err
		}()
		if final || s.inFlight == 1 {
			return nil
		}
		return s.awaitOne(time.After(stallLimit))
	}
	return s
}

func (s *shipment) awaitOne(stalled <-chan time.Time) error {
	select {
	case err := <-s.results:
		s.inFlight--
		return err
	case <-stalled:
		return errStalled
	}
}

// end sends the rest unless there is an error, and in any case settles the loads in flight.
func (s *shipment) end(err error) error {
	if err == nil {
		err = s.Flush()
	}
	for s.inFlight > 0 {
		err = cmp.Or(err, s.awaitOne(nil))
	}
	return err
}
