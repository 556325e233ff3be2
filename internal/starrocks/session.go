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
// differ in their columns. A NULL is absent.
type record map[string]string

func (r record) number(column string) (int64, error) {
	n, err := strconv.ParseInt(r[column], 10, 64)
	if err != nil {
		return 0, failure(Unknown, "StarRocks gave %q as %s, which is not a number", r[column], column)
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
	for i, name := range names {
		names[i] = strings.ToUpper(name)
	}
	values, targets := scanTargets(len(names))
	var records []record
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		r := make(record, len(names))
		for i, value := range values {
			if value != nil {
				r[names[i]] = string(value)
			}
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
