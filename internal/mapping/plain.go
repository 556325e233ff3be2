package mapping

import (
	"errors"
	"math"
	"slices"

	"walrock/internal/change"
	"walrock/internal/convert"
)

// plainField is what AppendPlain needs of a field, with no pointer to follow.
type plainField struct {
	slot          int
	encode        convert.Encoder
	prefix        []byte
	short         [shortPrefix]byte // the prefix, if it fits, since a copy of fixed size needs no call
	key, required bool
}

const shortPrefix = 16

// planPlain prepares AppendPlain, if the program does nothing but encode the table's values.
func (p *Program) planPlain() {
	if p.filter != nil || len(p.keySteps)+len(p.valueSteps) > 0 {
		return
	}
	// A key's members take more bytes in JSON than they count for.
	if p.plainKeySize = math.MaxInt; slices.ContainsFunc(p.key, func(f field) bool { return f.measure != nil }) {
		p.plainKeySize = convert.KeyLimit - p.fixedKeySize
	}
	p.plain = make([]plainField, len(p.key)+len(p.values))
	for i, f := range slices.Concat(p.key, p.values) {
		key := i < len(p.key)
		p.plain[i] = plainField{slot: f.slot, encode: f.encode, prefix: f.prefix, key: key, required: key || f.column.NotNull}
		copy(p.plain[i].short[:], f.prefix)
	}
}

// AppendPlain is a short cut for most rows: it appends what AppendKey and AppendValues would, and says
// where the key ends. It gives zero for that if the row has a value to compute, or one that is not known or may not fit.
func (p *Program) AppendPlain(dst []byte) (out []byte, keyEnd int) {
	fields, row, start := p.plain, p.Row, len(dst)
	var altered int64
	for i := range fields {
		f := &fields[i]
		value := row[f.slot]
		if value == nil && !f.required {
			continue
		} else if value == nil || change.IsUnchanged(value) {
			return nil, 0
		}
		if n := len(dst); len(f.prefix) <= shortPrefix && cap(dst)-n >= shortPrefix {
			*(*[shortPrefix]byte)(dst[n : n+shortPrefix]) = f.short
			dst = dst[:n+len(f.prefix)]
		} else {
			dst = append(dst, f.prefix...)
		}
		var err error
		if dst, err = f.encode(dst, value); err != nil {
			if !errors.Is(err, convert.ErrAltered) {
				return nil, 0
			}
			altered++
		}
		if f.key {
			if keyEnd = len(dst); keyEnd-start > p.plainKeySize {
				return nil, 0
			}
		}
	}
	p.Altered += altered
	return append(dst, upsertEnd...), keyEnd
}
