package lane

import (
	"slices"

	"walrock/internal/change"
)

type chunk struct {
	data      []byte // nil while on disk
	size      int    // how much of it is filled
	offset    int64  // on disk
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
	tail       *chunk // the last of them
	head       int    // the bytes of chunks[0] that are done
	headWeight int64  // and their weight
	first      change.Transaction
	sinceTake  change.Transaction // of the first record appended since the last Take
	last       change.LSN
	lastOther  change.LSN // the last commit with a change that is no insert
	weight     int64
	openWeight int64 // the part that belongs to the open transaction
	resident   int64
	taken      int // chunks that a batch is reading
}

// begin starts the open transaction's records.
func (q *Queue) begin() {
	t := q.board.open
	payload := beginPayload(t)
	if !q.tail.takes(beginSize) {
		q.addChunk(beginSize)
	}
	c := q.tail
	q.last, c.lastBegin, c.lastWeight, c.transaction = t.Commit, c.size, c.weight, t
	q.write(c, kindOf(opBegin, 0), payload[:], 0)
}

func (q *Queue) write(c *chunk, k kind, payload []byte, overhead int64) {
	size := headerSize + len(payload)
	putRecord(c.data[c.size:], k, payload)
	c.size += size
	weight := int64(size) + overhead
	c.weight += weight
	q.weight += weight
	q.openWeight += weight
}

// takes reports whether the chunk has room for a record. It never grows, since a batch may be reading it.
func (c *chunk) takes(payload int) bool { return c != nil && len(c.data)-c.size >= headerSize+payload }

func (q *Queue) addChunk(payload int) {
	need, size := headerSize+payload, smallestChunk
	if c := q.tail; c != nil {
		// Many queues keep to one size, so that each can use what another frees. A queue goes beyond that
		// if it is large, or if that size is too small for the disk and it has filled its last chunk.
		size = min(8*max(c.size, smallestChunk), max(q.board.chunkShare(), int(q.resident/8), min(2*c.size, thriftyChunk)))
	}
	size = max(min(max(size, 4*need), largestChunk), need)
	q.tail = &chunk{data: newBuffer(size), lastBegin: -1, opener: q.board.open}
	q.chunks = append(q.chunks, q.tail)
	q.account(len(q.tail.data))
}

func (q *Queue) account(bytes int) {
	q.resident += int64(bytes)
	q.board.resident += int64(bytes)
}

func (q *Queue) free(c *chunk) {
	q.account(-len(c.data))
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

// drop removes the first n chunks.
func (q *Queue) drop(n int) {
	for _, c := range q.chunks[:n] {
		if c.data != nil {
			q.free(c)
		} else {
			q.board.spills.release(c.offset, c.size)
		}
	}
	if q.chunks = slices.Delete(q.chunks, 0, n); len(q.chunks) == 0 {
		q.tail = nil
	}
	q.head, q.headWeight = 0, 0
}

// Discard drops every change unloaded, and so lets the position pass them. The
// caller must first have saved that the table is to be copied again.
func (q *Queue) Discard() {
	q.drop(len(q.chunks))
	q.weight, q.openWeight, q.taken = 0, 0, 0
}
