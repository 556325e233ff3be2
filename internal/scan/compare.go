package scan

import (
	"context"
	"encoding/binary"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"walrock/internal/change"
	"walrock/internal/keys"
	"walrock/internal/mapping"
	"walrock/internal/postgres"
	"walrock/internal/starrocks"
)

// Comparison sets a sink table against its sources, in bounded memory. The two are not
// read at one instant, so a row that changes meanwhile can show as a false Difference.
type Comparison struct {
	Source *postgres.Source
	Sink   *starrocks.Client
	Target *change.SinkTable
	// Mappings are those of the sources that hold rows. There must be at least one.
	Mappings []*mapping.Mapping
	Flink    bool
	// Values compares every column, and not only the keys.
	Values  bool
	Turns   Turns
	TempDir string

	// SourceRows and SinkRows count what Read has read.
	SourceRows, SinkRows int64

	mu      sync.Mutex
	set     *keys.Set
	columns []change.SinkColumn
}

// Kind is the way in which a key differs.
type Kind string

// The kinds. A source row that does not fit is Missing or Different.
const (
	Missing   Kind = "missing"
	Extra     Kind = "extra"
	Different Kind = "different"
	Shared    Kind = "shared" // by several source rows
)

// Difference is a key on which the two sides disagree. Its bytes are valid only during the call that gets it.
type Difference struct {
	Kind Kind
	Key  []byte
	// Mapping and Handle find the source row, unless the key is Extra.
	Mapping int
	Handle  change.Row
}

// A note is a side, a digest, and for the source the mapping's index and the row's handle.
const (
	sinkSide = iota
	sourceSide
	unfitSide
	noteHeader = 1 + 8
)

// Read reads both sides. Close must follow, whatever it returns.
func (c *Comparison) Read(ctx context.Context) error {
	c.set = keys.NewSet(c.TempDir)
	programs := make([]*mapping.Program, len(c.Mappings))
	tables := make([]*change.Table, len(c.Mappings))
	for i, m := range c.Mappings {
		var err error
		if programs[i], err = m.Bind(c.Target, c.Flink); err != nil {
			return err
		}
		tables[i] = m.Table
	}
	extents, err := c.Source.Measure(ctx, tables...)
	if err != nil {
		return err
	}
	jobs := make([]*Job, len(tables))
	for i, table := range tables {
		jobs[i] = &Job{Table: table, Extent: extents[table.OID]}
	}
	if c.Values {
		c.columns = mapping.Comparable(programs)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return c.readSink(ctx, programs[0]) })
	group.Go(func() error { return c.readSources(ctx, jobs) })
	return group.Wait()
}

// Close frees the temporary file.
func (c *Comparison) Close() { c.set.Close() }

func (c *Comparison) readSources(ctx context.Context, jobs []*Job) error {
	for slices.ContainsFunc(jobs, func(j *Job) bool { return j.Next < j.Extent.Pages }) {
		select {
		case c.Turns <- struct{}{}:
		case <-ctx.Done():
			return ctx.Err()
		}
		wave := &Wave{Source: c.Source, Jobs: jobs, Turns: c.Turns, Limit: 3 * time.Second,
			Visitor: func() Visitor { return &collector{Comparison: c, count: &c.SourceRows} }}
		if err := wave.Run(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (c *Comparison) readSink(ctx context.Context, p *mapping.Program) error {
	columns, keyCount := p.SinkColumns()
	sinkKey, digester := p.SinkKey(), p.Digester(c.columns)
	out := &collector{Comparison: c, count: &c.SinkRows}
	return out.flush(c.Sink.Scan(ctx, c.Target.Name, slices.Concat(columns[:keyCount], c.columns), starrocks.Filter{}, func(row change.Row) error {
		out.key = sinkKey(out.key[:0], row)
		out.note = binary.LittleEndian.AppendUint64(append(out.note[:0], sinkSide), digester.Sink(row[keyCount:]))
		return out.add()
	}))
}

// collector gathers one goroutine's entries, so that it seldom takes the lock.
type collector struct {
	*Comparison
	count              *int64
	key, note, pending []byte
}

func (c *collector) add() error {
	if c.pending = keys.AppendField(keys.AppendField(c.pending, c.key), c.note); len(c.pending) < 64<<10 {
		return nil
	}
	return c.flush(nil)
}

func (c *collector) End(err error, _ func()) error { return c.flush(err) }

func (c *collector) flush(err error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for rest := c.pending; len(rest) > 0 && err == nil; *c.count++ {
		var key, note []byte
		key, rest = keys.CutField(rest)
		note, rest = keys.CutField(rest)
		err = c.set.Add(key, note)
	}
	c.pending = c.pending[:0]
	return err
}

func (c *collector) Table(job int) (slots []int, row change.Row, each func() error, err error) {
	p, err := c.Mappings[job].Bind(c.Target, c.Flink)
	if err != nil {
		return nil, nil, nil, err
	}
	if slots = p.ChoiceInputs; c.Values {
		slots = p.RowInputs
	}
	slots = slices.Concat(slots, p.Handle)
	slices.Sort(slots)
	digester := p.Digester(c.columns)
	p.Stamp(mapping.Inserted, 0)
	return slices.Compact(slots), p.Row, func() error {
		passes, bad := p.Passes()
		if !passes && bad == nil {
			return nil
		}
		c.key, _ = p.AppendKey(c.key[:0]) // one that does not fit is in no sink
		side, digest := byte(sourceSide), uint64(0)
		if c.Values && bad == nil {
			digest, bad = digester.Source()
		}
		if bad != nil {
			side = unfitSide
		}
		c.note = binary.AppendUvarint(binary.LittleEndian.AppendUint64(append(c.note[:0], side), digest), uint64(job))
		for _, slot := range p.Handle {
			c.note = keys.AppendField(c.note, p.Row[slot])
		}
		return c.add()
	}, nil
}

// Each visits every difference, after Read.
func (c *Comparison) Each(visit func(*Difference) error) error {
	d := &Difference{}
	return c.set.Each(func(key []byte, notes [][]byte) error {
		var sink, source []byte
		d.Kind, d.Key, d.Handle = "", key, d.Handle[:0]
		for _, note := range notes {
			switch {
			case note[0] == sinkSide:
				sink = note
			case source != nil:
				d.Kind = Shared
			default:
				source = note
			}
		}
		switch {
		case source == nil:
			d.Kind = Extra
			return visit(d)
		case d.Kind == Shared:
		case sink == nil:
			d.Kind = Missing
		case source[0] == unfitSide || c.Values && string(source[1:noteHeader]) != string(sink[1:]):
			d.Kind = Different
		default:
			return nil
		}
		job, size := binary.Uvarint(source[noteHeader:])
		d.Mapping = int(job)
		for rest := source[noteHeader+size:]; len(rest) > 0; {
			var value []byte
			value, rest = keys.CutField(rest)
			d.Handle = append(d.Handle, value)
		}
		return visit(d)
	})
}
