package postgres

import (
	"errors"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"walrock/internal/change"
	"walrock/internal/testbed/pgtest"
)

func TestMeasureOnlyTablesThatAreAsDescribed(t *testing.T) {
	for name, c := range map[string]struct {
		sql  string
		want error
	}{
		"unchanged":   {"SELECT 1", nil},
		"being read":  {"BEGIN; SELECT * FROM second", nil},
		"rewritten":   {"VACUUM FULL second", ErrShapeChanged},
		"truncated":   {"TRUNCATE second", ErrShapeChanged},
		"dropped":     {"DROP TABLE second", ErrShapeChanged},
		"renamed":     {"ALTER TABLE first RENAME TO archive", ErrShapeChanged},
		"held by DDL": {"BEGIN; ALTER TABLE second ADD n int", ErrLocked},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := pgtest.NewDB(t)
			db.Exec(t, `CREATE TABLE first (id int PRIMARY KEY); CREATE TABLE second (id int PRIMARY KEY);
				INSERT INTO second SELECT generate_series(1, 1000)`)
			describe := func(name string) *change.Table {
				return &change.Table{
					Name:     change.TableName{Schema: "public", Name: name},
					Columns:  []change.Column{{Num: 1, Name: "id", TypeOID: pgtype.Int4OID}},
					OID:      pgtest.Value[uint32](t, db, "SELECT oid FROM pg_class WHERE relname = $1", name),
					FileNode: pgtest.Value[uint32](t, db, "SELECT relfilenode FROM pg_class WHERE relname = $1", name),
				}
			}
			first, second := describe("first"), describe("second")
			lastPage := pgtest.Value[int64](t, db, "SELECT max((ctid::text::point)[0])::int8 FROM second")
			if _, err := db.Conn(t).Exec(t.Context(), c.sql); err != nil {
				t.Fatal(err)
			}

			extents, err := openSource(t, db).Measure(t.Context(), first, second)
			if !errors.Is(err, c.want) {
				t.Fatalf("got %v, want %v", err, c.want)
			}
			if err == nil && (len(extents) != 2 || extents[first.OID].Pages != 0 || extents[second.OID].Pages != lastPage+1) {
				t.Errorf("measured %v, and the last row is on page %d", extents, lastPage)
			}
		})
	}
}

// openSource opens a database whose slot and publication, if it has them, bear its name.
func openSource(t *testing.T, db *pgtest.DB) *Source {
	t.Helper()
	config, err := pgx.ParseConfig(db.URL())
	if err != nil {
		t.Fatal(err)
	}
	source, err := Open(t.Context(), Options{Host: config.Host, Port: int(config.Port), User: config.User, Password: config.Password, Database: config.Database,
		Slot: db.Name, Publication: db.Name})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(source.Close)
	return source
}
