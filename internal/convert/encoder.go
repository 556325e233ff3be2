package convert

import (
	"fmt"

	"walrock/internal/change"
)

// Encoder appends the JSON value that loads v, which must not be NULL.
//
// The error is nil, or ErrAltered with the value appended, or a *Misfit with dst
// at its old length. For a key it is never ErrAltered, and two values give the
// same bytes exactly when StarRocks stores the same key.
type Encoder func(dst []byte, v change.Value) ([]byte, error)

// rewrite appends another text form of v. It fails only with a *Misfit.
type rewrite func(dst, v []byte) ([]byte, error)

// column is what a conversion is chosen from.
type column struct {
	from change.Type
	to   change.SinkType
	key  bool
	Options
}

// conversion is the chosen way into a column. The zero value means there is none.
type conversion struct {
	name   string // what is stored; part of the saved Signature
	encode Encoder
	lossy  bool // distinct values can be stored alike, with no error
}

func newColumn(from change.Type, to change.SinkType, key bool, opts Options) column {
	if key {
		opts.Null, opts.Round, opts.Truncate = false, false, false
		opts.Time = TimeMicros
	}
	return column{from, to, key, opts}
}

func (c column) choose() conversion {
	switch {
	case c.key && keyWidth(c.to) == 0 && c.to.Kind != change.SinkVarchar:
		return conversion{}
	case isString(c.to):
		return c.toString()
	case c.to.Kind == change.SinkVarbinary:
		return c.toBinary()
	case c.to.Kind == change.SinkBoolean:
		return c.toBoolean()
	case isInteger(c.to), isFloat(c.to), c.to.Kind == change.SinkDecimal:
		return c.toNumber()
	case isCalendar(c.to):
		return c.toCalendar()
	case c.to.Kind == change.SinkJSON:
		return c.toJSON()
	case c.to.Kind == change.SinkArray:
		return c.toArray()
	}
	return conversion{}
}

// New makes the Encoder for a column as it really is, whoever made it. It fails
// if values of the source type have no meaning in that column.
func New(from change.Type, to change.SinkType, key bool, opts Options) (Encoder, error) {
	c := newColumn(from, to, key, opts)
	encode := c.choose().encode
	if encode == nil {
		name := from.Name
		if name == "" {
			name = string(from.Kind)
		}
		return nil, fmt.Errorf("%s values cannot be written to a column of type %s; make it %s", name, to, SinkType(from, key, opts))
	}
	if !c.Null {
		return encode, nil
	}
	return func(dst []byte, v change.Value) ([]byte, error) {
		out, err := encode(dst, v)
		if IsMisfit(err) {
			return append(out, "null"...), ErrAltered
		}
		return out, err
	}, nil
}

// Signature names what New's Encoder stores. While it stays the same, the same
// source text gives the same stored value, so rows need no new copy. Widths are
// not part of it, unless a user's choice acts on a column narrower than its
// source. It is empty where New fails.
//
// Signatures are saved, so their spelling must not change.
func Signature(from change.Type, to change.SinkType, key bool, opts Options) string {
	c := newColumn(from, to, key, opts)
	name := c.choose().name
	if name == "" {
		return ""
	}
	choices := c.choices()
	if choices != "" && !Holds(to, SinkType(from, key, opts)) {
		return name + choices + " at " + to.String()
	}
	return name + choices
}

// choices lists the user's choices that can bear on this column.
func (c column) choices() (list string) {
	from, to := c.from, c.to
	if from.Elem != nil && to.Elem != nil {
		from, to = *from.Elem, *to.Elem
	}
	own := valueType(from, Options{})
	alwaysFits := Holds(to, own) && (isInteger(own) || isFloat(own) || own.Kind == change.SinkBoolean)
	if c.Null && (!alwaysFits || c.to.Elem != nil) {
		list += " or null"
	}
	if c.Round && !alwaysFits && !isString(to) && !isCalendar(to) {
		list += " or rounded"
	}
	if c.Truncate && (isString(to) && from.Kind == change.Text || to.Kind == change.SinkDate && from.Kind != change.Date) {
		list += " or truncated"
	}
	return list
}

// LossyKey reports whether distinct source keys can become one sink key with no
// Misfit. Only a column that walrock did not choose can do that, such as a
// timestamp key from which Flink CDC dropped the fraction.
func LossyKey(from change.Type, to change.SinkType, opts Options) bool {
	return newColumn(from, to, true, opts).choose().lossy
}

// through encodes the rewritten text. That text waits at the end of dst, so
// nothing is allocated for it.
func through(first rewrite, encode Encoder) Encoder {
	return func(dst []byte, v change.Value) ([]byte, error) {
		start := len(dst)
		out, err := first(dst, v)
		if err != nil {
			return dst, err
		}
		end := len(out)
		out, err = encode(out, out[start:end:end])
		return append(out[:start], out[end:]...), err
	}
}
