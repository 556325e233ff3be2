package plan_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"walrock/internal/batch"
	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/lane"
	"walrock/internal/mapping"
	"walrock/internal/plan"
	"walrock/internal/postgres"
	"walrock/internal/state"
)

func testConfig(t *testing.T, more string) *config.Config {
	t.Helper()
	cfg, err := config.Parse("test.yaml", []byte(`
source: {type: postgres, hostname: h, username: u, password: p, tables: d.public.\.*, slot.name: s}
sink: {type: starrocks, jdbc-url: "jdbc:mysql://h:9030", load-url: "h:8030", username: u, password: p}
`+more))
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

// model runs the real lane, batch and plan between a played source and a played sink,
// with the worker's steps taken in any order that the worker could take them.
type model struct {
	*source
	t   *testing.T
	cfg *config.Config

	sink     *change.SinkTable
	sinkRows map[string]map[string]*string // by key, then by column
	saved    []byte
	copies   int

	record    *state.Lane
	board     *lane.Board
	queue     *lane.Queue
	dealt     int
	builder   *batch.Builder
	flow      batch.Flow
	cataloged change.LSN
}

func (m *model) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatalf("%v\n%s", err, strings.Join(m.story, "\n"))
	}
}

func (m *model) save() {
	m.record.Position = m.queue.Position()
	var err error
	m.saved, err = json.Marshal(m.record)
	m.must(err)
}

func (m *model) restart() {
	m.tell("restart")
	m.record, m.builder = &state.Lane{}, &batch.Builder{}
	m.must(json.Unmarshal(m.saved, m.record))
	m.board = lane.NewBoard(lane.Limits{Memory: 1 << 30, Full: 1 << 20, Transaction: 1 << 20}, m.record.Position, nil)
	m.queue = m.board.Add(m.record.Position, func() {})
	m.queue.Follow([]uint32{m.table.OID})
	m.dealt, _ = slices.BinarySearchFunc(m.stream, m.record.Position, func(c message, at change.LSN) int { return int(c.commit) - int(at) })
	m.look()
}

func (m *model) deal(count int) {
	for ; count > 0 && m.dealt < len(m.stream); count, m.dealt = count-1, m.dealt+1 {
		c := m.stream[m.dealt]
		m.board.Begin(change.Transaction{Commit: c.commit, XID: uint32(c.commit)})
		m.board.Change(c.op, c.relation, c.tuples)
		m.board.Commit(c.commit + 1)
	}
	if m.dealt == len(m.stream) {
		m.board.Keepalive(m.now)
	}
}

// look reads the catalog, plans, and takes the steps.
func (m *model) look() {
	table := m.table
	mapped, err := mapping.New(m.cfg, &table)
	m.must(err)
	m.cataloged = m.now
	for rounds := 0; ; rounds++ {
		next, problem := plan.Lane(m.record, plan.Input{Config: m.cfg, Sources: []plan.Source{{Table: &table, Mapping: mapped}}, Now: m.now, Sink: m.sink})
		if problem != nil {
			m.must(problem)
		}
		if rounds > 0 && len(next.Lane.Steps) > 0 {
			m.must(fmt.Errorf("steps after the steps: %+v", next.Lane.Steps))
		}
		m.record = next.Lane
		m.tell("look: steps %+v, copy %q", m.record.Steps, m.record.Flows[0].Copy.Reason)
		if len(m.record.Steps) == 0 {
			break
		}
		for _, step := range m.record.Steps {
			m.alter(step)
		}
		m.record.Steps, m.record.Target = nil, m.sink
		m.save()
	}
	program, err := mapped.Bind(m.sink, false)
	m.must(err)
	m.flow = batch.Flow{Flow: m.record.Flows[0], Program: program}
	m.builder.Follow(map[uint32]batch.Flow{m.table.OID: m.flow})
}

func (m *model) alter(step state.Step) {
	if step.Kind == state.Create {
		m.sink = m.record.Target
		return
	}
	sink, name := *m.sink, step.Column.Name
	sink.Columns, sink.Key, m.sink = slices.Clone(sink.Columns), slices.Clone(sink.Key), &sink
	if taken := sink.Column(name) != nil; taken != (step.Kind == state.DropColumn || step.Kind == state.ModifyColumn) {
		m.must(fmt.Errorf("StarRocks would refuse %+v", step))
	}
	switch step.Kind {
	case state.AddColumn:
		sink.Columns = append(sink.Columns, step.Column)
	case state.DropColumn:
		sink.Columns = slices.DeleteFunc(sink.Columns, func(c change.SinkColumn) bool { return c.Name == name })
	case state.ModifyColumn:
		sink.Column(name).Type = step.Column.Type
	case state.RenameColumn:
		if sink.Column(step.From).Name = name; sink.Key[0] == step.From {
			sink.Key[0] = name
		}
	}
	for _, row := range m.sinkRows {
		switch step.Kind {
		case state.AddColumn:
			row[name] = step.Column.Default
		case state.RenameColumn:
			row[name] = row[step.From]
		}
	}
}

func (m *model) writer() *batch.Writer {
	return &batch.Writer{Limit: 1 << 30, Ship: func(body *batch.Body, _ bool) error {
		var rows []map[string]json.RawMessage
		m.must(json.Unmarshal(bytes.Join(body.Pieces, nil), &rows))
		for _, loaded := range rows {
			row, key := map[string]*string{}, string(loaded[m.sink.Key[0]])
			for name, value := range loaded {
				row[name] = new(strings.Trim(string(value), `"`))
			}
			if m.sinkRows[key] = row; *row["__op"] == "1" {
				delete(m.sinkRows, key)
			}
		}
		return nil
	}}
}

func (m *model) InSource(table *change.Table, _ []int, handles []change.Row, _ []int, row change.Row, each func(int) error) error {
	if !m.readable(table) {
		return postgres.ErrShapeChanged
	}
	for i, handle := range handles {
		if id, _ := strconv.Atoi(string(handle[0])); m.rows[id] != nil {
			m.read(id, row)
			m.must(each(i))
		}
	}
	return nil
}

func (m *model) InSink(*mapping.Program, []change.Row, func(change.Row) error) error {
	return errors.New("only a soft delete reads the sink")
}

func (m *model) load() {
	b := m.queue.Take()
	if b == nil {
		return
	}
	b.Trim(1 + m.random.IntN(6))
	outcome, err := m.builder.Merge(b, batch.Rules{MayEmpty: true,
		Cataloged: func(xid uint32) bool { return change.LSN(xid) < m.cataloged }})
	w := m.writer()
	if err == nil {
		if len(outcome.Unreadable) > 0 {
			plan.RecopyAll(m.record, "unreadable")
		}
		if outcome.Empty {
			clear(m.sinkRows)
		}
		err = m.builder.Write(w, m)
	}
	if errors.Is(err, batch.ErrAgain) {
		m.queue.Release()
		m.load()
		return
	}
	if errors.Is(err, batch.ErrNewShape) || errors.Is(err, postgres.ErrShapeChanged) {
		m.queue.Release()
		m.look()
		return
	}
	m.must(errors.Join(err, w.Flush()))
	m.queue.Done(b)
	m.tell("loaded up to %d: %+v", m.queue.Position(), outcome)
	plan.Pass(m.record, m.queue.Position())
}

func (m *model) catchUp() {
	for m.deal(len(m.stream)); m.queue.Ready(); {
		m.load()
	}
	plan.Pass(m.record, m.queue.Position())
}

// copy takes the copy's next step. A row's page is its key.
func (m *model) copy() {
	switch f := m.flow; {
	case !f.Copy.Due() && m.record.Check == state.CheckNothing:
	case !m.readable(f.Table) || f.Table.FileNode != m.table.FileNode:
		m.look()
	case f.Copy.Measured:
		w := m.writer()
		for end := f.Copy.Next + 3; f.Copy.Next < end; f.Copy.Next++ {
			if m.rows[int(f.Copy.Next)] != nil {
				m.read(int(f.Copy.Next), f.Program.Row)
				m.must(w.Copy(f.Program))
			}
		}
		m.must(w.Flush())
		if m.tell("copied up to %d", f.Copy.Next); f.Copy.Next >= f.Copy.Pages {
			f.Copy = state.Copy{}
		}
	case f.Copy.Due():
		m.catchUp()
		plan.BeginCopies(m.record, map[uint32]postgres.Extent{f.Table.OID: {Pages: 8}})
		m.copies++
		m.save()
	default:
		if m.catchUp(); !m.flow.Copy.Due() {
			maps.DeleteFunc(m.sinkRows, func(key string, _ map[string]*string) bool { id, _ := strconv.Atoi(key); return m.rows[id] == nil })
			m.record.Check = state.CheckNothing
		}
	}
}

func (m *model) settleAndCompare() {
	m.look()
	for m.catchUp(); m.record.Copying(); m.catchUp() {
		m.copy()
	}
	if len(m.rows) != len(m.sinkRows) {
		m.must(fmt.Errorf("the source has %d rows and the sink %d", len(m.rows), len(m.sinkRows)))
	}
	for id, row := range m.rows {
		for _, c := range m.table.Columns {
			if want, got := row[c.Num], m.sinkRows[strconv.Itoa(id)][c.Name]; (want == nil) != (got == nil) || want != nil && *want != *got {
				m.must(fmt.Errorf("column %s of row %d differs", c.Name, id))
			}
		}
	}
}

func newModel(t *testing.T, seed uint64) *model {
	cfg := testConfig(t, "pipeline: {schema.change.behavior: "+[]string{"lenient", "evolve"}[seed%2]+"}")
	m := &model{source: newSource(rand.New(rand.NewPCG(seed, 3))), t: t, cfg: cfg, sinkRows: map[string]map[string]*string{},
		saved: []byte(`{"name":{"schema":"public","name":"t"},"position":"0/1"}`)}
	m.restart()
	return m
}

func TestAnyOrderOfMigrationsLoadsAndCrashesEndsEqual(t *testing.T) {
	for seed := range uint64(600) {
		m := newModel(t, seed)
		m.tell("seed %d", seed)
		for range 3 {
			for range 40 {
				switch n := m.random.IntN(100); {
				case n < 35:
					m.write(true)
				case n < 50:
					m.migrate(seed%4 < 2)
				case n < 62:
					m.deal(m.random.IntN(6))
				case n < 76:
					m.load()
				case n < 82:
					m.look()
				case n < 92:
					m.copy()
				case n < 97:
					m.save()
				default:
					m.restart()
				}
			}
			m.settleAndCompare()
		}
	}
}

func TestCommonMigrationsCostNoCopyEvenWithChangesPending(t *testing.T) {
	for seed := range uint64(100) {
		m := newModel(t, seed)
		m.settleAndCompare()
		for range 12 {
			m.write(false)
			m.migrate(true)
			m.write(false)
			m.settleAndCompare()
		}
		if m.copies != 1 {
			m.must(fmt.Errorf("seed %d made %d copies", seed, m.copies))
		}
	}
}
