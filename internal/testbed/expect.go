package testbed

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"walrock/internal/testbed/compare"
)

// Await polls check until it returns nil. It fails the test when Patience runs out or walrock exits first.
func (b *Bed) Await(check func(context.Context) error) {
	b.t.Helper()
	b.Must(Await(b.t.Context(), b.Patience, b.Process, check))
}

// Until waits for a condition, as Await does.
func (b *Bed) Until(what string, done func() bool) {
	b.t.Helper()
	b.Await(func(context.Context) error {
		if !done() {
			return errors.New("waiting until " + what)
		}
		return nil
	})
}

// Status returns what `walrock status` says now.
func (b *Bed) Status() Status {
	b.t.Helper()
	status, err := b.Walrock.Status(b.t.Context())
	b.Must(err)
	return status
}

// State waits until a source table, spelled schema.table, has a state, with each fragment in its reason. Equal passes
// over a table from when it is awaited as differs or stopped until it is awaited in another state.
func (b *Bed) State(source, state string, fragments ...string) {
	b.t.Helper()
	b.expected.ailing[source] = state == Differs || state == Stopped
	b.Await(func(ctx context.Context) error {
		status, err := b.Walrock.Status(ctx)
		if err != nil {
			return err
		}
		err = fmt.Errorf("%s is not %s: %+v", source, state, status.Tables)
		for _, table := range status.Table(source) {
			if table.State == state {
				if err = b.Contains("the reason", table.Reason, fragments); err == nil {
					break
				}
			}
		}
		return err
	})
}

// Logs waits until the walrock last started has printed each fragment.
func (b *Bed) Logs(fragments ...string) {
	b.t.Helper()
	p := b.running()
	b.Await(func(context.Context) error { return b.Contains("the log", p.Output(), fragments) })
}

// Exits waits until walrock ends by itself with a code.
func (b *Bed) Exits(code int) {
	b.t.Helper()
	p := b.running()
	b.Await(func(context.Context) error {
		if !p.Exited() || p.ExitCode() != code {
			return fmt.Errorf("walrock should exit with %d", code)
		}
		return nil
	})
}

// Contains returns an error unless text has each fragment.
func (n Names) Contains(what, text string, fragments []string) error {
	for _, fragment := range fragments {
		if fragment = n.Expand(fragment); !strings.Contains(text, fragment) {
			return fmt.Errorf("%s lacks %q:\n%s", what, fragment, text)
		}
	}
	return nil
}

// Acknowledged waits until the slot has passed all that is committed now. Use it before asserting that something
// did not happen.
func (b *Bed) Acknowledged() {
	b.t.Helper()
	b.SourceReturns("SELECT confirmed_flush_lsn >= '"+b.flushed()+"' FROM pg_replication_slots WHERE slot_name = '${slot}'", "t")
}

// Sent waits until the walsender has sent all that is on disk.
func (b *Bed) Sent() {
	b.t.Helper()
	b.SourceReturns(`SELECT sent_lsn >= '`+b.flushed()+`' FROM pg_stat_replication
		WHERE pid = (SELECT active_pid FROM pg_replication_slots WHERE slot_name = '${slot}')`, "t")
}

// SlotFree waits until no process holds the slot. PostgreSQL lets go of it a moment after walrock has ended.
func (b *Bed) SlotFree() {
	b.t.Helper()
	b.SourceReturns("SELECT active_pid FROM pg_replication_slots WHERE slot_name = '${slot}' AND active")
}

func (b *Bed) flushed() (position string) {
	b.t.Helper()
	b.Must(b.Session("compare").QueryRow(b.t.Context(), "SELECT pg_current_wal_flush_lsn()::text").Scan(&position))
	return position
}

// SourceReturns waits until a query gives these rows in this order, each spelled as [Line] does.
func (b *Bed) SourceReturns(query string, rows ...string) {
	b.t.Helper()
	b.Await(func(ctx context.Context) error {
		conn, err := b.session(ctx, "compare")
		if err != nil {
			return err
		}
		result := conn.PgConn().ExecParams(ctx, b.Expand(query), nil, nil, nil, nil).Read()
		return errors.Join(result.Err, b.checkRows(query, result.Rows, rows))
	})
}

// SinkReturns is SourceReturns for the sink database.
func (b *Bed) SinkReturns(query string, rows ...string) {
	b.t.Helper()
	b.Await(func(ctx context.Context) error {
		got, err := compare.SinkRows(ctx, b.SinkDB, b.Expand(query))
		return errors.Join(err, b.checkRows(query, got, rows))
	})
}

// Line spells a row as the tests write it.
func Line(row [][]byte) string {
	values := make([]string, len(row))
	for i, value := range row {
		if values[i] = string(value); value == nil {
			values[i] = "NULL"
		}
	}
	return strings.Join(values, " | ")
}

func (b *Bed) checkRows(query string, rows [][][]byte, want []string) error {
	var got []string
	for _, row := range rows {
		got = append(got, Line(row))
	}
	if !slices.EqualFunc(got, want, func(got, want string) bool { return got == b.Expand(want) }) {
		return fmt.Errorf("%s\n got: %s\nwant: %s", query, strings.Join(got, "\n      "), strings.Join(want, "\n      "))
	}
	return nil
}

// Loaded returns how many rows, deletes included, committed loads have brought to a sink table. It needs Options.Simulator.
func (b *Bed) Loaded(sinkTable string) int64 {
	b.t.Helper()
	if b.Sink.Simulator == nil {
		b.t.Fatal("only the simulator counts loaded rows; set Options.Simulator")
	}
	return int64(b.Sink.Simulator.Counts()[b.SinkDatabase+"."+sinkTable].Rows)
}
