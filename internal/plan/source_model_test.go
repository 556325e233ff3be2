package plan_test

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"

	"walrock/internal/change"
)

// source plays one PostgreSQL table and its stream. Each action is a transaction, whose
// position and id are its number. It has few names and types, so that they are often reused.
type source struct {
	random   *rand.Rand
	table    change.Table
	rows     map[int]map[int16]*string
	now      change.LSN
	relation *change.Relation
	stream   []message
	story    []string
}

type message struct {
	commit   change.LSN
	op       change.Op
	relation *change.Relation
	tuples   []byte
}

var (
	integer = change.Column{Type: change.Type{Kind: change.Int32, Name: "int4"}, TypeOID: 23}
	bigint  = change.Column{Type: change.Type{Kind: change.Int64, Name: "int8"}, TypeOID: 20}
	varchar = change.Column{Type: change.Type{Kind: change.Text, Name: "varchar", Length: 20}, TypeOID: 1043}
	text    = change.Column{Type: change.Type{Kind: change.Text, Name: "text"}, TypeOID: 25}
)

func newSource(random *rand.Rand) *source {
	s := &source{random: random, rows: map[int]map[int16]*string{}, now: 1, table: change.Table{
		OID: 7, Name: change.TableName{Schema: "public", Name: "t"}, Key: []int16{1}, Identity: []int16{1}, Membership: "in", Tracked: true}}
	s.add("id", integer).NotNull = true
	s.add("a", varchar)
	s.add("b", integer)
	return s
}

func (s *source) add(name string, c change.Column) *change.Column {
	s.table.LastNum++
	c.Num, c.Name = s.table.LastNum, name
	s.table.Columns = append(s.table.Columns, c)
	return &s.table.Columns[len(s.table.Columns)-1]
}

func (s *source) value() *string {
	if s.random.IntN(6) == 0 {
		return nil
	}
	return new(strconv.Itoa(s.random.IntN(1000)))
}

func (s *source) tell(format string, args ...any) {
	s.story = append(s.story, fmt.Sprintf("%d: ", s.now)+fmt.Sprintf(format, args...))
}

func (s *source) rewrite() {
	s.table.FileNode++
	for i := range s.table.Columns {
		if c := &s.table.Columns[i]; c.Missing != nil {
			c.Missing, c.Version = nil, c.Version+1
		}
	}
}

func (s *source) fill(num int16, value func() *string) {
	for _, id := range slices.Sorted(maps.Keys(s.rows)) {
		s.rows[id][num] = value()
	}
}

// migrate makes one change that sends no rows. A gentle one is of a kind that should cost no copy.
func (s *source) migrate(gentle bool) {
	defer func() { s.now++ }()
	s.relation, s.table.Columns = nil, slices.Clone(s.table.Columns)
	name := []string{"a", "b", "c", "d"}[s.random.IntN(4)]
	free := !slices.ContainsFunc(s.table.Columns, func(c change.Column) bool { return c.Name == name })
	kind := []change.Column{integer, bigint, varchar, text}[s.random.IntN(4)]
	at := s.random.IntN(len(s.table.Columns))
	c := &s.table.Columns[at]
	kinds := 8
	if gentle {
		kinds = 5
	}
	switch n := s.random.IntN(kinds); {
	case n <= 1 && free:
		added := s.add(name, kind)
		added.Missing = s.value()
		s.fill(added.Num, func() *string { return added.Missing })
		s.tell("add %s %s, with a constant: %t", name, kind.Type.Name, added.Missing != nil)
	case n == 2 && at > 0:
		s.tell("drop %s", c.Name)
		s.table.Columns = slices.Delete(s.table.Columns, at, at+1)
	case n == 3 && free:
		s.tell("rename %s to %s", c.Name, name)
		c.Name, c.Version = name, c.Version+1
	case n == 4 && c.Type.Name == "varchar":
		s.tell("widen %s", c.Name)
		c.Type.Length, c.Version = c.Type.Length+10, c.Version+1
	case n == 5 && free:
		s.tell("add %s with a volatile default", name)
		s.fill(s.add(name, kind).Num, s.value)
		s.rewrite()
	case n == 6 && at > 0:
		s.tell("retype %s to %s", c.Name, kind.Type.Name)
		c.Type, c.TypeOID, c.Version = kind.Type, kind.TypeOID, c.Version+1
		s.fill(c.Num, s.value)
		s.rewrite()
	case n == 7:
		s.tell("vacuum full")
		s.rewrite()
	}
}

// write changes one row, or now and then truncates if it may.
func (s *source) write(mayTruncate bool) {
	id, to := s.random.IntN(8), s.random.IntN(8)
	row := s.rows[id]
	switch n := s.random.IntN(60); {
	case n == 0 && mayTruncate:
		s.tell("truncate")
		clear(s.rows)
		s.table.FileNode++
		s.relation = nil
		s.send(change.Truncate, nil)
	case row == nil:
		s.tell("insert %d", id)
		s.rows[id] = map[int16]*string{}
		s.send(change.Insert, s.change(id, false))
	case n < 10:
		s.tell("delete %d", id)
		delete(s.rows, id)
		s.send(change.Delete, s.oldKey(id))
	case n < 20 && s.rows[to] == nil:
		s.tell("move %d to %d", id, to)
		delete(s.rows, id)
		s.rows[to] = row
		s.send(change.Update, append(s.oldKey(id), s.change(to, true)...))
	default:
		s.tell("update %d", id)
		s.send(change.Update, s.change(id, true))
	}
}

func appendValue(tuple []byte, value *string) []byte {
	if value == nil {
		return append(tuple, 'n')
	}
	return append(binary.BigEndian.AppendUint32(append(tuple, 't'), uint32(len(*value))), *value...)
}

func (s *source) oldKey(id int) []byte {
	tuple := appendValue([]byte{'K', 0, byte(len(s.table.Columns))}, new(strconv.Itoa(id)))
	return append(tuple, slices.Repeat([]byte{'n'}, len(s.table.Columns)-1)...)
}

// change gives a row new values. An update leaves some text as it is, and does not send it.
func (s *source) change(id int, update bool) []byte {
	row, tuple := s.rows[id], []byte{'N', 0, byte(len(s.table.Columns))}
	for _, c := range s.table.Columns {
		switch {
		case c.Num == 1:
			row[1] = new(strconv.Itoa(id))
		case update && c.Type.Kind == change.Text && row[c.Num] != nil && s.random.IntN(2) == 0:
			tuple = append(tuple, 'u')
			continue
		default:
			row[c.Num] = s.value()
		}
		tuple = appendValue(tuple, row[c.Num])
	}
	return tuple
}

func (s *source) send(op change.Op, tuples []byte) {
	if s.relation == nil {
		s.relation = &change.Relation{OID: s.table.OID}
		for _, c := range s.table.Columns {
			s.relation.Columns = append(s.relation.Columns, change.RelationColumn{Name: c.Name, TypeOID: c.TypeOID, Identity: c.Num == 1})
		}
	}
	s.stream = append(s.stream, message{s.now, op, s.relation, tuples})
	s.now++
}

// readable reports whether a description of the table still has its columns right.
func (s *source) readable(t *change.Table) bool {
	return slices.EqualFunc(t.Columns, s.table.Columns, func(a, b change.Column) bool {
		return a.Num == b.Num && a.Name == b.Name && a.TypeOID == b.TypeOID
	})
}

func (s *source) read(id int, row change.Row) {
	for slot, c := range s.table.Columns {
		if row[slot] = nil; s.rows[id][c.Num] != nil {
			row[slot] = []byte(*s.rows[id][c.Num])
		}
	}
}
