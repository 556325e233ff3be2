package starrocks

import (
	"context"
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"walrock/internal/change"
)

// Scan calls each for every row that passes the filter, in no order. It stops at
// each's first error and returns that as it is.
//
// The row is valid only during the call, and holds StarRocks' text rather than
// PostgreSQL's: 1 or 0 for a BOOLEAN, a DATETIME with six fraction digits or
// none, an ARRAY as [1,null] or ["a"] with only " and \ escaped. A float is in
// Go's shortest form and a VARBINARY is its bytes.
func (c *Client) Scan(ctx context.Context, name change.TableName, columns []change.SinkColumn, where Filter, each func(change.Row) error) error {
	selection, err := selectStatement(name, columns)
	if err != nil {
		return c.explain("read", name, err)
	}
	clauses, err := where.clauses()
	if err != nil {
		return c.explain("read", name, err)
	}
	var stopped error
	err = c.sql.run(ctx, func(s *session) error {
		err := s.exec(ctx, fmt.Sprintf("SET query_timeout = %d", longestTimeout/time.Second))
		for i := 0; i < len(clauses) && err == nil && stopped == nil; i++ {
			err = s.stream(ctx, selection+clauses[i], columns, func(row change.Row) bool {
				stopped = each(row)
				return stopped == nil
			})
		}
		return err
	})
	if stopped != nil {
		return stopped
	}
	return c.explain("read", name, err)
}

func selectStatement(name change.TableName, columns []change.SinkColumn) (string, error) {
	if len(columns) == 0 {
		return "", failure(Invalid, "no column was asked for")
	}
	items := make([]string, len(columns))
	for i, column := range columns {
		if err := checkIdentifier("column", column.Name); err != nil {
			return "", err
		}
		items[i] = QuoteName(column.Name)
		if column.Type.Kind == change.SinkVarbinary { // its plain form depends on a server setting
			items[i] = "hex(" + items[i] + ")"
		}
	}
	return "SELECT " + strings.Join(items, ", ") + " FROM " + quoteTable(name), checkTable(name)
}

func (s *session) stream(ctx context.Context, statement string, columns []change.SinkColumn, yield func(change.Row) bool) error {
	querying, abandon := context.WithCancel(ctx)
	defer abandon()
	rows, err := s.conn.QueryContext(querying, statement)
	if err != nil {
		return sqlError(ctx, s.address, err, true)
	}
	defer rows.Close()
	defer abandon() // before Close, which would otherwise read the result to its end

	var binary []int
	for i, column := range columns {
		if column.Type.Kind == change.SinkVarbinary {
			binary = append(binary, i)
		}
	}
	row, targets := scanTargets(len(columns))
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return sqlError(ctx, s.address, err, true)
		}
		for _, i := range binary {
			if row[i], err = hex.AppendDecode(row[i][:0], row[i]); err != nil {
				return failure(Unknown, "the column %s did not come as hex", columns[i].Name)
			}
		}
		if !yield(row) {
			return nil
		}
	}
	if err := rows.Err(); err != nil {
		return sqlError(ctx, s.address, err, true)
	}
	return nil
}
