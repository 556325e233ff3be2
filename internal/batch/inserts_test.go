package batch

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"testing"

	"walrock/internal/change"
)

// keepRows makes the bench load into a map, from the first column to the second.
func (b *bench) keepRows(t *testing.T) map[int]int {
	sink := map[int]int{}
	b.ship = func(body *Body, _ bool) error {
		var rows []struct{ C0, C1 int }
		text := bytes.Join(body.Pieces, nil)
		if err := json.Unmarshal(text, &rows); err != nil || len(rows) != body.Rows || int64(len(text)) != body.Size {
			t.Fatalf("a body of %d rows and %d bytes says %d and %d: %v", len(rows), len(text), body.Rows, body.Size, err)
		}
		inBody := map[int]bool{}
		for _, row := range rows {
			if inBody[row.C0] {
				t.Fatalf("a body has key %d twice", row.C0)
			}
			inBody[row.C0], sink[row.C0] = true, row.C1
		}
		body.Free()
		return nil
	}
	return sink
}

func TestInsertsLeaveTheLastRowOfEachKey(t *testing.T) {
	for seed := range uint64(40) {
		random, b := rand.New(rand.NewPCG(seed, 1)), newBench(t, 2)
		b.limit = 1 // each piece is a body
		sink, want := b.keepRows(t), map[int]int{}
		for range 3 {
			keys := make([]int, 1+random.IntN([]int{5, 20_000}[random.IntN(2)]))
			for i := range keys {
				keys[i] = i
			}
			switch i, j := random.IntN(len(keys)), random.IntN(len(keys)); random.IntN(4) {
			case 0:
				keys[i], keys[j] = keys[j], keys[i]
			case 1:
				keys[i] = keys[j]
			case 2:
				keys[i] = keys[max(i-1, 0)]
			}
			var rows [][]byte
			for _, key := range keys {
				want[key] = random.IntN(1000)
				rows = append(rows, newRow(key, want[key]))
			}
			if b.load(t, change.Insert, rows); !maps.Equal(sink, want) || b.attempts > 3 {
				t.Fatalf("seed %d: after %d attempts the sink differs", seed, b.attempts)
			}
		}
	}
}

func TestALaneKeepsToTheCareThatItHasNeeded(t *testing.T) {
	b := newBench(t, 2)
	load := func(attempts int, want care, keys ...int) {
		t.Helper()
		var rows [][]byte
		for _, key := range keys {
			rows = append(rows, newRow(key, 0))
		}
		if b.load(t, change.Insert, rows); b.attempts != attempts || b.builder.caution.care != want {
			t.Fatalf("keys %v took %d attempts and care %d, want %d and %d", keys, b.attempts, b.builder.caution.care, attempts, want)
		}
	}
	load(1, ascending, 9, 10)
	load(2, indexed, 2, 1)
	load(1, indexed, 2, 1)
	load(2, merged, 1, 1)
	for range carefulBatches - 1 {
		load(1, merged, 1, 1)
	}
	load(1, ascending, 1, 2)
	load(3, merged, 1, 1)
}

func TestABodyIsWholeWhereverARowIsSetAside(t *testing.T) {
	unfit := []byte("N\x00\x02t\x00\x00\x00\x079999999t\x00\x00\x00\x01x")
	const rowSize = len(`{"c0":1000000,"c1":1,"__op":0},`)
	const fillPiece = (pieceSize - pieceSlack) / rowSize
	for _, count := range []int{0, 1, fillPiece - 1, fillPiece, fillPiece + 1, fillPiece + 2} {
		b := newBench(t, 2)
		var rows [][]byte
		for i := range count {
			rows = append(rows, newRow(1_000_000+i, 1))
		}
		sink := b.keepRows(t)
		if b.load(t, change.Insert, append(rows, unfit)); len(sink) != count {
			t.Errorf("%d of %d rows arrived", len(sink), count)
		}
	}
}

// sourceOfSevens has 7 in every column that it is asked for.
type sourceOfSevens struct{ Finder }

func (sourceOfSevens) InSource(_ *change.Table, _ []int, _ []change.Row, slots []int, row change.Row, each func(int) error) error {
	row[slots[0]] = []byte("7")
	return each(0)
}

func TestAnInsertThatLacksAValueIsReadBack(t *testing.T) {
	b := newBench(t, 2)
	b.finder = sourceOfSevens{}
	sink := b.keepRows(t)
	if b.load(t, change.Insert, [][]byte{newRow(1, 5), []byte("N\x00\x02t\x00\x00\x00\x012u")}); !maps.Equal(sink, map[int]int{1: 5, 2: 7}) {
		t.Errorf("the sink has %v", sink)
	}
}

func TestInsertsIntoARenamedTableAreNotWritten(t *testing.T) {
	b := newBench(t, 2)
	b.builder.sources[b.relation.OID].GoneAt, b.relation.Name.Name = 1000, "renamed"
	if written := b.load(t, change.Insert, [][]byte{newRow(1, 5)}); written != 0 {
		t.Errorf("%d rows were written", written)
	}
}

func TestABatchThatIsReadAgainKeepsTheRowsFromBeforeARename(t *testing.T) {
	b := newBench(t, 2)
	sink := b.keepRows(t)
	b.load(t, change.Insert, [][]byte{newRow(1, 1)})
	// The table gets another name in the same lane, and then goes.
	renamed, flow := *b.relation, b.builder.sources[b.relation.OID]
	renamed.Name.Name = "t2"
	flow.Table.Name, flow.GoneAt = renamed.Name, 1000
	b.board.Begin(change.Transaction{Commit: 100})
	b.board.Change(change.Insert, b.relation, newRow(2, 2))
	b.board.Change(change.Insert, &renamed, newRow(3, 3))
	b.board.Commit(101)
	if b.loadQueue(t, 0); len(sink) != 3 || b.attempts < 2 {
		t.Errorf("after %d attempts the sink has %v", b.attempts, sink)
	}
}

func TestAnUnfitInsertThatIsReplacedCountsForNothing(t *testing.T) {
	b := newBench(t, 2)
	sink := b.keepRows(t)
	b.board.Begin(change.Transaction{Commit: 100})
	b.board.Change(change.Insert, b.relation, bytes.Replace(newRow(1, 7), []byte("7"), []byte("x"), 1))
	b.board.Change(change.Insert, b.relation, newRow(1, 5))
	b.board.Commit(101)
	if b.loadQueue(t, 0); sink[1] != 5 {
		t.Errorf("the sink has %v", sink)
	}
}
