package starrocks

import (
	"context"
	"database/sql"
	"strconv"
	"strings"
	"time"
)

// A session is one connection, for the length of one call.
type session struct {
	sqlServer
	conn    *sql.Conn
	timeout time.Duration
}

func (s *session) exec(ctx context.Context, statement string) error {
	bounded, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	if _, err := s.conn.ExecContext(bounded, statement); err != nil {
		return sqlError(ctx, s.address, err, false)
	}
	return nil
}

// A record is a row of a small result, by upper-case column name, since releases
// differ in their columns.
type record struct {
	places map[string]int // shared by the result's rows
	values []sql.NullString
}

// value is NULL for a column that the result lacks.
func (r record) value(column string) sql.NullString {
	if place, ok := r.places[column]; ok {
		return r.values[place]
	}
	return sql.NullString{}
}

func (r record) text(column string) string { return r.value(column).String }

func (r record) number(column string) (int64, error) {
	n, err := strconv.ParseInt(r.text(column), 10, 64)
	if err != nil {
		return 0, failure(Unknown, "StarRocks gave %q as %s, which is not a number", r.text(column), column)
	}
	return n, nil
}

func (s *session) query(ctx context.Context, statement string) ([]record, error) {
	bounded, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	records, err := readRecords(bounded, s.conn, statement)
	if err != nil {
		return nil, sqlError(ctx, s.address, err, false)
	}
	return records, nil
}

func readRecords(ctx context.Context, conn *sql.Conn, statement string) ([]record, error) {
	rows, err := conn.QueryContext(ctx, statement)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	places := make(map[string]int, len(names))
	for i, name := range names {
		places[strings.ToUpper(name)] = i
	}
	values, targets := scanTargets(len(names))
	var records []record
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		r := record{places, make([]sql.NullString, len(names))}
		for i, value := range values {
			r.values[i] = sql.NullString{String: string(value), Valid: value != nil}
		}
		records = append(records, r)
	}
	return records, rows.Err()
}

// scanTargets makes a row, and the arguments that let Rows.Scan fill it without copying.
func scanTargets(width int) (row [][]byte, targets []any) {
	row, targets = make([][]byte, width), make([]any, width)
	for i := range row {
		targets[i] = (*sql.RawBytes)(&row[i])
	}
	return row, targets
}
