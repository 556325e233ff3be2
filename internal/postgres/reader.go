package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"walrock/internal/change"
)

// Reader reads one table in one snapshot. It holds a transaction open, so it
// should live for seconds. Rows that it hands out are valid only during the call.
type Reader struct {
	// Moment is its snapshot. Nothing that it read may be loaded before AwaitDurable.
	Moment Moment
	// FileNode is the table's, which cannot change while the Reader is open.
	FileNode uint32

	source *Source
	table  *change.Table
	conn   *pgxpool.Conn
}

// Read locks the table against DDL and takes a snapshot. It returns ErrShapeChanged if
// the name or the columns are no longer as described, and ErrLocked rather than wait long.
func (s *Source) Read(ctx context.Context, table *change.Table) (*Reader, error) {
	conn, err := s.readers.Acquire(ctx)
	if err != nil {
		return nil, s.explain(err)
	}
	r := &Reader{source: s, table: table, conn: conn}
	if err := r.begin(ctx); err != nil {
		r.Close()
		switch code(err) {
		case codeNoTable, codeNoSchema, codeDenied:
			return nil, ErrShapeChanged
		case codeLockTimeout:
			return nil, ErrLocked
		}
		return nil, s.explain(err)
	}
	return r, nil
}

func (r *Reader) begin(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	// The lock comes before the snapshot: a rewrite leaves nothing for an older snapshot to see.
	_, err := r.conn.Exec(ctx, `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; LOCK TABLE `+r.from()+` IN ACCESS SHARE MODE`)
	if err != nil {
		return err
	}
	var columns string
	r.Moment, err = r.source.momentBeside(ctx, r.conn, `,
		relfilenode, (SELECT coalesce(string_agg(attnum || ' ' || atttypid || ' ' || attname, ',' ORDER BY attnum), '')
			FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped)
		FROM pg_class c WHERE oid = $1 AND oid = $2::text::regclass`, []any{r.table.OID, QuoteTable(r.table.Name)}, &r.FileNode, &columns)
	expected := make([]string, len(r.table.Columns))
	for i, c := range r.table.Columns {
		expected[i] = fmt.Sprintf("%d %d %s", c.Num, c.TypeOID, c.Name)
	}
	if errors.Is(err, pgx.ErrNoRows) || err == nil && columns != strings.Join(expected, ",") {
		return ErrShapeChanged
	}
	return err
}

// Close ends the transaction. It may be called again.
func (r *Reader) Close() {
	if r.conn == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	_, _ = r.conn.Exec(ctx, "ROLLBACK") // the pool closes a connection that is still in a transaction
	r.conn.Release()
	r.conn = nil
}

// from names the table without its inheritance children, which are tables of their own.
func (r *Reader) from() string {
	if r.table.Partitioned {
		return QuoteTable(r.table.Name)
	}
	return "ONLY " + QuoteTable(r.table.Name)
}

func (r *Reader) selectList(slots []int) string {
	names := make([]string, len(slots))
	for i, slot := range slots {
		names[i] = "t." + Quote(r.table.Columns[slot].Name)
	}
	return strings.Join(names, ", ")
}

// Pages reads the given slots of the rows on pages first up to end, into row.
func (r *Reader) Pages(ctx context.Context, first, end int64, slots []int, row change.Row, each func() error) error {
	where := fmt.Sprintf(`ctid >= '(%d,0)' AND ctid < '(%d,0)'`, first, end)
	if r.source.version < v14 {
		// These versions cannot scan a range, but can fetch a list of every place that a row could have.
		const pageHeader, smallestRow = 24, 28
		where = fmt.Sprintf(`ctid = ANY(ARRAY(SELECT ('(' || p || ',' || i || ')')::tid FROM generate_series(%d::int8, %d) p, generate_series(1, %d) i))`,
			first, end-1, (r.source.pageSize-pageHeader)/smallestRow)
	}
	return r.copyOut(ctx, "WHERE "+where, slots, row, each)
}

// Sample reads the given slots of up to limit rows, taken from all over the table.
func (r *Reader) Sample(ctx context.Context, limit int, slots []int, row change.Row, each func() error) error {
	extent, err := r.Extent(ctx)
	if err != nil {
		return err
	}
	const usualRowsPerPage = 50
	percent := min(100, 100*float64(limit)/float64(usualRowsPerPage*extent.Pages+1))
	return r.copyOut(ctx, fmt.Sprintf("TABLESAMPLE SYSTEM (%g) REPEATABLE (1) LIMIT %d", percent, 4*limit), slots, row, each)
}

func (r *Reader) copyOut(ctx context.Context, clauses string, slots []int, row change.Row, each func() error) error {
	c := &copyOut{slots: slots, row: row, each: each}
	err := c.run(ctx, r.conn.Conn().PgConn(), fmt.Sprintf("COPY (SELECT %s FROM %s t %s) TO STDOUT", r.selectList(slots), r.from(), clauses))
	if c.refusal != nil {
		return r.source.explain(c.refusal)
	}
	return err
}

// Lookup reads the given slots of the rows that have the given keys, into row.
// Each key has a value for each of keySlots. It calls each with the index of every key that it finds.
func (r *Reader) Lookup(ctx context.Context, keySlots []int, keys []change.Row, slots []int, row change.Row, each func(key int) error) error {
	params := make([][]byte, len(keySlots))
	var arrays, names, matches []string
	for k, slot := range keySlots {
		params[k] = textArray(keys, k)
		column := r.table.Columns[slot]
		arrays = append(arrays, fmt.Sprintf("$%d::text[]", k+1))
		names = append(names, fmt.Sprintf("k%d", k))
		equals := "=" // which alone can use an index
		if slices.ContainsFunc(keys, func(key change.Row) bool { return key[k] == nil }) {
			equals = "IS NOT DISTINCT FROM"
		}
		matches = append(matches, fmt.Sprintf("t.%s %s u.k%d::%s", Quote(column.Name), equals, k, column.SQLType))
	}
	sql := fmt.Sprintf("SELECT u.n, %s FROM unnest(%s) WITH ORDINALITY u(%s, n) JOIN %s t ON %s",
		r.selectList(slots), strings.Join(arrays, ", "), strings.Join(names, ", "), r.from(), strings.Join(matches, " AND "))
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	result := r.conn.Conn().PgConn().ExecParams(ctx, sql, params, nil, nil, nil)
	for result.NextRow() {
		values := result.Values()
		for i, slot := range slots {
			row[slot] = values[i+1]
		}
		n, err := strconv.Atoi(string(values[0]))
		if err == nil {
			err = each(n - 1)
		}
		if err != nil {
			cancel()
			_, _ = result.Close() // it can only repeat the cancellation
			return err
		}
	}
	_, err := result.Close()
	if class := code(err); strings.HasPrefix(class, "22") || strings.HasPrefix(class, "23") { // its message would quote the key
		return ErrObsoleteKey
	}
	return r.source.explain(err)
}

// textArray spells one column of the rows as a text[] value.
func textArray(rows []change.Row, column int) []byte {
	array := []byte{'{'}
	for i, row := range rows {
		if i > 0 {
			array = append(array, ',')
		}
		if row[column] == nil {
			array = append(array, "NULL"...)
			continue
		}
		array = append(array, '"')
		for _, b := range row[column] {
			if b == '"' || b == '\\' {
				array = append(array, '\\')
			}
			array = append(array, b)
		}
		array = append(array, '"')
	}
	return append(array, '}')
}
