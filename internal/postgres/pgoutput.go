package postgres

import (
	"bytes"
	"encoding/binary"
	"errors"

	"walrock/internal/change"
)

// ErrMalformed means that a message is not what the protocol allows.
var ErrMalformed = errors.New("malformed message from PostgreSQL")

// epochMicros is PostgreSQL's epoch, 2000-01-01, in Unix microseconds.
const epochMicros = 946_684_800_000_000

// wire reads big-endian fields. After a read past the end, all reads give zero and bad is set.
type wire struct {
	rest []byte
	bad  bool
}

var zeros [8]byte

func (w *wire) fixed(n int) []byte {
	if len(w.rest) < n {
		w.rest, w.bad = nil, true
		return zeros[:]
	}
	field := w.rest[:n]
	w.rest = w.rest[n:]
	return field
}

func (w *wire) uint8() byte    { return w.fixed(1)[0] }
func (w *wire) uint16() uint16 { return binary.BigEndian.Uint16(w.fixed(2)) }
func (w *wire) uint32() uint32 { return binary.BigEndian.Uint32(w.fixed(4)) }
func (w *wire) uint64() uint64 { return binary.BigEndian.Uint64(w.fixed(8)) }

func (w *wire) string() string {
	text, rest, found := bytes.Cut(w.rest, []byte{0})
	w.rest, w.bad = rest, w.bad || !found
	return string(text)
}

func (w *wire) err() error {
	if w.bad {
		return ErrMalformed
	}
	return nil
}

// Handler takes what the stream says. Byte slices are valid only during the call.
type Handler interface {
	Begin(change.Transaction) error
	// Change is a row change whose tuples SplitChange reads, or a truncation with none.
	Change(op change.Op, relation *change.Relation, tuples []byte) error
	// Commit ends the transaction. The stream has now reached end.
	Commit(end change.LSN) error
	// Keepalive says how far the server has read. It may come inside a transaction.
	Keepalive(position change.LSN, wantsReply bool) error
}

// decoder reads the messages of pgoutput's protocol 1.
type decoder struct {
	relations map[uint32]*change.Relation
	last      *change.Relation // most changes are to the table of the one before
	// fresh is the Relation of the message before, if that was one.
	fresh *change.Relation
}

func (d *decoder) decode(message []byte, h Handler) error {
	const head = 1 + 4 // the kind and the table
	if len(message) >= head && (message[0] == 'I' || message[0] == 'U' || message[0] == 'D') {
		relation := d.relation(binary.BigEndian.Uint32(message[1:]))
		if d.fresh = nil; relation == nil {
			return ErrMalformed
		}
		return h.Change(change.Op(message[0]), relation, message[head:])
	}
	return d.decodeOther(message, h)
}

func (d *decoder) decodeOther(message []byte, h Handler) error {
	w := wire{rest: message}
	kind, before := w.uint8(), d.fresh
	if kind != 'Y' {
		d.fresh = nil
	}
	switch kind {
	case 'B':
		t := change.Transaction{Commit: change.LSN(w.uint64()), Micros: int64(w.uint64()) + epochMicros, XID: w.uint32()}
		if w.bad {
			return ErrMalformed
		}
		return h.Begin(t)
	case 'C':
		_, _, end := w.uint8(), w.uint64(), w.uint64()
		if w.bad {
			return ErrMalformed
		}
		return h.Commit(change.LSN(end))
	case 'R':
		return d.decodeRelation(&w, before)
	case 'T':
		count, _ := w.uint32(), w.uint8()
		for range count {
			relation := d.relation(w.uint32())
			if relation == nil || w.bad {
				return ErrMalformed
			}
			if err := h.Change(change.Truncate, relation, nil); err != nil {
				return err
			}
		}
		return w.err()
	case 'O', 'Y': // a transaction's origin and a type's name change nothing for us
		return nil
	}
	return ErrMalformed
}

func (d *decoder) relation(oid uint32) *change.Relation {
	if d.last == nil || d.last.OID != oid {
		d.last = d.relations[oid]
	}
	return d.last
}

func (d *decoder) decodeRelation(w *wire, before *change.Relation) error {
	relation := &change.Relation{OID: w.uint32(), Name: change.TableName{Schema: w.string(), Name: w.string()}}
	w.uint8() // the kind of identity
	for count := w.uint16(); count > 0 && !w.bad; count-- {
		relation.Columns = append(relation.Columns, change.RelationColumn{Identity: w.uint8()&1 != 0, Name: w.string(), TypeOID: w.uint32()})
		w.uint32() // the type's modifier
	}
	if d.relations == nil {
		d.relations = map[uint32]*change.Relation{}
	}
	d.relations[relation.OID], d.last, d.fresh = relation, nil, relation
	if before != nil {
		before.Partition = relation.OID
	}
	return w.err()
}

// SplitChange parts a row change into the tuples of its old and its new row. One
// that was not sent is nil. An old row has NULL for the columns that were not sent.
func SplitChange(op change.Op, tuples []byte) (before, after []byte, err error) {
	if len(tuples) == 0 {
		return nil, nil, ErrMalformed
	}
	hasOld := tuples[0] == 'K' || tuples[0] == 'O'
	switch {
	case tuples[0] == 'N' && op != change.Delete:
		return nil, tuples[1:], nil
	case hasOld && op == change.Delete:
		return tuples[1:], nil, nil
	case !hasOld || op != change.Update:
		return nil, nil, ErrMalformed
	}
	w := wire{rest: tuples[1:]}
	for count := w.uint16(); count > 0 && !w.bad; count-- {
		if w.uint8() == 't' {
			w.fixed(int(w.uint32()))
		}
	}
	before = tuples[1 : len(tuples)-len(w.rest)]
	if w.uint8() != 'N' {
		return nil, nil, ErrMalformed
	}
	return before, w.rest, nil
}

// DecodeInsert is DecodeTuple for an insert's new row.
func DecodeInsert(tuples []byte, slots []int, row change.Row) error {
	if len(tuples) == 0 || tuples[0] != 'N' {
		return ErrMalformed
	}
	return DecodeTuple(tuples[1:], slots, row)
}

// DecodeTuple puts the tuple's i-th value into row[slots[i]], unless that slot is
// negative. It stops early after the last value that slots covers. The values point into the tuple.
func DecodeTuple(tuple []byte, slots []int, row change.Row) error {
	if len(tuple) < 2 || int(binary.BigEndian.Uint16(tuple)) < len(slots) {
		return ErrMalformed
	}
	at := 2
	for _, slot := range slots {
		if at >= len(tuple) {
			return ErrMalformed
		}
		var value change.Value
		kind := tuple[at]
		at++
		switch kind {
		case 't':
			if len(tuple)-at < 4 {
				return ErrMalformed
			}
			size := int(binary.BigEndian.Uint32(tuple[at:]))
			if at += 4; size > len(tuple)-at {
				return ErrMalformed
			}
			value = tuple[at : at+size : at+size]
			at += size
		case 'u':
			value = change.Unchanged()
		case 'n':
		default:
			return ErrMalformed
		}
		if slot >= 0 {
			row[slot] = value
		}
	}
	return nil
}
