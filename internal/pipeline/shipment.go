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

// ownLoads is how many loads a shipment may have in flight, and how many bodies in memory.
const ownLoads = 2

// shipment sends a writer's bodies, which share no key and so need no order. Each goes
// once it is full, and the next is filled as soon as there is memory and a load for it.
type shipment struct {
	batch.Writer
	send func(body *batch.Body, sent func()) error
	// spare, if set, lends further loads while the sink is slower than the source. Their
	// bodies are freed once they are sent, so if one fails then, so does the shipment.
	spare chan struct{}
	// missedBody says that this has happened.
	missedBody bool

	bytes                    int64
	inFlight, held, borrowed int
	events                   chan loadEvent
}

// A loadEvent says that a load's body has been freed, that the load has ended, or both.
type loadEvent struct {
	freed, ended bool
	err          error
}

// newShipment takes the session's context, since a load that has begun must be settled whatever else fails.
func (w *worker) newShipment(ctx context.Context, limit int64, rows *atomic.Int64) *shipment {
	s := &shipment{Limit: limit, Known: w.record.Unfit, MaxUnfit: w.cfg.Sink.Unfit.MaxRows, events: make(chan loadEvent, 2*(ownLoads+cap(w.spareLoads)))}
	load := starrocks.Load{Table: w.record.Target.Name}
	load.Columns, load.AllColumns = plan.LoadColumns(w.record)
	s.Ship = s.ship
	s.send = func(body *batch.Body, sent func()) error {
		load := load
		load.Body, load.Rows, load.Sent = body.Pieces, body.Rows, sent
		err := w.courier.Send(ctx, load)
		if errors.Is(err, courier.ErrUnsettled) {
			w.fail(err) // the next session fences this one's labels
		} else if err == nil {
			rows.Add(int64(body.Rows))
			w.counters.loads.Add(1)
			w.counters.bytes.Add(body.Size)
		}
		return err
	}
	return s
}

func (s *shipment) ship(body *batch.Body, final bool) error {
	for len(s.events) > 0 {
		if err := s.note(<-s.events); err != nil {
			body.Free()
			return err
		}
	}
	go s.deliver(body, s.spare != nil && s.inFlight > 0 && !final)
	s.bytes, s.inFlight, s.held = s.bytes+body.Size, s.inFlight+1, s.held+1
	if final {
		return nil
	}
	return s.awaitRoom()
}

func (s *shipment) deliver(body *batch.Body, freeEarly bool) {
	var sent func()
	held := true
	if freeEarly {
		sent = func() {
			body.Free()
			held = false
			s.events <- loadEvent{freed: true}
		}
	}
	err := s.send(body, sent)
	body.Free()
	s.events <- loadEvent{freed: held, ended: true, err: err}
}

// awaitRoom returns once another body can be filled, and then sent.
func (s *shipment) awaitRoom() error {
	stalled := time.After(stallLimit)
	for s.held >= ownLoads || s.inFlight >= ownLoads+s.borrowed {
		spare := s.spare
		if s.held >= ownLoads {
			spare = nil
		}
		select {
		case spare <- struct{}{}:
			s.borrowed++
		case event := <-s.events:
			if err := s.note(event); err != nil {
				return err
			}
		case <-stalled:
			return errStalled
		}
	}
	return nil
}

func (s *shipment) note(event loadEvent) error {
	if event.freed {
		s.held--
	}
	if event.ended {
		s.inFlight--
		s.missedBody = s.missedBody || event.err != nil && !event.freed
		needed := s.inFlight + 1 // the body at hand needs a load too
		for ; s.borrowed > max(0, needed-ownLoads); s.borrowed-- {
			<-s.spare
		}
	}
	return event.err
}

// end sends the rest unless there is an error, and in any case settles the loads in flight.
func (s *shipment) end(err error) error {
	if err == nil {
		err = s.Flush()
	}
	for s.inFlight > 0 {
		err = cmp.Or(err, s.note(<-s.events))
	}
	return err
}
