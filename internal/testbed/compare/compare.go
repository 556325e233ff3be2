// Package compare tells whether a StarRocks table holds what a PostgreSQL query returns.
//
// It asks both servers and compares values by meaning, under the default type map. It shares no code with the
// product, so a wrong conversion there cannot be repeated here.
package compare

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	shownRows  = 10
	shownBytes = 120
	null       = "NULL"
)

// A Pair is a source query and the sink table that must equal it. Columns are matched by name, and the sink may have more.
type Pair struct {
	Query           string
	Database, Table string
	// Where, if set, restricts the sink's rows.
	Where string
	// Zone is the one that the sink's timestamptz values are in. Nil means UTC.
	Zone *time.Location
}

// A row holds each value in a spelling that depends only on its meaning, joined by NUL, which quoting keeps out of values.
type row string

// Equal returns the number of rows, or an error that shows the rows that differ. It changes the source's session settings.
func Equal(ctx context.Context, source *pgx.Conn, sink *sql.DB, pair Pair) (int, error) {
	columns, want, err := readSource(ctx, source, pair)
	if err != nil {
		return 0, fmt.Errorf("source of %s: %w", pair.Table, err)
	}
	got, err := readSink(ctx, sink, pair, columns)
	if err != nil {
		return 0, fmt.Errorf("sink table %s: %w", pair.Table, err)
	}
	if report := difference(columns, want, got); report != "" {
		return 0, fmt.Errorf("%s has %d rows and its source %d; they differ:%s", pair.Table, len(got), len(want), report)
	}
	return len(want), nil
}

const pinnedSettings = `SET DateStyle = ISO; SET IntervalStyle = postgres; SET TimeZone = UTC; SET extra_float_digits = 3;
	SET bytea_output = hex; SET client_encoding = UTF8`

func readSource(ctx context.Context, conn *pgx.Conn, pair Pair) ([]column, []row, error) {
	if _, err := conn.Exec(ctx, pinnedSettings); err != nil {
		return nil, nil, err
	}
	reader := conn.PgConn().ExecParams(ctx, pair.Query, nil, nil, nil, nil)
	fields := slices.Clone(reader.FieldDescriptions())
	result := reader.Read()
	if result.Err != nil {
		return nil, nil, result.Err
	}
	columns := make([]column, len(fields))
	for i, field := range fields {
		columns[i] = column{name: field.Name, zone: pair.Zone}
		if err := columns[i].resolve(ctx, conn, field.DataTypeOID); err != nil {
			return nil, nil, err
		}
	}
	rows := make([]row, len(result.Rows))
	for i, values := range result.Rows {
		rows[i] = makeRow(columns, values, column.fromSource)
	}
	return columns, rows, nil
}

func readSink(ctx context.Context, db *sql.DB, pair Pair, columns []column) ([]row, error) {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = "`" + c.name + "`"
	}
	query := fmt.Sprintf("SELECT %s FROM `%s`.`%s`", strings.Join(names, ", "), pair.Database, pair.Table)
	if pair.Where != "" {
		query += " WHERE " + pair.Where
	}
	result, err := SinkRows(ctx, db, query)
	rows := make([]row, len(result))
	for i, values := range result {
		rows[i] = makeRow(columns, values, column.fromSink)
	}
	return rows, err
}

// SinkRows returns a query's result as text, with nil for NULL.
func SinkRows(ctx context.Context, db *sql.DB, query string) ([][][]byte, error) {
	result, err := db.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer result.Close()
	names, err := result.Columns()
	if err != nil {
		return nil, err
	}
	var rows [][][]byte
	targets := make([]any, len(names))
	for result.Next() {
		values := make([][]byte, len(names))
		for i := range values {
			targets[i] = &values[i]
		}
		if err := result.Scan(targets...); err != nil {
			return nil, err
		}
		rows = append(rows, values)
	}
	return rows, result.Err()
}

func makeRow(columns []column, values [][]byte, spell func(column, string) string) row {
	spelled := make([]string, len(values))
	for i, value := range values {
		spelled[i] = null
		if value != nil {
			spelled[i] = spell(columns[i], string(value))
		}
	}
	return row(strings.Join(spelled, "\x00"))
}

// difference lists the rows that only one side has. Sorting puts the two versions of a row next to each other.
func difference(columns []column, source, sink []row) string {
	surplus := make(map[row]int, len(source))
	for _, r := range source {
		surplus[r]++
	}
	for _, r := range sink {
		surplus[r]--
	}
	maps.DeleteFunc(surplus, func(_ row, n int) bool { return n == 0 })
	rows := slices.Sorted(maps.Keys(surplus))
	var report strings.Builder
	for i, r := range rows[:min(len(rows), shownRows)] {
		side := "source"
		if surplus[r] < 0 {
			side = "sink  "
		}
		values := strings.Split(string(r), "\x00")
		var twin []string
		for _, j := range []int{i - 1, i + 1} {
			if j >= 0 && j < len(rows) && strings.HasPrefix(string(rows[j]), values[0]+"\x00") {
				twin = strings.Split(string(rows[j]), "\x00")
			}
		}
		report.WriteString("\n  only in " + side + ":")
		for j, value := range values {
			if j == 0 || twin == nil || twin[j] != value {
				report.WriteString(" " + columns[j].name + "=" + shorten(value))
			}
		}
	}
	if len(rows) > shownRows {
		fmt.Fprintf(&report, "\n  and %d more", len(rows)-shownRows)
	}
	return report.String()
}

func shorten(value string) string {
	if len(value) <= shownBytes {
		return value
	}
	return strings.ToValidUTF8(value[:shownBytes], "") + "… (" + strconv.Itoa(len(value)) + " bytes)"
}
