package mapping

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/convert"
)

// Program turns one table's rows into JSON for one sink table. Fill Row, then
// call its methods. Only one goroutine may use it.
type Program struct {
	*Mapping
	// Row is the row at hand. The table's columns come first, in their slots.
	Row change.Row
	// KeyInputs are the slots that AppendKey reads, ChoiceInputs those that it and
	// the filter read, and RowInputs those that anything reads.
	KeyInputs, ChoiceInputs, RowInputs []int
	// StampInputs are the slots that are read by the columns that tell of the change.
	StampInputs []int
	// Handle are the slots by which the source finds a row.
	Handle []int
	// Loose means that two rows may share the sink's key inside a transaction.
	Loose bool
	// Altered counts the values that the user's choices changed. The caller resets it.
	Altered int64

	key, values                       []field
	keySteps, filterSteps, valueSteps []step
	fixedKeySize                      int
	placeholders                      []byte
	stamped                           bool
	clock                             []byte
}

// field is a sink column that the mapping feeds.
type field struct {
	Output
	column  change.SinkColumn
	prefix  []byte // the comma, name and colon
	encode  convert.Encoder
	measure func([]byte) int
	keep    func(dst, selected []byte) []byte
}

type step struct {
	slot     int
	name     string
	evaluate evaluator
}

// Unfit says why a row cannot be loaded exactly. It quotes no value.
type Unfit struct{ Column, Reason, Fix string }

func (u *Unfit) Error() string { return fmt.Sprintf("column %s: %s", u.Column, u.Reason) }

func unfit(column string, err error) *Unfit {
	if misfit := (*convert.Misfit)(nil); errors.As(err, &misfit) {
		return &Unfit{column, misfit.Reason, misfit.Fix}
	}
	return &Unfit{column, err.Error(), "guard the expression with CASE or TRY_CAST, or correct the row"}
}

// Options are the settings for the values of one sink column.
func Options(cfg *config.Config, flink, notNull bool) convert.Options {
	h, choice := cfg.Source.Handling, cfg.Sink.Unfit
	return convert.Options{
		Zone: cfg.Pipeline.Zone, Flink: flink, MoneyDigits: h.MoneyDigits,
		Null: choice.Action == config.UnfitNull && !notNull, Round: choice.Round, Truncate: choice.Truncate,
		Decimal:  map[config.DecimalMode]convert.DecimalMode{config.DecimalDouble: convert.DecimalDouble, config.DecimalString: convert.DecimalString}[h.Decimal],
		Binary:   map[config.BinaryMode]convert.BinaryMode{config.BinaryHex: convert.BinaryHex}[h.Binary],
		Interval: map[config.IntervalMode]convert.IntervalMode{config.IntervalNumeric: convert.IntervalMicros, config.IntervalString: convert.IntervalISO}[h.Interval],
		Time:     map[config.TimePrecisionMode]convert.TimeMode{config.TimeConnect: convert.TimeMillis}[h.TimePrecision],
	}
}

// Bind compiles the mapping for a sink table. An output that the table has no fit
// column for is left out, unless it is part of the key.
func (m *Mapping) Bind(sink *change.SinkTable, flink bool) (*Program, error) {
	if problem := m.CheckKey(sink.Key); problem != nil {
		return nil, problem
	}
	p := &Program{Mapping: m, Row: make(change.Row, len(m.slots))}
	p.Release()
	for i, name := range sink.Key {
		f, err := m.field(*sink.Column(name), true, flink)
		if err != nil {
			return nil, change.Problemf("key column %s of %s cannot take %s's values: %v", name, sink.Name, m.Table.Name, err).Fixf("CAST it in a transform's projection")
		}
		var fixed int
		fixed, f.measure = convert.KeySize(f.column.Type, i == len(sink.Key)-1)
		p.fixedKeySize += fixed
		p.key = append(p.key, f)
	}
	p.key[0].prefix = p.key[0].prefix[1:]
	for _, column := range sink.Columns {
		if column.Generated || slices.Contains(sink.Key, column.Name) || m.Output(column.Name) == nil {
			continue
		}
		if f, err := m.field(column, false, flink); err == nil {
			p.values = append(p.values, f)
		}
		// A delete is checked like any row.
		if column.NotNull {
			p.placeholders = append(append(p.placeholders, prefix(column.Name)...), convert.Placeholder(column.Type)...)
		}
	}
	p.schedule()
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

// Release empties the row, so that the buffers that it points into can be freed.
func (p *Program) Release() {
	for i := range p.slots {
		p.Row[i] = p.slots[i].constant
	}
}

func (m *Mapping) field(column change.SinkColumn, key, flink bool) (field, error) {
	f := field{Output: *m.Output(column.Name), column: column, prefix: prefix(column.Name)}
	var err error
	f.encode, err = convert.New(f.Type, column.Type, key, Options(m.config, flink, column.NotNull))
	if m.SoftDelete {
		f.keep = convert.JSONFromSink(column.Type)
	}
	return f, err
}

func prefix(name string) []byte {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(name) // a string always encodes
	return []byte("," + strings.TrimSpace(quoted.String()) + ":")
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

// Event is the kind of a change, as __data_event_type__ spells it.
type Event []byte

// The events.
var (
	Inserted = Event("+I")
	Updated  = Event("+U")
	Left     = Event("-U") // an update took the row out of the filter
	Deleted  = Event("-D")
)

// Stamp says what kind of change the row at hand is, and when it was made.
func (p *Program) Stamp(event Event, micros int64) {
	if p.stamped {
		p.clock = strconv.AppendInt(p.clock[:0], micros/1000, 10)
		metadata := p.Row[len(p.Table.Columns):]
		metadata[eventOffset], metadata[timeOffset] = event, p.clock
	}
}

// run takes every step even after a failure, so that no slot is left with another row's value.
func (p *Program) run(steps []step) (bad *Unfit) {
	for _, s := range steps {
		var err error
		if p.Row[s.slot], err = s.evaluate(p.Row); err != nil && bad == nil {
			bad = unfit(s.name, err)
		}
	}
	return bad
}

var errNull = &convert.Misfit{Reason: "the value is NULL and the column is NOT NULL", Fix: "give it a value with COALESCE in a transform, or let the column take NULL"}

// AppendKey appends the row's key: the key's members of a JSON object, the same
// bytes whenever StarRocks would store the same key. For a key that does not fit it
// appends a stand-in that begins with an exclamation mark.
func (p *Program) AppendKey(dst []byte) ([]byte, *Unfit) {
	start, size := len(dst), p.fixedKeySize
	if bad := p.run(p.keySteps); bad != nil {
		return p.appendStandIn(dst, false), bad
	}
	for i := range p.key {
		f := &p.key[i]
		dst = append(dst, f.prefix...)
		at, value, err := len(dst), p.Row[f.slot], error(errNull)
		if value != nil {
			dst, err = f.encode(dst, value)
		}
		if err == nil && f.measure != nil {
			if size += f.measure(dst[at:]); size > convert.KeyLimit {
				err = convert.ErrKeyTooLong
			}
		}
		if err != nil {
			return p.appendStandIn(dst[:start], true), unfit(f.Name, err)
		}
	}
	return dst, nil
}

// appendStandIn spells a key that does not fit by its parts as the rules made them, since it is
// saved in the sink, and the source's values may be hidden. If they could not be made, it only tells rows apart.
func (p *Program) appendStandIn(dst []byte, computed bool) []byte {
	const shown = 60
	dst = append(dst, '!')
	hash := sha256.New()
	for _, f := range p.key {
		slots := []int{f.slot}
		if !computed && p.slots[f.slot].evaluator != nil && f.Origin == 0 {
			slots = p.slots[f.slot].reads
			dst = fmt.Appendf(dst, "%s=? ", f.Name)
		} else {
			dst = fmt.Appendf(dst, "%s=%.*q ", f.Name, shown, p.Row[f.slot])
		}
		for _, slot := range slots {
			_, _ = fmt.Fprintf(hash, "%t%q", p.Row[slot] == nil, p.Row[slot])
		}
	}
	return fmt.Appendf(dst, "(%x)", hash.Sum(nil)[:8])
}

// KeyFits reports whether a key from AppendKey is a real one.
func KeyFits(key []byte) bool { return key[0] != '!' }

// Passes applies the filter. It must come before AppendUpsert.
func (p *Program) Passes() (bool, *Unfit) {
	if p.filter == nil {
		return true, nil
	}
	if bad := p.run(p.filterSteps); bad != nil {
		return false, bad
	}
	return string(p.Row[p.filter.slot]) == "t", nil
}

// AppendUpsert appends the row as a JSON object. NULLs are left out, which a load reads as NULL.
func (p *Program) AppendUpsert(dst, key []byte) ([]byte, *Unfit) {
	if bad := p.run(p.valueSteps); bad != nil {
		return dst, bad
	}
	out := append(append(dst, '{'), key...)
	for i := range p.values {
		var bad *Unfit
		if out, bad = p.appendField(out, &p.values[i]); bad != nil {
			return dst, bad
		}
	}
	return append(out, `,"__op":0}`...), nil
}

func (p *Program) appendField(dst []byte, f *field) ([]byte, *Unfit) {
	value := p.Row[f.slot]
	if value == nil {
		if f.column.NotNull {
			return dst, unfit(f.Name, errNull)
		}
		return dst, nil
	}
	dst, err := f.encode(append(dst, f.prefix...), value)
	switch {
	case err == nil:
	case errors.Is(err, convert.ErrAltered):
		p.Altered++
	default:
		return dst, unfit(f.Name, err)
	}
	return dst, nil
}

// AppendDelete appends the JSON object that deletes a key.
func (p *Program) AppendDelete(dst, key []byte) []byte {
	dst = append(append(append(dst, '{'), key...), p.placeholders...)
	return append(dst, `,"__op":1}`...)
}
