package batch

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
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

	limit    int64
	ship     func(*Body, bool) error
	finder   Finder
	attempts int // at the last batch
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
	b := &bench{relation: &change.Relation{OID: table.OID, Name: table.Name}, limit: 1 << 30, ship: func(body *Body, _ bool) error { body.Free(); return nil }}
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
	return b.loadQueue(t, len(rows))
}

func (b *bench) loadQueue(t testing.TB, maxUnfit int) (written int64) {
	batch := b.queue.Take()
	var w Writer
	err := ErrAgain
	for b.attempts = 0; errors.Is(err, ErrAgain); b.attempts++ {
		w = Writer{Limit: b.limit, MaxUnfit: maxUnfit, Ship: b.ship}
		if _, err = b.builder.Merge(batch, Rules{Cataloged: func(uint32) bool { return true }}); err == nil {
			err = b.builder.Write(&w, b.finder)
		}
	}
	if err = cmp.Or(err, w.Flush()); err != nil {
		t.Fatal(err)
	}
	b.builder.Reset()
	b.builder.Done()
	b.queue.Done(batch)
	return w.Rows
}
