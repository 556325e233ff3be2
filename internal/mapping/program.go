package mapping

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"

	"walrock/internal/change"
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
	plain                             []plainField
	plainKeySize                      int // the longest key, in JSON, that is sure to fit
	fixedKeySize                      int
	placeholders                      []byte
	stamped                           bool
	clock                             []byte
}

// field is an output, and the sink column that it feeds.
type field struct {
	*Output
	*encoding
	slot int // the output's, kept here since every row needs it
}

// encoding writes values of one type into one sink column.
type encoding struct {
	prefix  []byte // the comma, name and colon
	encode  convert.Encoder
	from    change.Type
	column  *change.SinkColumn
	measure func([]byte) int
	keep    func(dst, selected []byte) []byte
}

const upsertEnd = `,"__op":0}`

type step struct {
	slot     int
	name     string
	evaluate evaluator
}

// Unfit says why a row cannot be loaded exactly. It quotes no value.
type Unfit struct{ Column, Reason, Fix string }

func (u *Unfit) Error() string { return fmt.Sprintf("column %s: %s", u.Column, u.Reason) }

func unfit(column string, err error) *Unfit {
	if misfit, ok := errors.AsType[*convert.Misfit](err); ok {
		return &Unfit{column, misfit.Reason, misfit.Fix}
	}
	return &Unfit{column, err.Error(), "guard the expression with CASE or TRY_CAST, or correct the row"}
}

// Release empties the row, so that the buffers that it points into can be freed.
func (p *Program) Release() {
	p.Altered = 0
	for i := range p.slots {
		p.Row[i] = p.slots[i].constant
	}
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

// Passes applies the filter. It must come before AppendValues.
func (p *Program) Passes() (bool, *Unfit) {
	if p.filter == nil {
		return true, nil
	}
	if bad := p.run(p.filterSteps); bad != nil {
		return false, bad
	}
	return string(p.Row[p.filter.slot]) == "t", nil
}

// AppendValues completes a JSON object that has the row's key. NULLs are left out, which a load reads as NULL.
func (p *Program) AppendValues(dst []byte) ([]byte, *Unfit) {
	if bad := p.run(p.valueSteps); bad != nil {
		return dst, bad
	}
	out := dst
	for i := range p.values {
		var bad *Unfit
		if out, bad = p.appendField(out, &p.values[i]); bad != nil {
			return dst, bad
		}
	}
	return append(out, upsertEnd...), nil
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
