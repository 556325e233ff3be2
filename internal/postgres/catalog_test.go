package postgres

import (
	"reflect"
	"testing"

	"walrock/internal/change"
	"walrock/internal/testbed/pgtest"
)

func TestACatalogIsReadAgainOnlyAfterAChange(t *testing.T) {
	t.Parallel()
	db := pgtest.New(t, pgtest.Options{}).NewDB(t)
	db.Exec(t, `CREATE TYPE mood AS ENUM ('ok'); CREATE TABLE t (id int NOT NULL, ab text, c mood)`)
	source, asked := openSource(t, db), 0
	selects := func(names ...change.TableName) bool { asked++; return names[0].Name != "other" }
	old, err := source.Catalog(t.Context(), selects)
	must(t, err)
	for _, c := range []struct {
		statement     string
		read, changed bool
	}{
		{`INSERT INTO t VALUES (1)`, false, false},
		{`CREATE TABLE other (id int)`, true, false},
		{`INSERT INTO other VALUES (1)`, false, false},
		{`CREATE PUBLICATION ` + db.Name, true, true},
		{`ALTER PUBLICATION ` + db.Name + ` ADD TABLE t`, true, true},
		{`ALTER PUBLICATION ` + db.Name + ` SET (publish = 'insert, delete')`, true, true},
		{`ALTER TABLE t RENAME ab TO ba`, true, true},
		{`ALTER TYPE mood ADD VALUE 'good'`, true, true},
		{`CREATE UNIQUE INDEX ON t (id)`, true, true},
		{`VACUUM FULL t`, true, true},
		{`UPDATE t SET id = 2`, false, false},
	} {
		db.Exec(t, c.statement)
		before, was := old.Moment, asked
		got, err := source.CatalogSince(t.Context(), old, selects)
		must(t, err)
		if read := asked > was; read != c.read || (got != old) != c.changed || !got.After(before) {
			t.Errorf("%s: read again: %t, new: %t, later: %t", c.statement, read, got != old, got.After(before))
		}
		want, err := source.Catalog(t.Context(), selects)
		must(t, err)
		if !reflect.DeepEqual(got.Tables, want.Tables) || !reflect.DeepEqual(got.Publication, want.Publication) {
			t.Errorf("%s: the catalog is not as a new read gives it", c.statement)
		}
		old = got
	}
}
