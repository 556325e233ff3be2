package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
	"golang.org/x/sync/errgroup"

	"walrock/internal/testbed"
	"walrock/internal/testbed/proc"
)

// A drain reads inside this process, counts rows and drops them.
type drain struct {
	rows      atomic.Int64
	cpuBefore time.Duration
	workers   *errgroup.Group
	ctx       context.Context
	cancel    context.CancelFunc
}

func newDrain(ctx context.Context) *drain {
	d := &drain{cpuBefore: ownCPU()}
	ctx, d.cancel = context.WithCancel(ctx)
	d.workers, d.ctx = errgroup.WithContext(ctx)
	return d
}

// connect starts a worker on a connection of its own.
func (d *drain) connect(ctx context.Context, url string, work func(*pgconn.PgConn) error) {
	d.workers.Go(func() error {
		conn, err := pgconn.Connect(d.ctx, url)
		if err != nil {
			return err
		}
		defer conn.Close(ctx)
		return work(conn)
	})
}

func ownCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // Cannot fail with these arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func (d *drain) progress() (testbed.Loads, error) {
	return testbed.Loads{Rows: d.rows.Load()}, context.Cause(d.ctx)
}

func (d *drain) usage() (proc.Usage, error) { return proc.Usage{CPU: ownCPU() - d.cpuBefore}, nil }

func (d *drain) stop() error {
	d.cancel()
	if err := d.workers.Wait(); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// drainCopy reads every table as text, on a connection for each core, each with its share of the pages.
func drainCopy(ctx context.Context, t *trial) (reader, error) {
	workers := runtime.NumCPU()
	rows, _ := t.source.Query(ctx, `
		SELECT format('COPY (SELECT * FROM ONLY %s WHERE ctid >= ''(%s,0)'' AND ctid < ''(%s,0)'') TO STDOUT',
			oid::regclass, pages * (part - 1) / $1, pages * part / $1)
		FROM pg_class, generate_series(1, $1::int) part,
			LATERAL (SELECT pg_relation_size(oid) / current_setting('block_size')::int AS pages) size
		WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' ORDER BY oid, part`, workers)
	statements, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return nil, err
	}
	d := newDrain(ctx)
	for worker := range workers {
		d.connect(ctx, t.site.Postgres.URL(t.site.Database), func(conn *pgconn.PgConn) error {
			for i := worker; i < len(statements); i += workers {
				tag, err := conn.CopyTo(d.ctx, io.Discard, statements[i])
				if err != nil {
					return err
				}
				d.rows.Add(tag.RowsAffected())
			}
			return nil
		})
	}
	return d, nil
}

// drainStream is the usual client of pgoutput: it takes each message as soon as it comes.
func drainStream(ctx context.Context, t *trial) (reader, error) {
	d := newDrain(ctx)
	d.connect(ctx, t.site.Postgres.URL(t.site.Database)+"&replication=database", func(conn *pgconn.PgConn) (err error) {
		defer context.AfterFunc(d.ctx, func() { conn.Conn().Close() })()
		wire := conn.Frontend()
		wire.Send(&pgproto3.Query{String: t.site.Expand("START_REPLICATION SLOT ${slot} LOGICAL 0/0 (proto_version '1', publication_names 'flink_pub')")})
		for err = wire.Flush(); err == nil && d.rows.Load() < int64(t.work.rows); {
			err = d.receive(wire)
		}
		return err
	})
	return d, nil
}

// drainFunction asks for the backlog by SQL, which spares the walsender's write for each message. PostgreSQL builds each
// answer whole before it sends any, so the most messages in one, or NULL, decides how much it must hold.
func drainFunction(most string) func(context.Context, *trial) (reader, error) {
	return func(ctx context.Context, t *trial) (reader, error) {
		d := newDrain(ctx)
		d.connect(ctx, t.site.Postgres.URL(t.site.Database)+"&work_mem=128MB", func(conn *pgconn.PgConn) (err error) {
			for err == nil && d.rows.Load() < int64(t.work.rows) {
				_, err = conn.CopyTo(d.ctx, d, t.site.Expand(`COPY (SELECT data FROM pg_logical_slot_get_binary_changes('${slot}', NULL, `+most+`,
					'proto_version', '1', 'publication_names', 'flink_pub')) TO STDOUT (FORMAT binary)`))
			}
			return err
		})
		return d, nil
	}
}

// Write takes one row of drainFunction's COPY.
func (d *drain) Write(row []byte) (int, error) {
	const header = 2 + 4 // The number of fields, and the first one's length.
	if len(row) > header {
		d.count(row[header])
	}
	return len(row), nil
}

func (d *drain) count(kind byte) {
	if kind == 'I' || kind == 'U' || kind == 'D' {
		d.rows.Add(1)
	}
}

func (d *drain) receive(wire *pgproto3.Frontend) error {
	const (
		walHeader  = 25 // 'w', two positions and a time.
		statusSize = 34 // 'r', three positions, a time and a flag.
	)
	message, err := wire.Receive()
	switch message := message.(type) {
	case *pgproto3.ErrorResponse:
		return fmt.Errorf("stream: %w", pgconn.ErrorResponseToPgError(message))
	case *pgproto3.CopyData:
		if data := message.Data; data[0] == 'w' {
			d.count(data[walHeader])
		} else if data[len(data)-1] == 1 { // A keepalive that wants an answer.
			wire.Send(&pgproto3.CopyData{Data: append([]byte{'r'}, make([]byte, statusSize-1)...)})
			return wire.Flush()
		}
	}
	return err
}
