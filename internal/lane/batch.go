package lane

import (
	"io"

	"walrock/internal/change"
)

// Batch is the oldest changes of a queue: whole transactions, or a part of one
// that is above the limit. They stay in the queue until Done.
type Batch struct {
	// Weight is about the memory that the batch and its merging take.
	Weight int64
	// OnlyInserts means that neither it nor the queue behind it has any other change.
	OnlyInserts bool

	first   change.Transaction
	pieces  []piece
	disk    io.ReaderAt
	fetched [][]byte
	// Where it ends in its last chunk, and the transaction that goes on from there.
	end       int
	endWeight int64
	next      change.Transaction
	drained   bool // nothing followed it when it was taken
}

type piece struct {
	data      []byte // nil while on disk
	offset    int64
	size      int
	relations []*change.Relation
	// Where it starts in its chunk.
	start       int
	startWeight int64
}

// Take returns the next batch, or nil if none is ready. The caller must end it
// with Done or Release before it takes another.
func (q *Queue) Take() *Batch {
	if !q.Ready() {
		return nil
	}
	b := &Batch{OnlyInserts: q.lastOther < q.first.Commit, first: q.first, disk: q.board.spills.disk}
	count, weight := 0, -q.headWeight
	for i, c := range q.chunks {
		if before := weight + c.lastWeight; c.lastBegin >= 0 && before > 0 {
			count, b.Weight, b.end, b.endWeight, b.next = i+1, before, c.lastBegin, c.lastWeight, c.transaction
		}
		weight += c.weight
		last, over := i == len(q.chunks)-1, weight > q.board.limits.Transaction
		if last && q.openWeight == 0 && !over || over && count == 0 {
			count, b.Weight, b.end, b.endWeight, b.drained = i+1, weight, c.size, c.weight, last
		}
		if over {
			break
		}
	}
	for i, c := range q.chunks[:count] {
		start, startWeight, end := 0, int64(0), c.size
		if i == 0 {
			start, startWeight = q.head, q.headWeight
		}
		if i == count-1 {
			end = b.end
		}
		p := piece{offset: c.offset + int64(start), size: end - start, relations: c.relations, start: start, startWeight: startWeight}
		if c.data != nil {
			p.data = c.data[start:end]
		}
		b.pieces = append(b.pieces, p)
	}
	q.taken, q.sinceTake = count, change.Transaction{}
	return b
}

// Release gives a batch back unloaded.
func (q *Queue) Release() { q.taken = 0 }

// Done removes a batch that StarRocks has committed.
func (q *Queue) Done(b *Batch) {
	for _, buffer := range b.fetched {
		freeBuffer(buffer)
	}
	q.taken = 0
	q.weight -= b.Weight
	q.openWeight = min(q.openWeight, q.weight)
	last := len(b.pieces) - 1
	if b.end < q.chunks[last].size {
		q.drop(last)
		q.head, q.headWeight, q.first = b.end, b.endWeight, b.next
		if b.drained {
			q.first = q.sinceTake
		}
		return
	}
	if q.drop(last + 1); q.weight > 0 {
		q.first = q.chunks[0].opener
	}
}

// OnDisk is how many bytes Fetch will read.
func (b *Batch) OnDisk() (bytes int64) {
	for _, p := range b.pieces {
		if p.data == nil {
			bytes += int64(p.size)
		}
	}
	return bytes
}

// Fetch reads the parts that are on disk. It must come before Runs.
func (b *Batch) Fetch() error {
	for i := range b.pieces {
		if p := &b.pieces[i]; p.data == nil {
			p.data = newBuffer(p.size)[:p.size]
			b.fetched = append(b.fetched, p.data)
			if _, err := b.disk.ReadAt(p.data, p.offset); err != nil {
				return err
			}
		}
	}
	return nil
}

// Trim shortens the batch to the transactions that begin within its first so many
// changes, and reports whether it did. It must come after Fetch.
func (b *Batch) Trim(changes int) bool {
	var weight int64
	for i, p := range b.pieces {
		weightBefore := weight
		for at := 0; at < len(p.data); {
			h := readHeader(p.data[at:])
			switch {
			case h.kind().op() != opBegin:
				changes--
				weight += changeOverhead
			case changes <= 0 && weight > 0:
				b.Weight, b.next, b.drained = weight, readBegin(p.data[at+headerSize:]), false
				b.end, b.endWeight = p.start+at, p.startWeight+weight-weightBefore
				b.pieces, b.pieces[i].data, b.pieces[i].size = b.pieces[:i+1], p.data[:at], at
				return true
			}
			at += h.size()
			weight += int64(h.size())
		}
	}
	return false
}

// Len is the number of changes.
func (b *Batch) Len() int {
	overhead := b.Weight
	for _, p := range b.pieces {
		overhead -= int64(p.size)
	}
	return int(overhead / changeOverhead)
}

// StartsMidway reports whether the batch goes on with a transaction that an earlier one began.
func (b *Batch) StartsMidway() bool { return readHeader(b.pieces[0].data).kind().op() != opBegin }
