package pipeline

import (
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

// shipment sends a writer's bodies in order. One is sent while the next is being filled.
type shipment struct {
	batch.Writer
	bytes    int64
	inFlight chan error
}

// newShipment takes the session's context, since a load that has begun must be settled whatever else fails.
func (w *worker) newShipment(ctx context.Context, limit int64, rows *atomic.Int64) *shipment {
	s := &shipment{Writer: batch.Writer{Limit: limit, Known: w.record.Unfit, MaxUnfit: w.cfg.Sink.Unfit.MaxRows}}
	load := starrocks.Load{Table: w.record.Target.Name}
	load.Columns, load.AllColumns = plan.LoadColumns(w.record)
	s.Ship = func(body *batch.Body, final bool) error {
		var stalled <-chan time.Time
		if !final {
			stalled = time.After(stallLimit)
		}
		if err := s.await(stalled); err != nil {
			return err
		}
		load, done := load, make(chan error, 1)
		load.Body, load.Rows = body.Pieces, body.Rows
		s.bytes, s.inFlight = s.bytes+body.Size, done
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
			done <- err
		}()
		return nil
	}
	return s
}

func (s *shipment) await(stalled <-chan time.Time) error {
	if s.inFlight == nil {
		return nil
	}
	select {
	case err := <-s.inFlight:
		s.inFlight = nil
		return err
	case <-stalled:
		return errStalled
	}
}

// end sends the rest unless there is an error, and in any case settles the load in flight.
func (s *shipment) end(err error) error {
	if err == nil {
		err = s.Flush()
	}
	if settled := s.await(nil); err == nil {
		return settled
	}
	return err
}
