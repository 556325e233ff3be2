package lane

import (
	"encoding/binary"
	"slices"

	"walrock/internal/change"
)

// A record is a header (size, op, the relation's place in its chunk) and a payload.
// A begin record, whose payload is the transaction, comes before each transaction's changes.
const (
	headerSize           = 4 + 1 + 2
	opBegin    change.Op = 'B'
	beginSize            = 8 + 4 + 8

	// changeOverhead is what merging a change takes, beyond its own bytes.
	changeOverhead = 64
)

type chunk struct {
	data      []byte // nil while on disk
	size      int
	offset    int64 // on disk
	relations []*change.Relation
	weight    int64
	opener    change.Transaction // of its first record
	// The last transaction that begins here is where a batch can end.
	lastBegin   int // -1 if none does
	lastWeight  int64
	transaction change.Transaction
}

// Queue holds one sink table's changes, in order, until they are loaded.
type Queue struct {
	board  *Board
	tables []uint32
	floor  change.LSN
	wake   func()

	chunks     []*chunk
	head       int   // the bytes of chunks[0] that are done
	headWeight int64 // and their weight
	first      change.Transaction
	sinceTake  change.Transaction // of the first record appended since the last Take
	last       change.LSN
	weight     int64
	openWeight int64 // the part that belongs to the open transaction
	resident   int64
	lastSpill  int // its bytes
	taken      int // chunks that a batch is reading
}

func (r *route) append(op change.Op, relation *change.Relation, tuples []byte) {
	q := r.queue
	t := q.board.open
	if q.weight == 0 {
		q.first = t
	}
	if q.sinceTake.Commit == 0 {
		q.sinceTake = t
	}
	if q.last != t.Commit {
		q.last = t.Commit
		c := q.room(beginSize)
		c.lastBegin, c.lastWeight, c.transaction = c.size, c.weight, t
		var payload [beginSize]byte
		binary.LittleEndian.PutUint64(payload[0:], uint64(t.Commit))
		binary.LittleEndian.PutUint32(payload[8:], t.XID)
		binary.LittleEndian.PutUint64(payload[12:], uint64(t.Micros))
		q.write(c, opBegin, 0, payload[:], 0)
	}
	c := q.room(len(tuples))
	if r.place >= len(c.relations) || c.relations[r.place] != relation {
		r.place, c.relations = len(c.relations), append(c.relations, relation)
	}
	q.write(c, op, r.place, tuples, changeOverhead)
}

func (q *Queue) write(c *chunk, op change.Op, relation int, payload []byte, overhead int64) {
	c.data = binary.LittleEndian.AppendUint32(c.data, uint32(len(payload)))
	c.data = append(c.data, byte(op), byte(relation), byte(relation>>8))
	c.data = append(c.data, payload...)
	c.size = len(c.data)
	weight := int64(headerSize+len(payload)) + overhead
	c.weight += weight
	q.weight += weight
	q.openWeight += weight
}

// room returns a chunk that can take a record without moving, since a batch may be reading it.
func (q *Queue) room(payload int) *chunk {
	need, size := headerSize+payload, smallestChunk
	if n := len(q.chunks); n > 0 {
		c := q.chunks[n-1]
		if cap(c.data)-len(c.data) >= need {
			return c
		}
		if size = max(size, 2*cap(c.data)); c.data == nil {
			size = max(size, q.lastSpill) // so that the next spill is one write
		}
	}
	size = max(min(max(size, 4*need), largestChunk), need)
	c := &chunk{data: newBuffer(size), lastBegin: -1, opener: q.board.open}
	q.chunks = append(q.chunks, c)
	q.account(cap(c.data))
	return c
}

func (q *Queue) account(bytes int) {
	q.resident += int64(bytes)
	q.board.resident += int64(bytes)
}

func (q *Queue) free(c *chunk) {
	q.account(-cap(c.data))
	freeBuffer(c.data)
	c.data = nil
}

// Position is how far the sink table is loaded: it has every commit before this.
func (q *Queue) Position() change.LSN {
	if q.weight > 0 {
		return q.first.Commit
	}
	return max(q.floor, q.board.reached)
}

// Oldest is the oldest transaction that is not yet loaded, if there is one.
func (q *Queue) Oldest() (change.Transaction, bool) { return q.first, q.weight > 0 }

// Weight is about the memory that the changes and their merging take.
func (q *Queue) Weight() int64 { return q.weight }

// Ready reports whether Take would give a batch.
func (q *Queue) Ready() bool {
	return q.weight > q.openWeight || q.weight > q.board.limits.Transaction
}

// Full reports whether a batch is ready and has nothing to gain from waiting.
func (q *Queue) Full() bool { return q.Ready() && q.weight > q.board.limits.Full }

// Worthwhile reports whether a batch is ready that is large enough to be loaded early to free memory.
// A StarRocks pays for each load, so a thousand small ones are better kept on disk.
func (q *Queue) Worthwhile() bool { return q.Ready() && q.weight > q.board.limits.Full/8 }

// Spillable is the memory that Spill would free.
func (q *Queue) Spillable() (bytes int64) {
	bytes = q.resident
	for _, c := range q.chunks[:q.taken] {
		bytes -= int64(cap(c.data))
	}
	return bytes
}

// Spill moves to disk all that no batch is reading.
func (q *Queue) Spill() error {
	bytes := 0
	for _, c := range q.chunks[q.taken:] {
		if c.data == nil {
			continue
		}
		offset, err := q.board.spills.put(c.data)
		if err != nil {
			return err
		}
		bytes += c.size
		c.offset, q.lastSpill = offset, bytes
		q.free(c)
	}
	return nil
}

// drop removes the first n chunks.
func (q *Queue) drop(n int) {
	for _, c := range q.chunks[:n] {
		if c.data != nil {
			q.free(c)
		} else {
			q.board.spills.release(c.offset, c.size)
		}
	}
	q.chunks = slices.Delete(q.chunks, 0, n)
	q.head, q.headWeight = 0, 0
}

// Discard drops every change unloaded, and so lets the position pass them. The
// caller must first have saved that the table is to be copied again.
func (q *Queue) Discard() {
	q.drop(len(q.chunks))
	q.weight, q.openWeight, q.taken = 0, 0, 0
}
