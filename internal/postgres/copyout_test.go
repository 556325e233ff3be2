package postgres

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"reflect"
	"testing"
	"testing/iotest"

	"walrock/internal/change"
	"walrock/internal/testbed/pgtest"
)

// collect makes a copyOut that keeps its rows.
func collect(columns int) (*copyOut, *[]change.Row) {
	var rows []change.Row
	c := &copyOut{slots: inOrder(columns), row: make(change.Row, columns)}
	c.each = func() error {
		rows = append(rows, c.row.Clone())
		return nil
	}
	return c, &rows
}

func TestACopyLeavesItsConnectionUsableOrClosed(t *testing.T) {
	db, refused := pgtest.NewDB(t), errors.New("refused")
	for _, c := range []struct {
		name, query string
		// atFirst is called for the first row.
		atFirst   func(cancel func()) error
		rows      int
		err       error
		code      string
		staysOpen bool
	}{
		{name: "rows larger than the buffer", query: "SELECT repeat('x', g * 300000) FROM generate_series(1, 5) g", rows: 5, staysOpen: true},
		{name: "an error midway", query: "SELECT 6 / (4 - g) FROM generate_series(1, 5) g", rows: 3, code: "22012", staysOpen: true},
		{name: "the server's end", query: "SELECT pg_terminate_backend(pg_backend_pid()) AND pg_sleep(60) IS NULL", err: io.EOF, code: "57P01"},
		{name: "a row refused", query: "SELECT generate_series(1, 5)", atFirst: func(func()) error { return refused }, rows: 1, err: refused},
		{name: "cancelled while the server is silent", query: "SELECT repeat('x', 9000) FROM generate_series(1, 3) g WHERE g < 3 OR pg_sleep(600) IS NULL",
			atFirst: func(cancel func()) error { cancel(); return nil }, rows: 1, err: context.Canceled},
	} {
		t.Run(c.name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			pg, rows := db.Conn(t).PgConn(), 0
			out, _ := collect(1)
			out.each = func() error {
				if rows++; rows == 1 && c.atFirst != nil {
					return c.atFirst(cancel)
				}
				return nil
			}
			err := out.run(ctx, pg, "COPY ("+c.query+") TO STDOUT")
			if !errors.Is(err, c.err) || code(out.refusal) != c.code || rows < c.rows || c.staysOpen && rows != c.rows {
				t.Errorf("got %d rows, error %v and refusal %v", rows, err, out.refusal)
			}
			if pg.IsClosed() == c.staysOpen {
				t.Fatalf("closed: %t", pg.IsClosed())
			}
			if results, err := pg.Exec(t.Context(), "SELECT 42").ReadAll(); c.staysOpen && (err != nil || string(results[0].Rows[0][0]) != "42") {
				t.Errorf("the next query gave %v and %v", results, err)
			}
		})
	}
}

// beforeHugeMessage cuts an answer short, where room for a message would only slow the search.
func beforeHugeMessage(answer []byte) []byte {
	for at := 0; at+5 <= len(answer); {
		size := int(binary.BigEndian.Uint32(answer[at+1:]))
		if size > inboxSize && size <= largestMessage {
			return answer[:at]
		}
		at += 1 + max(size, 4)
	}
	return answer
}

func FuzzCopyOut(f *testing.F) {
	f.Add([]byte("H\x00\x00\x00\x04d\x00\x00\x00\x09a\t\\N\nd\x00\x00\x00\x08b\tc\nE\x00\x00\x00\x0cC22012\x00\x00Z\x00\x00\x00\x05I"))
	f.Fuzz(func(t *testing.T, answer []byte) {
		answer = beforeHugeMessage(answer)
		whole, wholeRows := collect(2)
		dripped, drippedRows := collect(2)
		err, drippedErr := whole.read(&inbox{}, bytes.NewReader(answer)), dripped.read(&inbox{}, iotest.OneByteReader(bytes.NewReader(answer)))
		if (err == nil) != (drippedErr == nil) || !reflect.DeepEqual(wholeRows, drippedRows) || !reflect.DeepEqual(whole.refusal, dripped.refusal) {
			t.Errorf("at once it gave %q and %v, and byte by byte %q and %v", *wholeRows, err, *drippedRows, drippedErr)
		}
	})
}
