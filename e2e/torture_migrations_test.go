package e2e

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
)

// tortureMigrations are transactions. {old} and {other} are columns of shapes, and {new} is a name that it
// lacks but may have had. Each such column holds a whole number below a million, whatever its type.
var tortureMigrations = map[string]string{
	"add":                         "ALTER TABLE shapes ADD {new} {type}",
	"add with a constant default": "ALTER TABLE shapes ADD {new} {type} DEFAULT '{v}'",
	"add with a volatile default": "ALTER TABLE shapes ADD {new} int DEFAULT (random() * 1000)::int",
	"add, then change the default": "ALTER TABLE shapes ADD {new} {type} DEFAULT '{v}'; INSERT INTO shapes (id) VALUES ({v}) ON CONFLICT DO NOTHING;" +
		"ALTER TABLE shapes ALTER {new} SET DEFAULT '7'",
	"drop":               "ALTER TABLE shapes DROP {old}",
	"drop and add again": "SELECT write_shape(2, {v}); ALTER TABLE shapes DROP {old}; ALTER TABLE shapes ADD {old} {type}",
	"rename":             "ALTER TABLE shapes RENAME {old} TO {new}; SELECT write_shape(4, {v})",
	"exchange names":     "ALTER TABLE shapes RENAME {old} TO spare; ALTER TABLE shapes RENAME {other} TO {old}; ALTER TABLE shapes RENAME spare TO {other}",
	"widen":              "ALTER TABLE shapes ALTER {old} DROP DEFAULT, ALTER {old} TYPE {wider}",
	"retype with USING": "SELECT write_shape(6, {v});" +
		"ALTER TABLE shapes ALTER {old} DROP DEFAULT, ALTER {old} TYPE {type} USING ({old}::numeric::int * 7 + 1) % 9999",
	"VACUUM FULL":           "VACUUM FULL {t}",
	"change the key's type": "ALTER TABLE shapes ALTER id TYPE {integer}",
	"change the key":        "DELETE FROM shapes WHERE id = {v}; ALTER TABLE shapes DROP CONSTRAINT shapes_pkey, ADD PRIMARY KEY ({key})",
	"attach a partition": `CREATE TABLE events_{p} (LIKE items INCLUDING ALL); GRANT SELECT ON events_{p} TO ${user};
		INSERT INTO events_{p} SELECT 2800 + {p} * 100 + g, g FROM generate_series(0, 49) g;
		ALTER TABLE events ATTACH PARTITION events_{p} FOR VALUES FROM ({from}) TO ({to}); {publish}`,
	"truncate a partition": "TRUNCATE events_1; INSERT INTO events SELECT g, {v} FROM generate_series(1000, 2000, 2) g",
}

func (r *torture) migrate() {
	conn := r.Session("main")
	rows, _ := conn.Query(r.t.Context(), `SELECT attname::text, CASE atttypid::regtype::text
			WHEN 'integer' THEN 'bigint' WHEN 'bigint' THEN 'numeric(20,0)' WHEN 'numeric' THEN 'numeric(30,0)' ELSE 'text' END
		FROM pg_attribute WHERE attrelid = 'shapes'::regclass AND attname ~ '^c[0-9]$' ORDER BY attname`)
	columns, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct{ Name, Wider string }])
	r.Must(err)
	free := []string{"c0", "c1", "c2", "c3", "c4", "c5"}
	for _, column := range columns {
		free = slices.DeleteFunc(free, func(name string) bool { return name == column.Name })
	}
	kind := anyOf(r.random, slices.Sorted(maps.Keys(tortureMigrations))...)
	switch {
	case len(free) == 0:
		kind, free = "drop", []string{""}
	case len(columns) == 2 && kind == "drop":
		kind = "add"
	}
	order := r.random.Perm(len(columns))
	old, other := columns[order[0]], columns[order[1]]
	publish := "ALTER PUBLICATION flink_pub ADD TABLE events_" + strconv.Itoa(r.partitions)
	if r.publishesAll {
		publish = ""
	}
	sql := r.Expand(strings.NewReplacer("{old}", old.Name, "{other}", other.Name, "{wider}", old.Wider, "{new}", anyOf(r.random, free...),
		"{type}", anyOf(r.random, "int", "bigint", "varchar(20)", "numeric(10,0)"), "{v}", strconv.Itoa(1+r.random.IntN(2000)),
		"{t}", anyOf(r.random, "items", "docs", "events_0", "shapes"), "{integer}", anyOf(r.random, "int", "bigint"), "{key}", anyOf(r.random, "id", "id, part"),
		"{p}", strconv.Itoa(r.partitions), "{from}", strconv.Itoa(2800+r.partitions*100), "{to}", strconv.Itoa(2900+r.partitions*100), "{publish}", publish,
	).Replace(tortureMigrations[kind]))
	r.note(sql)
	switch _, err := conn.Exec(r.t.Context(), sql); {
	case err == nil:
		r.counts.add("migrations", kind, 1)
		if kind == "attach a partition" {
			r.partitions++
		}
	case expectedOfWriter(err):
		r.note("which failed: " + err.Error())
	default:
		r.t.Fatalf("%v\nin: %s", err, sql)
	}
}
