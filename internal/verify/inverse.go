package verify

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"

	"walrock/internal/change"
	"walrock/internal/convert"
	"walrock/internal/mapping"
)

// inverse finds the source key in a sink key that repeats it. It is nil if the sink key is
// computed, or of a type whose two spellings may differ.
type inverse []inversePart

type inversePart struct {
	column int // in the sink's key
	read   func(value []byte) meaning
}

// meaning is what a value of the sink's key says of the source's.
type meaning int

const (
	same       meaning = iota
	impossible         // no source row can have it
	unknown
)

func invert(p *mapping.Program, options convert.Options) (parts inverse) {
	if len(p.Table.Key) == 0 {
		return nil
	}
	columns, keyCount := p.SinkColumns()
	for _, slot := range p.Handle {
		from := p.Table.Columns[slot]
		at := slices.IndexFunc(columns[:keyCount], func(c change.SinkColumn) bool {
			o := p.Output(c.Name)
			return o.Formula == fmt.Sprint("#", from.Num) && o.Type.Equal(from.Type)
		})
		if at < 0 || convert.LossyKey(from.Type, columns[at].Type, options) {
			return nil
		}
		read := readerOf(from, columns[at].Type.Kind, options)
		if read == nil {
			return nil
		}
		parts = append(parts, inversePart{at, read})
	}
	return parts
}

var (
	uuidText = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	// The first and last years also stand for infinity.
	ordinaryYear = regexp.MustCompile(`^[1-8]\d{3}-`)

	integerBits  = map[string]int{"smallint": 16, "integer": 32, "bigint": 64}
	sinkIntegers = []change.SinkKind{change.SinkSmallInt, change.SinkInt, change.SinkBigInt, change.SinkLargeInt}
)

func readerOf(from change.Column, to change.SinkKind, options convert.Options) func([]byte) meaning {
	choose := func(holds bool, otherwise meaning) meaning {
		if holds {
			return same
		}
		return otherwise
	}
	timestamp := from.Type.Kind == change.Timestamp || from.Type.Kind == change.Instant && options.Zone.String() == "UTC"
	switch bits := integerBits[from.SQLType]; {
	case bits > 0 && slices.Contains(sinkIntegers, to):
		return func(value []byte) meaning {
			_, err := strconv.ParseInt(string(value), 10, bits)
			return choose(err == nil, impossible)
		}
	case from.SQLType == "uuid" && to == change.SinkVarchar:
		return func(value []byte) meaning { return choose(uuidText.Match(value), impossible) }
	case (from.TypeOID == textOID || from.TypeOID == varcharOID) && to == change.SinkVarchar:
		return func(value []byte) meaning {
			return choose(utf8.Valid(value) && !bytes.Contains(value, []byte{0}), impossible)
		}
	case from.SQLType == "date" && to == change.SinkDate, timestamp && from.TypeOID < firstUserOID && to == change.SinkDatetime && !options.Flink:
		return func(value []byte) meaning { return choose(ordinaryYear.Match(value), unknown) }
	}
	return nil
}

// Only PostgreSQL's own types will do: a domain may refuse a value that is looked for.
const (
	textOID      = 25
	varcharOID   = 1043
	firstUserOID = 16384
)

// handles gives the only source keys that could have these sink keys, if that is known.
func (parts inverse) handles(p *mapping.Program, keys map[string]int) (handles []change.Row, known bool) {
	if parts == nil {
		return nil, false
	}
keys:
	for key := range keys {
		values, err := p.KeyValues([]byte(key))
		if err != nil {
			return nil, false
		}
		handle := make(change.Row, len(parts))
		for i, part := range parts {
			switch handle[i] = values[part.column]; part.read(handle[i]) {
			case impossible:
				continue keys
			case unknown:
				return nil, false
			}
		}
		handles = append(handles, handle)
	}
	return handles, true
}
