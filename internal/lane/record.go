package lane

import (
	"encoding/binary"

	"walrock/internal/change"
)

// A record is a header and a payload. A begin record, whose payload is the
// transaction, comes before each transaction's changes.
const (
	headerSize           = 8
	opBegin    change.Op = 'B'
	beginSize            = 8 + 4 + 8

	// changeOverhead is what merging a change takes, beyond its own bytes.
	changeOverhead = 64
)

// header has the payload's size in its low half, and the record's kind in its high half.
type header uint64

// kind is a record's op, and above that its relation's place in the chunk.
type kind uint32

func kindOf(op change.Op, relation int) kind { return kind(op) | kind(relation)<<8 }
func (k kind) op() change.Op                 { return change.Op(k) }
func (k kind) relation() int                 { return int(k >> 8) }

func readHeader(record []byte) header { return header(binary.LittleEndian.Uint64(record)) }
func (h header) kind() kind           { return kind(h >> 32) }

// size is that of the whole record.
func (h header) size() int { return headerSize + int(uint32(h)) }

func putRecord(room []byte, k kind, payload []byte) {
	binary.LittleEndian.PutUint64(room, uint64(k)<<32|uint64(len(payload)))
	copy(room[headerSize:], payload)
}

func beginPayload(t change.Transaction) (payload [beginSize]byte) {
	binary.LittleEndian.PutUint64(payload[0:], uint64(t.Commit))
	binary.LittleEndian.PutUint32(payload[8:], t.XID)
	binary.LittleEndian.PutUint64(payload[12:], uint64(t.Micros))
	return payload
}

func readBegin(payload []byte) change.Transaction {
	return change.Transaction{
		Commit: change.LSN(binary.LittleEndian.Uint64(payload)),
		XID:    binary.LittleEndian.Uint32(payload[8:]),
		Micros: int64(binary.LittleEndian.Uint64(payload[12:])),
	}
}
