package mapping

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/convert"
)

// A mode that is not listed is convert's zero.
var (
	decimalModes  = map[config.DecimalMode]convert.DecimalMode{config.DecimalDouble: convert.DecimalDouble, config.DecimalString: convert.DecimalString}
	binaryModes   = map[config.BinaryMode]convert.BinaryMode{config.BinaryHex: convert.BinaryHex}
	intervalModes = map[config.IntervalMode]convert.IntervalMode{config.IntervalNumeric: convert.IntervalMicros, config.IntervalString: convert.IntervalISO}
	timeModes     = map[config.TimePrecisionMode]convert.TimeMode{config.TimeConnect: convert.TimeMillis}
)

// Options are the settings for the values of one sink column.
func Options(cfg *config.Config, flink, notNull bool) convert.Options {
	h, choice := cfg.Source.Handling, cfg.Sink.Unfit
	return convert.Options{
		Zone: cfg.Pipeline.Zone, Flink: flink, MoneyDigits: h.MoneyDigits,
		Null: choice.Action == config.UnfitNull && !notNull, Round: choice.Round, Truncate: choice.Truncate,
		Decimal: decimalModes[h.Decimal], Binary: binaryModes[h.Binary], Interval: intervalModes[h.Interval], Time: timeModes[h.TimePrecision],
	}
}

// Binder compiles the mappings of one pipeline file for one sink table. Its programs share what
// they can, so that many partitions run like one table, and only one goroutine may use them all.
type Binder struct {
	sink      *change.SinkTable
	flink     bool
	encodings map[*change.SinkColumn]*encoding
}

// NewBinder makes a Binder. The table must not change while its programs are in use.
func NewBinder(sink *change.SinkTable, flink bool) *Binder {
	return &Binder{sink: sink, flink: flink, encodings: make(map[*change.SinkColumn]*encoding)}
}

// Bind compiles the mapping by a Binder of its own.
func (m *Mapping) Bind(sink *change.SinkTable, flink bool) (*Program, error) {
	return NewBinder(sink, flink).Bind(m)
}

// Check returns the error that Bind would.
func (b *Binder) Check(m *Mapping) error { return b.bindKey(&Program{Mapping: m}) }

func (b *Binder) bindKey(p *Program) error {
	sink := b.sink
	if problem := p.CheckKey(sink.Key); problem != nil {
		return problem
	}
	for i, name := range sink.Key {
		f, err := b.field(p.Mapping, sink.Column(name), true)
		if err != nil {
			return change.Problemf("key column %s of %s cannot take %s's values: %v", name, sink.Name, p.Table.Name, err).Fixf("CAST it in a transform's projection")
		}
		var fixed int
		fixed, f.measure = convert.KeySize(f.column.Type, i == len(sink.Key)-1)
		p.fixedKeySize += fixed
		p.key = append(p.key, f)
	}
	return nil
}

// Bind compiles a mapping. An output that the table has no fit column for is left out, unless it is part of the key.
func (b *Binder) Bind(m *Mapping) (*Program, error) {
	sink := b.sink
	p := &Program{Mapping: m, Row: make(change.Row, len(m.slots)), values: make([]field, 0, len(m.Outputs))}
	p.Release()
	if err := b.bindKey(p); err != nil {
		return nil, err
	}
	for i := range sink.Columns {
		column := &sink.Columns[i]
		if column.Generated || slices.Contains(sink.Key, column.Name) || m.Output(column.Name) == nil {
			continue
		}
		if f, err := b.field(m, column, false); err == nil {
			p.values = append(p.values, f)
		}
		// A delete is checked like any row.
		if column.NotNull {
			p.placeholders = append(append(p.placeholders, prefix(column.Name)...), convert.Placeholder(column.Type)...)
		}
	}
	p.schedule()
	p.planPlain()
	p.Loose = m.Table.Deferrable || len(m.Table.Key) == 0
	for _, num := range m.Table.Key {
		p.Handle = append(p.Handle, m.Table.Slot(num))
		p.Loose = p.Loose || !slices.ContainsFunc(p.key, func(f field) bool { return f.Origin == num })
	}
	if len(p.Handle) == 0 || slices.ContainsFunc(p.Handle, func(slot int) bool { return m.Table.Columns[slot].Unsent }) {
		p.Handle = p.KeyInputs
	}
	return p, nil
}

func (b *Binder) field(m *Mapping, column *change.SinkColumn, key bool) (f field, err error) {
	o, e := m.Output(column.Name), b.encodings[column]
	if e == nil || !e.from.Equal(o.Type) {
		e = &encoding{prefix: prefix(column.Name), from: o.Type, column: column}
		if e.encode, err = convert.New(o.Type, column.Type, key, Options(m.config, b.flink, column.NotNull)); err != nil {
			return field{}, err
		}
		if column == b.sink.Column(b.sink.Key[0]) {
			e.prefix = e.prefix[1:]
		}
		b.encodings[column] = e
	}
	if m.SoftDelete && e.keep == nil {
		e.keep = convert.JSONFromSink(column.Type)
	}
	return field{o, e, o.slot}, nil
}

// nameSpelling must not change, since the saved keys of unfit rows have their columns' names.
var nameSpelling = json.JoinOptions(jsontext.EscapeForJS(true), jsontext.AllowInvalidUTF8(true))

func prefix(name string) []byte {
	quoted, _ := json.Marshal(name, nameSpelling) // a string always encodes
	return slices.Concat([]byte(","), quoted, []byte(":"))
}

// schedule orders the derived values, so that each stage computes only what it needs.
func (p *Program) schedule() {
	var plan func(steps []step, slot int, name string, done map[int]bool) []step
	plan = func(steps []step, slot int, name string, done map[int]bool) []step {
		s := p.slots[slot]
		p.stamped = p.stamped || s.Stamp
		if s.evaluator == nil || done[slot] {
			return steps
		}
		for _, read := range s.reads {
			steps = plan(steps, read, name, done)
		}
		done[slot] = true
		return append(steps, step{slot, name, s.evaluator()})
	}
	done := map[int]bool{}
	for _, f := range p.key {
		p.keySteps, p.KeyInputs = plan(p.keySteps, f.slot, f.Name, done), union(p.KeyInputs, f.Inputs)
	}
	clear(done)
	if p.filter != nil {
		p.filterSteps = plan(nil, p.filter.slot, "(filter)", done)
	}
	p.ChoiceInputs = union(p.KeyInputs, p.filterInputs())
	var inputs []int
	for _, f := range p.values {
		p.valueSteps, inputs = plan(p.valueSteps, f.slot, f.Name, done), append(inputs, f.Inputs...)
		if f.Stamp {
			p.StampInputs = union(p.StampInputs, f.Inputs)
		}
	}
	p.RowInputs = union(p.ChoiceInputs, inputs)
}
