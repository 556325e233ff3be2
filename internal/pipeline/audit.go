package pipeline

import (
	"context"
	"slices"
	"sync"

	"walrock/internal/change"
	"walrock/internal/keys"
	"walrock/internal/mapping"
	"walrock/internal/scan"
	"walrock/internal/state"
)

// mendSize is how many rows are read back and loaded at a time.
const mendSize = 20_000

// What is known of a suspect key.
var (
	noteTouched = []byte{'t'}
	noteExtra   = []byte{'e'}
	noteShared  = []byte{'s'}
	noteMissing = []byte{'m'}
)

// audit carries out a lane's Check. It compares the sink table with its sources in the background, while the lane
// goes on loading. Rows that are missing or different are read back and loaded. Last
// comes the sweep, of the keys that neither the scan nor the stream since it began has produced.
type audit struct {
	cancel context.CancelFunc
	mends  chan mend
	done   chan struct{}
	// err and suspected may be read once done is closed.
	err       error
	suspected int
	mended    int

	mu       sync.Mutex
	suspects *keys.Set
}

// mend is some rows of one source that the sink lacks or has wrong.
type mend struct {
	table   uint32
	handles []change.Row
}

func (c *audit) touch(key []byte) error { return c.note(key, noteTouched) }

func (c *audit) note(key, note []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.suspects.Add(key, note)
}

func (w *worker) abandonAudit() {
	if c := w.audit; c != nil {
		c.cancel()
		<-c.done
		c.suspects.Close()
		w.audit = nil
		<-w.audits
	}
}

func (w *worker) advanceAudit(ctx context.Context) (next pause, err error) {
	c := w.audit
	if c == nil {
		return w.startAudit(ctx)
	}
	select {
	case m := <-c.mends:
		c.mended += len(m.handles)
		err = w.mend(ctx, m)
	case <-c.done:
		if err = c.err; err != nil {
			break
		}
		// A row that moved during the scan was missed by it. The stream must have had its say first.
		if next.time, err = w.reach(ctx, false); next.time == 0 && err == nil {
			err = w.sweep(ctx)
		}
	default:
		next.time = never
	}
	if err != nil {
		w.restartCopySteps()
	}
	return next, err
}

func (w *worker) startAudit(ctx context.Context) (pause, error) {
	l := w.record
	var mappings []*mapping.Mapping
	for _, f := range l.Flows {
		switch {
		case f.Stranded(): // its rows would all look extra
			w.waitFor(f.Table.Name.String() + ", which is stopped")
			return pause{time: never}, nil
		case f.GoneAt != 0:
			return pause{time: never}, nil
		case f.Active() && !f.Table.Partitioned:
			mappings = append(mappings, w.mappings[f.Table.OID])
		}
	}
	if len(l.Flows) == 0 {
		return pause{}, w.pruneAll(ctx)
	} else if len(mappings) == 0 {
		return pause{time: never}, nil
	}
	if !w.approached {
		if wait, err := w.reach(ctx, true); wait > 0 || err != nil {
			return pause{time: wait}, err
		}
	}
	if w.approached = w.turn != w.audits; w.approached {
		return pause{time: never, turn: w.audits}, nil
	}
	w.turn = nil // abandonAudit gives it back
	if l.Check == state.CheckValues {
		l.Unfit = nil // the comparison finds again those that still do not fit
	}
	comparison := &scan.Comparison{Source: w.source, Sink: w.sink, Target: l.Target, Mappings: mappings, Flink: l.Flink,
		Values: l.Check == state.CheckValues, Turns: w.copyTurns, TempDir: w.cfg.Pipeline.TempDir}
	// Rows that the file keeps out of the sink are not missing.
	mendMissing := !w.cfg.Source.Skip.Insert && !slices.ContainsFunc(l.Flows, func(f *state.Flow) bool { return f.Uncopied })
	c := &audit{mends: make(chan mend, 1), done: make(chan struct{}), suspects: keys.NewSet(w.cfg.Pipeline.TempDir)}
	ctx, c.cancel = context.WithCancel(ctx)
	w.audit = c
	go func() {
		defer w.wake.send()
		defer close(c.done)
		defer comparison.Close()
		if c.err = comparison.Read(ctx); c.err == nil {
			c.err = c.sort(ctx, comparison, mendMissing, w.wake)
		}
	}()
	return pause{time: never}, nil
}

// sort hands the rows to mend to the worker, and keeps the suspects for the sweep.
func (c *audit) sort(ctx context.Context, comparison *scan.Comparison, mendMissing bool, wake signal) error {
	pending := make([][]change.Row, len(comparison.Mappings))
	count := 0
	send := func(m mend) error {
		select {
		case c.mends <- m:
			wake.send()
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	sendAll := func() (err error) {
		for i, handles := range pending {
			if len(handles) > 0 && err == nil {
				err = send(mend{comparison.Mappings[i].Table.OID, handles})
			}
		}
		count = 0
		clear(pending)
		return err
	}
	err := comparison.Each(func(d *scan.Difference) error {
		switch {
		case d.Kind == scan.Extra:
			c.suspected++
			return c.note(d.Key, noteExtra)
		case d.Kind == scan.Shared:
			c.suspected++
			return c.note(d.Key, noteShared)
		case d.Kind == scan.Missing && !mendMissing:
			c.suspected++
			return c.note(d.Key, noteMissing)
		}
		pending[d.Mapping] = append(pending[d.Mapping], d.Handle.Clone())
		if count++; count < mendSize {
			return nil
		}
		return sendAll()
	})
	if err == nil {
		err = sendAll()
	}
	// There is room for a last, empty mend only once the worker has taken those before it.
	if err == nil {
		err = send(mend{})
	}
	return err
}

// mend loads the present version of some rows. Like a wave, it may be followed by older changes, and then by the newer.
func (w *worker) mend(ctx context.Context, m mend) error {
	if len(m.handles) == 0 {
		return nil
	}
	defer w.hold()()
	p := w.flows[m.table].Program
	ship := w.newShipment(ctx, w.budget.batchBody/2, &w.counters.mended)
	ship.Touch = w.audit.touch
	found := make([]bool, len(m.handles))
	err := ship.end((&finder{worker: w, ctx: ctx}).InSource(p.Table, p.Handle, m.handles, p.RowInputs, p.Row, func(i int) error {
		if found[i] {
			return nil
		}
		found[i] = true
		return ship.Copy(p)
	}))
	if err != nil {
		return w.checkUnfit(err)
	}
	w.copyFailed = false
	return w.absorb(ship)
}
