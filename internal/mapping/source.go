package mapping

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/expr"
)

// The metadata that differs from row to row comes first after the table's columns.
const (
	eventOffset = iota
	timeOffset
)

const tableNameColumn = "__table_name__"

var textType = change.Type{Kind: change.Text}

// addSourceColumns gives a slot to all that an expression may name, and returns what a star means.
func (m *Mapping) addSourceColumns() (starred []Output) {
	t, source := m.Table, &m.config.Source
	const metadataCount = 8
	count := len(t.Columns) + metadataCount
	m.slots, m.scope, starred = make([]slot, 0, count), make([]expr.Column, 0, count), make([]Output, 0, len(t.Columns))
	for i, c := range t.Columns {
		o := Output{Name: c.Name, Type: c.Type, Origin: c.Num, Formula: fmt.Sprint("#", c.Num), Inputs: []int{i}}
		starred = append(starred, m.add(slot{Output: o}, c.Name))
	}

	metadata := func(name string, s slot) {
		hidden := !strings.HasPrefix(name, "__") && !slices.Contains(source.Metadata, name)
		if s.Name = name; hidden || slices.ContainsFunc(t.Columns, func(c change.Column) bool { return c.Name == name }) {
			name = ""
		}
		m.add(s, name)
	}
	constant := func(name, value string) {
		metadata(name, slot{constant: append([]byte{}, value...), Type: textType, Formula: fmt.Sprintf("%q", value)})
	}
	metadata("__data_event_type__", slot{Type: textType, Formula: "event", Fleeting: true, Stamp: true})
	metadata("op_ts", slot{Type: change.Type{Kind: change.Int64}, Formula: "time", Timed: true, Fleeting: true, Stamp: true})
	// A copied row must carry the same name as a streamed one.
	name, namespace := cmp.Or(t.SentAs, t.Name), ""
	if source.IncludeDatabase {
		namespace = source.Database
	}
	constant("__namespace_name__", namespace)
	constant("__schema_name__", name.Schema)
	constant(tableNameColumn, name.Name)
	constant("database_name", source.Database)
	constant("schema_name", name.Schema)
	constant("table_name", name.Name)

	kept := starred[:0]
	for i, o := range starred {
		switch rule := m.config.ColumnRule(t.Name, o.Name, t.Ancestors...); rule.Action {
		case config.ColumnKeep:
			kept = append(kept, o)
		case config.ColumnExclude:
			m.scope[i].Name = ""
		default:
			kept = append(kept, m.add(disguise(o, rule), o.Name))
		}
	}
	return kept
}

// disguise is a column under a rule that truncates, masks or hashes it. The result
// is text whatever the column's type, so that no rule is ever passed over.
func disguise(o Output, rule config.ColumnRule) slot {
	in, length := o.slot, o.Type.Length
	s := slot{reads: []int{in}, Name: o.Name, Origin: o.Origin, Type: textType}
	switch rule.Action {
	case config.ColumnMask:
		stars := []byte(strings.Repeat("*", rule.Length))
		s.Formula, s.Type.Length = fmt.Sprintf("mask %d", rule.Length), rule.Length
		s.evaluator = func() evaluator { return func(change.Row) (change.Value, error) { return stars, nil } }
	case config.ColumnTruncate:
		s.Formula, s.Type.Length = fmt.Sprintf("first %d of %s", rule.Length, o.Formula), rule.Length
		s.evaluator = func() evaluator {
			return func(row change.Row) (change.Value, error) { return firstCharacters(row[in], rule.Length), nil }
		}
	default:
		salt := []byte(rule.Salt.Reveal())
		// A few bytes notice a new salt, and say too little to find it.
		mark := sha256.Sum256(salt)
		s.Formula = fmt.Sprintf("hash %v v%d %x %d of %s", rule.Algorithm, rule.Version, mark[:4], length, o.Formula)
		s.evaluator = func() evaluator {
			hash := rule.Algorithm.New()
			var serial, sum, text []byte
			return func(row change.Row) (change.Value, error) {
				value := row[in]
				if value == nil {
					return nil, nil
				}
				if rule.Version == 1 {
					serial = appendJavaString(serial[:0], value)
					value = serial
				}
				hash.Reset()
				hash.Write(salt)
				hash.Write(value)
				sum = hash.Sum(sum[:0])
				if text = hex.AppendEncode(text[:0], sum); length > 0 {
					return firstCharacters(text, length), nil
				}
				return text, nil
			}
		}
	}
	return s
}

func firstCharacters(text []byte, count int) []byte {
	end := 0
	for ; count > 0 && end < len(text); count-- {
		_, size := utf8.DecodeRune(text[end:])
		end += size
	}
	return text[:end]
}

// appendJavaString appends what Java's ObjectOutputStream makes of a string: a
// header, a length, and UTF-8 with each half of a surrogate pair encoded alone.
func appendJavaString(dst, text []byte) []byte {
	size := len(text)
	for _, b := range text {
		if b >= 0xf0 { // four bytes become two times three
			size += 2
		}
	}
	if dst = append(dst, 0xac, 0xed, 0, 5); size <= 0xffff {
		dst = binary.BigEndian.AppendUint16(append(dst, 0x74), uint16(size))
	} else {
		dst = binary.BigEndian.AppendUint64(append(dst, 0x7c), uint64(size))
	}
	for len(text) > 0 {
		r, n := utf8.DecodeRune(text)
		if n < 4 {
			dst = append(dst, text[:n]...)
		} else {
			high, low := utf16.EncodeRune(r)
			for _, unit := range [2]rune{high, low} {
				dst = append(dst, 0xe0|byte(unit>>12), 0x80|byte(unit>>6)&0x3f, 0x80|byte(unit)&0x3f)
			}
		}
		text = text[n:]
	}
	return dst
}
