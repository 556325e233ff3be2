package postgres

import (
	"context"

	"walrock/internal/change"
)

// Extent is a table's size.
type Extent struct {
	Pages int64
	Bytes int64 // with its large values

	fileNode uint32 // zero if it stores nothing itself
}

// Measure sizes tables up, by OID. Every row that was committed before the call is on one of these pages. It returns
// ErrShapeChanged if one has been dropped or rewritten since it was described, and ErrLocked rather than wait long.
func (s *Source) Measure(ctx context.Context, tables ...*change.Table) (map[uint32]Extent, error) {
	oids := make([]uint32, len(tables))
	for i, t := range tables {
		oids[i] = t.OID
	}
	extents, err := s.extents(ctx, s.readers, oids)
	if err != nil {
		return nil, err
	}
	for _, t := range tables {
		e, exists := extents[t.OID]
		if !exists || e.fileNode != 0 && e.fileNode != t.FileNode {
			return nil, ErrShapeChanged
		}
		// Only a Reader checks the name, and none will come for a table with no page. It may have been renamed and emptied.
		if e.Pages == 0 {
			reader, err := s.Read(ctx, t)
			if err != nil {
				return nil, err
			}
			reader.Close()
		}
	}
	return extents, nil
}

// Extent measures the table. Every row that the snapshot sees is on one of these pages.
func (r *Reader) Extent(ctx context.Context) (Extent, error) {
	extents, err := r.source.extents(ctx, r.conn, []uint32{r.table.OID})
	return extents[r.table.OID], err
}

// extents leaves out the tables that do not exist.
func (s *Source) extents(ctx context.Context, q querier, oids []uint32) (map[uint32]Extent, error) {
	extents := make(map[uint32]Extent, len(oids))
	var oid uint32
	var e Extent
	// A size waits for any rewrite to end. OFFSET has the file node read after it.
	err := eachRow(ctx, q, `
		SELECT oid, main / $2, whole, coalesce(pg_relation_filenode(oid), 0)
		FROM (SELECT oid, pg_relation_size(oid) AS main, pg_table_size(oid) AS whole FROM unnest($1::oid[]) oid OFFSET 0) sizes
		WHERE main IS NOT NULL AND whole IS NOT NULL`, []any{oids, s.pageSize},
		[]any{&oid, &e.Pages, &e.Bytes, &e.fileNode}, func() { extents[oid] = e })
	if code(err) == codeLockTimeout {
		return nil, ErrLocked
	}
	return extents, s.explain(err)
}
