// Package lane queues the stream's changes for each sink table, cuts them into
// batches at commits, keeps the last change for each key, and knows the oldest
// commit that is not yet loaded.
//
// It opens nothing and reads no clock, so any order of events can be replayed in a
// test. Nothing here is safe for concurrent use, but a Batch may be read without
// the lock that guards its Board.
package lane

import (
	"math/bits"
	"slices"

	"walrock/internal/change"
)

// Limits are sizes in bytes.
type Limits struct {
	// Memory is the most that all queues should hold before the reader waits.
	Memory int64
	// Full is how much makes a batch worth loading before its time.
	Full int64
	// Transaction is the most that a batch takes. A transaction that has more
	// for one table is loaded in parts.
	Transaction int64
}

// Board deals the stream out to the queues.
type Board struct {
	limits   Limits
	routes   map[uint32][]route
	queues   int
	resident int64
	spills   spillArea
	// Most changes are to the table of the one before.
	latest       *change.Relation
	latestRoutes []route

	reached change.LSN
	open    change.Transaction // zero between transactions
	touched []*Queue           // by the open transaction
}

// route leads one table's changes to one queue.
type route struct {
	queue *Queue
	// place is where the table's Relation was last put in a chunk.
	place int
}

// NewBoard makes a board for a stream that starts at a position.
func NewBoard(limits Limits, start change.LSN, disk Disk) *Board {
	return &Board{limits: limits, routes: map[uint32][]route{}, reached: start, spills: spillArea{disk: disk}}
}

// Add makes a queue that ignores the commits before loaded. The board calls wake
// when the queue comes to have a batch, and when the batch is full.
func (b *Board) Add(loaded change.LSN, wake func()) *Queue {
	b.queues++
	return &Queue{board: b, floor: loaded, wake: wake}
}

// Follow sets the source tables whose changes the queue takes from now on.
func (q *Queue) Follow(tables []uint32) {
	routes := q.board.routes
	for _, oid := range q.tables {
		if routes[oid] = slices.DeleteFunc(routes[oid], func(r route) bool { return r.queue == q }); len(routes[oid]) == 0 {
			delete(routes, oid)
		}
	}
	q.tables, q.board.latest = tables, nil
	for _, oid := range tables {
		routes[oid] = append(routes[oid], route{queue: q})
	}
}

// Begin opens a transaction.
func (b *Board) Begin(t change.Transaction) {
	b.open = t
	b.reached = max(b.reached, t.Commit)
}

// Change copies a change into every queue that follows its table.
func (b *Board) Change(op change.Op, relation *change.Relation, tuples []byte) {
	if relation != b.latest {
		b.latest, b.latestRoutes = relation, b.routes[relation.OID]
	}
	for i := range b.latestRoutes {
		r := &b.latestRoutes[i]
		q := r.queue
		if b.open.Commit < q.floor {
			continue
		}
		before := q.weight
		if before == 0 {
			q.first = b.open
		}
		if q.sinceTake.Commit == 0 {
			q.sinceTake = b.open
		}
		if q.last != b.open.Commit {
			b.touched = append(b.touched, q)
			q.begin()
		}
		if op != change.Insert {
			q.lastOther = b.open.Commit
		}
		if !q.tail.takes(len(tuples)) {
			q.addChunk(len(tuples))
		}
		c := q.tail
		if r.place >= len(c.relations) || c.relations[r.place] != relation {
			r.place, c.relations = len(c.relations), append(c.relations, relation)
		}
		q.write(c, kindOf(op, r.place), tuples, changeOverhead)
		crossed := func(limit int64) bool { return before <= limit && q.weight > limit }
		if crossed(b.limits.Full) || crossed(b.limits.Transaction) {
			q.wake()
		}
	}
}

// Commit closes the transaction.
func (b *Board) Commit(end change.LSN) {
	b.open = change.Transaction{}
	b.reached = max(b.reached, end)
	for _, q := range b.touched {
		if q.weight == q.openWeight || q.weight > b.limits.Full {
			q.wake()
		}
		q.openWeight = 0
	}
	b.touched = b.touched[:0]
}

// Keepalive notes that the server has nothing for us before a position. Inside a
// transaction that says nothing of the changes still to come.
func (b *Board) Keepalive(position change.LSN) {
	if b.open.Commit == 0 {
		b.reached = max(b.reached, position)
	}
}

// Reached is how far the stream has been dealt out.
func (b *Board) Reached() change.LSN { return b.reached }

// Resident is the memory that the queues hold.
func (b *Board) Resident() int64 { return b.resident }

// chunkShare is the size at which a chunk for every queue takes no more than half of the memory.
func (b *Board) chunkShare() int { return 1 << bits.Len64(uint64(b.limits.Memory)/uint64(b.queues)/4) }

// OverBudget reports whether the reader should wait, or a queue spill.
func (b *Board) OverBudget() bool { return b.resident > b.limits.Memory }
