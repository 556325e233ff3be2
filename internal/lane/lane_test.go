package lane

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"testing"

	"walrock/internal/change"
)

type memoryDisk struct{ data []byte }

func (d *memoryDisk) WriteAt(data []byte, offset int64) (int, error) {
	d.data = append(d.data, make([]byte, max(int(offset)+len(data)-len(d.data), 0))...)
	return copy(d.data[offset:], data), nil
}

func (d *memoryDisk) ReadAt(data []byte, offset int64) (int, error) {
	return bytes.NewReader(d.data).ReadAt(data, offset)
}

func (d *memoryDisk) Clear() { d.data = nil }

// event is one message of a stream.
type event struct {
	kind   byte // B, C, K, or a change
	at     change.LSN
	table  uint32
	serial int
	size   int
}

var testLimits = Limits{Memory: 64 << 10, Full: 4 << 10, Transaction: 8 << 10}

func randomStream(random *rand.Rand, tables int) (stream []event) {
	serial := 0
	for commit := change.LSN(100); commit < 6000; commit += 100 {
		stream = append(stream, event{kind: 'B', at: commit})
		for range []int{1, 1, 2, 5, 30, 150}[random.IntN(6)] {
			serial++
			size := 8 + []int{0, 20, 200, 3000}[random.IntN(40)/13]
			stream = append(stream, event{kind: "IIUD"[random.IntN(4)], at: commit, table: uint32(random.IntN(tables)), serial: serial, size: size})
			if random.IntN(20) == 0 { // the server has read ahead of what it has sent
				stream = append(stream, event{kind: 'K', at: commit + 500})
			}
		}
		stream = append(stream, event{kind: 'C', at: commit + 10})
		if random.IntN(3) == 0 {
			stream = append(stream, event{kind: 'K', at: commit + 50})
		}
	}
	return stream
}

// world plays a stream against lanes that load, fail, spill and crash in any order.
type world struct {
	t      *testing.T
	random *rand.Rand
	stream []event
	// changes has each table's changes in order, and loaded how many of them its sink has had.
	changes [][]event
	loaded  []int
	saved   []change.LSN

	board  *Board
	disk   *memoryDisk
	next   int
	lanes  []*testLane
	tables []*change.Relation
}

type testLane struct {
	queue *Queue
	batch *Batch
	woken bool
	// cursor is where the next batch must start among the table's changes.
	cursor int
}

// restart starts a process from the saved positions, with a stream from the oldest of them.
func (w *world) restart() {
	start := w.saved[0]
	for _, position := range w.saved {
		start = min(start, position)
	}
	for w.next = 0; w.next < len(w.stream) && (w.stream[w.next].kind != 'B' || w.stream[w.next].at < start); w.next++ {
	}
	w.disk = &memoryDisk{}
	w.board, w.lanes = NewBoard(testLimits, start, w.disk), nil
	for table, position := range w.saved {
		l := &testLane{}
		l.queue = w.board.Add(position, func() { l.woken = true })
		l.queue.Follow([]uint32{uint32(table)})
		for l.cursor < len(w.changes[table]) && w.changes[table][l.cursor].at < position {
			l.cursor++
		}
		w.lanes = append(w.lanes, l)
	}
}

func (w *world) deal() {
	switch e := w.stream[w.next]; e.kind {
	case 'B':
		w.board.Begin(change.Transaction{Commit: e.at, XID: uint32(e.at)})
	case 'C':
		w.board.Commit(e.at)
	case 'K':
		w.board.Keepalive(e.at)
	default:
		tuples := make([]byte, e.size)
		binary.LittleEndian.PutUint64(tuples, uint64(e.serial))
		w.board.Change(change.Op(e.kind), w.tables[e.table], tuples)
	}
	w.next++
}

func (w *world) take(l *testLane) {
	if l.queue.Ready() && !l.woken {
		w.t.Fatal("a batch is ready and the lane was not woken")
	}
	if l.batch = l.queue.Take(); l.batch == nil {
		l.woken = false
		return
	}
	unfetched := l.batch.OnDisk()
	if err := l.batch.Fetch(); err != nil {
		w.t.Fatal(err)
	}
	for _, buffer := range l.batch.fetched {
		unfetched -= int64(len(buffer))
	}
	if unfetched != 0 {
		w.t.Fatalf("OnDisk is off by %d bytes", unfetched)
	}
	if w.random.IntN(3) == 0 {
		l.batch.Trim(1 + w.random.IntN(10))
	}
}

func (w *world) load(table int, l *testLane) {
	changes := w.changes[table]
	if midway := l.cursor > 0 && l.cursor < len(changes) && changes[l.cursor-1].at == changes[l.cursor].at; midway && !l.batch.StartsMidway() {
		w.t.Fatal("a batch starts inside a transaction and does not say so")
	}
	end, runs := l.cursor+l.batch.Len(), 0
	_ = l.batch.Runs(func(r *Run) error {
		if runs--; w.random.IntN(2) == 0 {
			r.Next()
		}
		return nil
	})
	_ = l.batch.Runs(func(r *Run) error {
		if l.batch.OnlyInserts && r.Op != change.Insert {
			w.t.Fatalf("a batch of only inserts has a %c", r.Op)
		}
		runs++
		for r.More() {
			place, tuples := r.Next()
			want := changes[l.cursor]
			if serial := int(binary.LittleEndian.Uint64(tuples)); serial != want.serial || r.Transaction.Commit != want.at || len(tuples) != want.size || r.Relation != w.tables[table] {
				w.t.Fatalf("got change %d of %v, want %d of %v", serial, r.Transaction.Commit, want.serial, want.at)
			}
			if op, there := l.batch.At(place); op != change.Op(want.kind) || op != r.Op || !bytes.Equal(there, tuples) {
				w.t.Fatalf("change %d is a %c in its run and a %c at its place, want %c", want.serial, r.Op, op, want.kind)
			}
			l.cursor++
		}
		return nil
	})
	if runs != 0 {
		w.t.Fatalf("there are %d more runs when each is read to its end", runs)
	}
	if l.cursor != end {
		w.t.Fatalf("the batch ends at change %d, and its length says %d", l.cursor, end)
	}
	if l.cursor > 0 && l.cursor < len(changes) && changes[l.cursor-1].at == changes[l.cursor].at {
		weight := int64(headerSize + beginSize)
		for _, c := range changes {
			if c.at == changes[l.cursor].at {
				weight += int64(headerSize + c.size + changeOverhead)
			}
		}
		if weight <= testLimits.Transaction {
			w.t.Fatalf("a transaction of %d bytes was cut", weight)
		}
	}
	w.loaded[table] = max(w.loaded[table], l.cursor)
	l.queue.Done(l.batch)
	l.batch = nil
}

func (w *world) step(mayCrash bool) {
	table := w.random.IntN(len(w.lanes))
	l := w.lanes[table]
	switch n := w.random.IntN(1000); {
	case n < 700 && w.next < len(w.stream):
		w.deal()
	case n < 900 && l.batch == nil:
		w.take(l)
	case n < 900:
		w.load(table, l)
	case n < 930 && l.batch != nil:
		l.queue.Release()
		l.batch = nil
	case n < 960:
		q, withTail := l.queue, w.random.IntN(2) == 0
		err := q.spill(withTail)
		left := q.resident
		for i, c := range q.chunks {
			if i < q.taken || c == q.tail && !withTail {
				left -= int64(len(c.data))
			}
		}
		if err != nil || left != 0 {
			w.t.Fatalf("%d bytes are left after a spill: %v", left, err)
		}
	case n < 998:
		for i, l := range w.lanes {
			w.saved[i] = l.queue.Position()
		}
	case mayCrash:
		w.restart()
	}
	for i, l := range w.lanes {
		if w.loaded[i] < len(w.changes[i]) && l.queue.Position() > w.changes[i][w.loaded[i]].at {
			w.t.Fatalf("lane %d says %v, past the unloaded commit at %v", i, l.queue.Position(), w.changes[i][w.loaded[i]].at)
		}
	}
}

func TestAnyOrderOfEventsLoadsAllInOrderAndAcknowledgesNothingEarly(t *testing.T) {
	for seed := range uint64(300) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 7))
			tables := 1 + random.IntN(3)
			w := &world{t: t, random: random, stream: randomStream(random, tables),
				changes: make([][]event, tables), loaded: make([]int, tables), saved: make([]change.LSN, tables)}
			for table := range tables {
				w.tables = append(w.tables, &change.Relation{OID: uint32(table)})
			}
			for _, e := range w.stream {
				if e.serial > 0 {
					w.changes[e.table] = append(w.changes[e.table], e)
				}
			}
			w.restart()
			for steps := 0; steps < 3000 || w.next < len(w.stream); steps++ {
				w.step(steps < 3000)
			}
			for table, l := range w.lanes {
				for l.batch != nil || l.queue.Ready() {
					if l.batch == nil {
						w.take(l)
					}
					w.load(table, l)
				}
				if w.loaded[table] != len(w.changes[table]) || l.queue.Position() < w.board.Reached() {
					t.Errorf("lane %d loaded %d of %d changes and stands at %v", table, w.loaded[table], len(w.changes[table]), l.queue.Position())
				}
			}
			if w.board.Resident() != 0 || len(w.disk.data) != 0 {
				t.Errorf("%d bytes are still held, and %d on disk", w.board.Resident(), len(w.disk.data))
			}
		})
	}
}

func TestDiscardLetsGoOfThePosition(t *testing.T) {
	board, table := NewBoard(testLimits, 10, nil), &change.Relation{OID: 1}
	queue := board.Add(10, func() {})
	queue.Follow([]uint32{1})
	board.Begin(change.Transaction{Commit: 20})
	board.Change(change.Insert, table, []byte("a"))
	board.Commit(30)
	board.Keepalive(90)
	if queue.Position() != 20 {
		t.Errorf("with a change unloaded the position is %v", queue.Position())
	}
	if queue.Discard(); queue.Position() != 90 || board.Resident() != 0 || queue.Take() != nil {
		t.Errorf("after Discard the position is %v, with %d bytes held", queue.Position(), board.Resident())
	}
}

func TestAQueueGetsTheChangesOfATableFromWhenItFollows(t *testing.T) {
	board, table := NewBoard(testLimits, 10, nil), &change.Relation{OID: 1}
	queue := board.Add(10, func() {})
	board.Begin(change.Transaction{Commit: 20})
	for _, tables := range [][]uint32{nil, {1}, nil} {
		queue.Follow(tables)
		board.Change(change.Insert, table, []byte("a"))
	}
	board.Commit(30)
	if batch := queue.Take(); batch == nil || batch.Len() != 1 || !batch.OnlyInserts {
		t.Errorf("got %+v, want one insert", batch)
	}
}

func TestAQueueThatStaysBehindReusesItsDisk(t *testing.T) {
	const behind, size = 10, 6000
	disk, table := &memoryDisk{}, &change.Relation{OID: 1}
	board := NewBoard(testLimits, 1, disk)
	queue := board.Add(1, func() {})
	queue.Follow([]uint32{1})
	for commit := change.LSN(1); commit < 100*behind; commit++ {
		board.Begin(change.Transaction{Commit: commit})
		board.Change(change.Insert, table, make([]byte, size))
		board.Commit(commit + 1)
		if err := queue.spill(true); err != nil {
			t.Fatal(err)
		}
		if commit > behind {
			queue.Done(queue.Take())
		}
	}
	if len(disk.data) < behind*size || len(disk.data) > 3*behind*size {
		t.Errorf("%d changes of %d bytes take %d bytes of disk", behind, size, len(disk.data))
	}
}

// dealInTurn gives each of many queues a transaction in turn, and spills them all as need be.
func dealInTurn(t *testing.T, disk Disk, tables, rows int) (queues []*Queue, spilled, chunks int) {
	const memory, size = 4 << 20, 200
	board := NewBoard(Limits{Memory: memory, Full: 1 << 20, Transaction: 1 << 20}, 1, disk)
	var relations []*change.Relation
	for oid := range uint32(tables) {
		queues, relations = append(queues, board.Add(1, func() {})), append(relations, &change.Relation{OID: oid})
		queues[oid].Follow([]uint32{oid})
	}
	for i := range 10 * memory / size / rows {
		board.Begin(change.Transaction{Commit: change.LSN(i + 1)})
		for range rows {
			board.Change(change.Insert, relations[i%tables], make([]byte, size))
		}
		board.Commit(change.LSN(i + 2))
		if !board.OverBudget() {
			continue
		}
		if err := board.Spill(queues); err != nil || board.Resident() > memory*3/4 {
			t.Fatalf("%d bytes are left after a spill: %v", board.Resident(), err)
		}
	}
	for _, q := range queues {
		for _, c := range q.chunks {
			if c.data == nil {
				spilled, chunks = spilled+c.size, chunks+1
			}
		}
	}
	return queues, spilled, chunks
}

func TestManyQueuesSpillFullChunksOfOneSize(t *testing.T) {
	disk := &memoryDisk{}
	queues, spilled, chunks := dealInTurn(t, disk, 100, 1)
	for _, q := range queues {
		if len(q.tail.data) != 16<<10 {
			t.Fatalf("a chunk has %d bytes", len(q.tail.data))
		}
	}
	if later := chunks - len(queues); spilled < later*16<<10*49/50 || len(disk.data) > spilled*21/20 { // each queue's first is small
		t.Errorf("%d bytes take %d chunks and %d of disk", spilled, chunks, len(disk.data))
	}
}

// Each chunk on disk takes some memory that no budget counts.
func TestVeryManyQueuesSpillInFewChunks(t *testing.T) {
	for rows, want := range map[int]int{1: 3 << 10, 100: 8 << 10} {
		if _, spilled, chunks := dealInTurn(t, &memoryDisk{}, 600, rows); spilled/chunks < want {
			t.Errorf("with %d rows in a transaction, the mean chunk has %d bytes", rows, spilled/chunks)
		}
	}
}

func TestASpillTakesChunksWithRoomIfItMust(t *testing.T) {
	board := NewBoard(testLimits, 1, &memoryDisk{})
	queue := board.Add(1, func() {})
	queue.Follow([]uint32{1})
	board.Begin(change.Transaction{Commit: 1})
	board.Change(change.Insert, &change.Relation{OID: 1}, make([]byte, testLimits.Memory))
	if err := board.Spill([]*Queue{queue}); err != nil || board.Resident() != 0 {
		t.Errorf("%d bytes are left after a spill: %v", board.Resident(), err)
	}
}

func TestMergeFollowsARowThroughKeyChanges(t *testing.T) {
	var m Merge
	names := []string{"born", "updated", "moved", "another"}
	m.Add([]byte("1"), change.Insert, &Origin{Source: 0})
	m.Add([]byte("1"), change.Update, &Origin{Source: 1})
	m.Move([]byte("1"), []byte("2"), &Origin{Source: 2})
	m.Add([]byte("1"), change.Insert, &Origin{Source: 3})
	lineage := func(i int) (text string) {
		for _, v := m.At(i); v != nil; v = m.Previous(v) {
			text += names[v.Source] + " "
		}
		return text
	}
	if m.Len() != 2 || lineage(0) != "another " || lineage(1) != "moved updated born " {
		t.Errorf("key 1 has %q and key 2 has %q", lineage(0), lineage(1))
	}
}
