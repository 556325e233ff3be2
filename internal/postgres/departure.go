package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"walrock/internal/change"
)

// Departure is what the catalog still shows of how a partition ceased to be one of its table's.
// The stream does not say when that was.
type Departure struct {
	// Streamed means that PostgreSQL may have gone on sending its changes.
	Streamed bool
	// Unannounced means that its table was renamed, so that no new Relation marks the time.
	Unannounced bool
	xid         uint32 // zero if it is not known
}

// Follows reports whether the departure is known to have come after a transaction began to write.
func (d Departure) Follows(xid uint32) bool { return d.xid != 0 && int32(d.xid-xid) > 0 }

// Departure looks into a table that has gone, given its last shape. It knows nothing of one outside a partitioned table.
func (s *Source) Departure(ctx context.Context, t *change.Table) (d Departure, err error) {
	root, name := t.Root()
	if root == 0 {
		return d, nil
	}
	var renamed, detached uint32
	// Detaching a partition writes the row of each of its columns.
	err = s.queryRow(ctx, `
		SELECT (n.nspname::text, root.relname::text) <> ($3::text, $4::text), root.xmin::text::int8,
			coalesce((SELECT a.xmin::text::int8 FROM pg_attribute a
				WHERE a.attrelid = leaf.oid AND NOT leaf.relispartition AND a.attnum > 0 AND NOT a.attisdropped ORDER BY age(a.xmin) DESC LIMIT 1), 0),
			coalesce(leaf.relispartition, false) OR EXISTS (SELECT FROM pg_publication p WHERE p.pubname = $5 AND (p.puballtables
				OR EXISTS (SELECT FROM pg_publication_rel WHERE prpubid = p.oid AND prrelid = $1)`+
		s.since(v15, ` OR EXISTS (SELECT FROM pg_publication_namespace WHERE pnpubid = p.oid)`, ``)+`))
		FROM pg_class root JOIN pg_namespace n ON n.oid = root.relnamespace LEFT JOIN pg_class leaf ON leaf.oid = $1 AND leaf.oid <> root.oid
		WHERE root.oid = $2`, []any{t.OID, root, name.Schema, name.Name, s.options.Publication},
		&d.Unannounced, &renamed, &detached, &d.Streamed)
	if errors.Is(err, pgx.ErrNoRows) { // the whole table was dropped
		return d, nil
	}
	// Before 15, a walsender does not notice that a detached partition has left the publication.
	d.Streamed = d.Streamed || d.Unannounced || t.Tracked || s.version < v15
	if d.xid = detached; d.Unannounced && detached == 0 {
		d.xid = renamed
	}
	return d, err
}

// CheckNames returns ErrShapeChanged if any of these tables, given by OID, has another name now.
func (s *Source) CheckNames(ctx context.Context, tables map[uint32]change.TableName) error {
	for oid, name := range tables {
		var renamed bool
		err := s.queryRow(ctx, `SELECT EXISTS (SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
			WHERE c.oid = $1 AND (n.nspname::text, c.relname::text) <> ($2::text, $3::text))`, []any{oid, name.Schema, name.Name}, &renamed)
		if err != nil {
			return err
		} else if renamed {
			return ErrShapeChanged
		}
	}
	return nil
}
