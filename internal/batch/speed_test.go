package batch

import (
	"math/rand/v2"
	"testing"

	"walrock/internal/change"
)

func makeRows(count, columns int, shuffled bool) (rows [][]byte) {
	values := make([]int, columns)
	for i := range count {
		for c := range values {
			values[c] = (i + c) % 1000
		}
		values[0] = 1_000_000 + i
		rows = append(rows, newRow(values...))
	}
	if shuffled {
		rand.New(rand.NewPCG(1, 1)).Shuffle(count, func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	}
	for i, row := range rows { // so that they lie in order, as in a read from the socket
		rows[i] = append([]byte{}, row...)
	}
	return rows
}

func TestAllocationsDoNotGrowWithTheRows(t *testing.T) {
	const count = 20_000
	for _, op := range []change.Op{change.Insert, change.Update} {
		b, rows := newBench(t, 4), makeRows(count, 4, true)
		if written := b.load(t, op, rows); written != count {
			t.Fatalf("%d of %d rows were written", written, count)
		}
		if allocations := testing.AllocsPerRun(3, func() { b.load(t, op, rows) }); allocations > count/100 {
			t.Errorf("%d rows took %.0f allocations", count, allocations)
		}
	}
}

func BenchmarkChangeToBody(t *testing.B) {
	for _, shape := range []struct {
		name           string
		op             change.Op
		count, columns int
		shuffled       bool
	}{
		{"narrow inserts", change.Insert, 230_000, 2, false}, {"narrow inserts in no order", change.Insert, 230_000, 2, true},
		{"narrow updates", change.Update, 230_000, 2, true}, {"wide inserts", change.Insert, 120_000, 12, false},
	} {
		t.Run(shape.name, func(t *testing.B) {
			b, rows := newBench(t, shape.columns), makeRows(shape.count, shape.columns, shape.shuffled)
			for t.Loop() {
				b.load(t, shape.op, rows)
			}
			t.ReportMetric(float64(t.Elapsed().Nanoseconds())/float64(t.N*shape.count), "ns/row")
		})
	}
}
