package state

import (
	"context"
	"crypto/rand"
	"strconv"

	"walrock/internal/change"
	"walrock/internal/starrocks"
)

// Store is where one pipeline's records are.
type Store struct {
	Sink     *starrocks.Client
	Database string
	Slot     string
}

// Read reads every record. An error is never taken for their absence.
func (s Store) Read(ctx context.Context) (*Saved, error) {
	return s.read(ctx, starrocks.Equals("slot", s.Slot))
}

// Items reads only some records.
func (s Store) Items(ctx context.Context, items ...Item) (*Saved, error) {
	keys := make([]change.Row, len(items))
	for i, item := range items {
		keys[i] = change.Row{[]byte(s.Slot), []byte(item)}
	}
	return s.read(ctx, starrocks.KeyIn(Table(s.Database).Columns[:2], keys))
}

// Requests reads only the requests.
func (s Store) Requests(ctx context.Context) ([]*Request, error) {
	saved, err := s.kinds(ctx, requestKind)
	if err != nil {
		return nil, err
	}
	return saved.Requests, nil
}

func (s Store) kinds(ctx context.Context, kinds ...string) (*Saved, error) {
	keys := make([]change.Row, len(kinds))
	for i, kind := range kinds {
		keys[i] = change.Row{[]byte(s.Slot), []byte(kind)}
	}
	table := Table(s.Database)
	return s.read(ctx, starrocks.KeyIn([]change.SinkColumn{*table.Column("slot"), *table.Column("kind")}, keys))
}

func (s Store) read(ctx context.Context, where starrocks.Filter) (*Saved, error) {
	table := Table(s.Database)
	var rows []row
	err := s.Sink.Scan(ctx, table.Name, table.Columns, where, func(values change.Row) error {
		// A number that does not parse is zero, which is no format.
		part, _ := strconv.Atoi(string(values[2]))
		format, _ := strconv.Atoi(string(values[4]))
		rows = append(rows, row{Item: Item(values[1]), Part: part, Format: format, Body: string(values[5])})
		return nil
	})
	if err != nil {
		return nil, err
	}
	return decode(s.Slot, rows)
}

// CreateTable makes the state table, and its database, unless they exist.
func (s Store) CreateTable(ctx context.Context, properties map[string]string) error {
	table := Table(s.Database)
	found, err := s.Sink.Table(ctx, table.Name)
	if err != nil || found != nil {
		return err
	}
	if err := s.Sink.CreateDatabase(ctx, s.Database); err != nil {
		return err
	}
	layout := change.Layout{Buckets: 1, Properties: map[string]string{}}
	for _, name := range []string{"replication_num", "storage_volume"} {
		if value, set := properties[name]; set {
			layout.Properties[name] = value
		}
	}
	_, err = s.Sink.CreateTable(ctx, table, layout)
	return err
}

// Load is a load of a database's state table, without its label.
func Load(database string, body [][]byte, rows int) starrocks.Load {
	table := Table(database)
	load := starrocks.Load{Table: table.Name, AllColumns: true, Body: body, Rows: rows}
	for _, c := range table.Columns {
		load.Columns = append(load.Columns, c.Name)
	}
	return load
}

// Write writes records from outside the owner, which is safe for a request, and for
// any record once the slot is gone. A nil record is removed.
func (s Store) Write(ctx context.Context, ledger *Ledger, records map[Item]Record) error {
	body, rows, err := ledger.Load(records)
	if err != nil {
		return err
	}
	load := Load(s.Database, body, rows)
	load.Label = "walrock-" + rand.Text()
	return s.Sink.Load(ctx, load)
}
