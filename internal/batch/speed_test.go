package batch

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/lane"
	"walrock/internal/mapping"
	"walrock/internal/state"
)

// bench is a lane for a table of bigint columns, the first of which is its key.
type bench struct {
	board    *lane.Board
	queue    *lane.Queue
	relation *change.Relation
	builder  Builder
	commit   change.LSN
}

func newBench(t testing.TB, columns int) *bench {
	cfg, err := config.Parse("p.yaml", []byte(`
source: {type: postgres, hostname: h, username: u, password: p, tables: shop.public.t, slot.name: s}
sink: {type: starrocks, jdbc-url: 'jdbc:mysql://h:9030', load-url: 'h:8030', username: u, password: p}`))
	if err != nil {
		t.Fatal(err)
	}
	table := &change.Table{OID: 1, Name: change.TableName{Schema: "public", Name: "t"}, Key: []int16{1}, Identity: []int16{1}}
	sink := &change.SinkTable{Key: []string{"c0"}}
	b := &bench{relation: &change.Relation{OID: table.OID, Name: table.Name}}
	for i := range columns {
		name := fmt.Sprint("c", i)
		table.LastNum++
		table.Columns = append(table.Columns, change.Column{Num: table.LastNum, Name: name, Type: change.Type{Kind: change.Int64}})
		sink.Columns = append(sink.Columns, change.SinkColumn{Name: name, Type: change.SinkType{Kind: change.SinkBigInt}})
		b.relation.Columns = append(b.relation.Columns, change.RelationColumn{Name: name, Identity: i == 0})
	}
	m, err := mapping.New(cfg, table)
	if err != nil {
		t.Fatal(err)
	}
	program, err := m.Bind(sink, false)
	if err != nil {
		t.Fatal(err)
	}
	b.builder.Follow(map[uint32]Flow{table.OID: {Flow: &state.Flow{Table: table}, Program: program}})
	b.board = lane.NewBoard(lane.Limits{Memory: 1 << 30, Full: 1 << 30, Transaction: 1 << 30}, 1, nil)
	b.queue = b.board.Add(1, func() {})
	b.queue.Follow([]uint32{table.OID})
	return b
}

// newRow spells a new row as pgoutput does.
func newRow(values ...int) []byte {
	tuples := binary.BigEndian.AppendUint16([]byte{'N'}, uint16(len(values)))
	for _, value := range values {
		text := strconv.Itoa(value)
		tuples = append(binary.BigEndian.AppendUint32(append(tuples, 't'), uint32(len(text))), text...)
	}
	return tuples
}

// load takes rows through the queue into a body, a hundred to a transaction.
func (b *bench) load(t testing.TB, op change.Op, rows [][]byte) (written int64) {
	for i, row := range rows {
		if i%100 == 0 {
			b.commit += 2
			b.board.Commit(b.commit)
			b.board.Begin(change.Transaction{Commit: b.commit + 1})
		}
		b.board.Change(op, b.relation, row)
	}
	b.board.Commit(b.commit + 2)
	batch := b.queue.Take()
	w := Writer{Limit: 1 << 30, Ship: func(body *Body, _ bool) error { body.Free(); return nil }}
	_, err := b.builder.Merge(batch, Rules{Cataloged: func(uint32) bool { return true }})
	if err == nil {
		err = b.builder.Write(&w, nil)
	}
	if err == nil {
		err = w.Flush()
	}
	if err != nil {
		t.Fatal(err)
	}
	b.builder.Reset()
	b.queue.Done(batch)
	return w.Rows
}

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
	b, rows := newBench(t, 4), makeRows(count, 4, true)
	if written := b.load(t, change.Update, rows); written != count {
		t.Fatalf("%d of %d rows were written", written, count)
	}
	if allocations := testing.AllocsPerRun(3, func() { b.load(t, change.Update, rows) }); allocations > count/100 {
		t.Errorf("%d rows took %.0f allocations", count, allocations)
	}
}

func BenchmarkChangeToBody(t *testing.B) {
	for _, shape := range []struct {
		name           string
		op             change.Op
		count, columns int
	}{{"narrow inserts", change.Insert, 230_000, 2}, {"narrow updates", change.Update, 230_000, 2}, {"wide inserts", change.Insert, 120_000, 12}} {
		t.Run(shape.name, func(t *testing.B) {
			b, rows := newBench(t, shape.columns), makeRows(shape.count, shape.columns, shape.op == change.Update)
			for t.Loop() {
				b.load(t, shape.op, rows)
			}
			t.ReportMetric(float64(t.Elapsed().Nanoseconds())/float64(t.N*shape.count), "ns/row")
		})
	}
}
