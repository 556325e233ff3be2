package postgres

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"walrock/internal/change"
)

// Departure is what the catalog still shows of how a table ceased to be a source. The stream does not say when that was.
type Departure struct {
	// Unannounced means that its schema or its partitioned table was renamed, which brings no new Relation.
	Unannounced bool
	// Streamed means that it was a partition, and that PostgreSQL may have gone on sending its changes once it was not.
	Streamed bool
	detach   uint32 // the transaction or subtransaction, if it is known
}

// Follows reports whether a detach is known to have come after a transaction began to write.
func (d Departure) Follows(xid uint32) bool { return d.detach != 0 && int32(d.detach-xid) > 0 }

// Departure looks into a table that has gone, given its last shape.
func (s *Source) Departure(ctx context.Context, t *change.Table) (d Departure, err error) {
	root, name := t.Root()
	var now change.TableName
	// Detaching a partition writes the row of each of its columns.
	err = s.queryRow(ctx, `
		SELECT n.nspname::text, root.relname::text,
			coalesce((SELECT a.xmin::text::int8 FROM pg_attribute a
				WHERE a.attrelid = leaf.oid AND NOT leaf.relispartition AND a.attnum > 0 AND NOT a.attisdropped ORDER BY age(a.xmin) DESC LIMIT 1), 0),
			coalesce(leaf.relispartition, false) OR EXISTS (SELECT FROM pg_publication p WHERE p.pubname = $3 AND (p.puballtables
				OR EXISTS (SELECT FROM pg_publication_rel WHERE prpubid = p.oid AND prrelid = $1)`+
		s.since(v15, ` OR EXISTS (SELECT FROM pg_publication_namespace WHERE pnpubid = p.oid)`, ``)+`))
		FROM pg_class root JOIN pg_namespace n ON n.oid = root.relnamespace LEFT JOIN pg_class leaf ON leaf.oid = $1 AND leaf.oid <> root.oid
		WHERE root.oid = $2`, []any{t.OID, root, s.options.Publication}, &now.Schema, &now.Name, &d.detach, &d.Streamed)
	inTree := t.Partitioned || root != t.OID
	switch {
	case errors.Is(err, pgx.ErrNoRows): // it may have been renamed before it was dropped
		return Departure{Streamed: inTree}, nil
	case now.Schema != name.Schema || inTree && now != name:
		return Departure{Unannounced: true}, err
	}
	// Before 15, a walsender does not notice that a detached partition has left the publication.
	d.Streamed = inTree && (d.Streamed || t.Tracked || s.version < v15)
	return d, err
}

// CheckNames returns ErrShapeChanged if any of these tables, given by OID, has another name now.
func (s *Source) CheckNames(ctx context.Context, tables map[uint32]change.TableName) error {
	var oid uint32
	var now change.TableName
	var changed error
	err := eachRow(ctx, s.control, `SELECT c.oid, n.nspname::text, c.relname::text FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.oid = ANY($1)`,
		[]any{slices.Collect(maps.Keys(tables))}, []any{&oid, &now.Schema, &now.Name}, func() {
			if now != tables[oid] {
				changed = ErrShapeChanged
			}
		})
	return cmp.Or(s.explain(err), changed)
}
