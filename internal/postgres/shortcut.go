package postgres

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgproto3"
	"golang.org/x/sync/errgroup"

	"walrock/internal/change"
	"walrock/internal/keys"
)

// ErrShortcutEnded means that a Shortcut was given up. Its walsender has passed over
// the rest of the backlog, so only a new stream can go on.
var ErrShortcutEnded = errors.New("the backlog cannot be read by SQL")

// errCaughtUp means that a shortcut has given all that its walsender passed over.
var errCaughtUp = errors.New("the backlog has been read")

// copyPrefix and a process id name the copy of a slot.
const copyPrefix = "walrock_backlog_"

// changesArguments are a slot, the position to stop at and the publication, for a function that reads changes.
const changesArguments = `($1, $2, NULL, 'proto_version', '1', 'publication_names', $3)`

// longestSilence is how long the server keeps the copy for a client that does not ask or read.
const longestSilence = "10s"

// shortcut reads a backlog by SQL, from a temporary copy of the slot, a piece at a time.
//
// Each piece goes to a temporary file as fast as it comes, so that no statement waits for StarRocks.
type shortcut struct {
	plan    Shortcut
	conn    *pgx.Conn
	slot    string
	options Options

	pieces *io.PipeReader
	inbox  inbox
	stop   context.CancelFunc
	ended  chan struct{}
}

// takeShortcut copies the slot, if that walsender holds it, and starts to read from its confirmed position.
func (s *Source) takeShortcut(ctx context.Context, plan Shortcut, walsender uint32) (*shortcut, error) {
	conn, err := s.connectToDecode(ctx)
	if err != nil {
		return nil, shortcutEnded(s.explain(err))
	}
	c := &shortcut{plan: plan, conn: conn, options: s.options, slot: fmt.Sprint(copyPrefix, conn.PgConn().PID()), ended: make(chan struct{})}
	if err := conn.QueryRow(ctx, `
		SELECT FROM pg_replication_slots s, pg_copy_logical_replication_slot(s.slot_name, $3, temporary => true)
		WHERE s.slot_name = $1 AND s.active_pid = $2`, s.options.Slot, walsender, c.slot).Scan(); err != nil {
		c.disconnect()
		return nil, shortcutEnded(err)
	}
	pieces, out := io.Pipe()
	c.pieces = pieces
	ctx, c.stop = context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		defer close(c.ended)
		out.CloseWithError(cmp.Or(c.read(ctx, out), errCaughtUp))
	}()
	return c, nil
}

// connectToDecode opens a connection of its own for the functions that read a slot.
func (s *Source) connectToDecode(ctx context.Context) (*pgx.Conn, error) {
	config := s.control.Config().ConnConfig
	config.DialFunc = dialBulk(config.DialFunc, func(*bulkSocket) {})
	maps.Copy(config.RuntimeParams, map[string]string{
		"work_mem":          fmt.Sprint(pieceMemory>>20, "MB"),
		"statement_timeout": "5s",
		// The copy keeps WAL for as long as the session lasts, so that must end if we freeze, between statements or within one.
		"idle_session_timeout": longestSilence,
		"tcp_user_timeout":     longestSilence,
	})
	return pgx.ConnectConfig(ctx, config)
}

// shortcutEnded keeps only the cause's text, since no cause is one for a person to mend.
func shortcutEnded(cause error) error { return fmt.Errorf("%w: %s", ErrShortcutEnded, cause.Error()) }

// read hands out each piece while it asks for the next.
func (c *shortcut) read(ctx context.Context, out *io.PipeWriter) (err error) {
	piece, other := &keys.Scratch{Dir: c.plan.TempDir}, &keys.Scratch{Dir: c.plan.TempDir}
	defer piece.Clear()
	defer other.Clear()
	var handing errgroup.Group
	handing.SetLimit(1)
	defer func() { err = cmp.Or(handing.Wait(), err) }()
	defer c.disconnect()
	buffer := make([]byte, inboxSize/2)
	for last := (yield{}); ; piece, other = other, piece {
		restart, at, err := c.position(ctx)
		if err != nil || at >= c.plan.Until {
			return err
		}
		end, err := c.plan.pieceEnd(restart, at, last)
		if err != nil {
			return err
		}
		if last, err = c.fetch(ctx, at, end, piece); err != nil {
			return err
		}
		messages := io.NewSectionReader(piece, 0, last.bytes)
		handing.Go(func() error { // this waits until the other file is free
			_, err := io.CopyBuffer(out, messages, buffer)
			if err != nil {
				out.CloseWithError(err) // so that no later piece follows a gap
			}
			return err
		})
	}
}

// position is where the copy's decoding restarts, and how far it has been read.
func (c *shortcut) position(ctx context.Context) (restart, at change.LSN, err error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	err = c.conn.QueryRow(ctx, `SELECT (confirmed_flush_lsn - '0/0')::int8, (restart_lsn - '0/0')::int8 FROM pg_replication_slots WHERE slot_name = $1`,
		c.slot).Scan((*uint64)(&at), (*uint64)(&restart))
	return restart, at, err
}

// fetch asks for the transactions that commit between two positions, and writes the answer as it stands.
func (c *shortcut) fetch(ctx context.Context, at, end change.LSN, file io.WriterAt) (yield, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	answer := &answerCopy{out: bufio.NewWriterSize(io.NewOffsetWriter(file, 0), 256<<10), wal: int64(end - at)}
	err := askRaw(ctx, c.conn.PgConn(), answer.read,
		&pgproto3.Parse{Query: `SELECT data FROM pg_logical_slot_get_binary_changes` + changesArguments},
		&pgproto3.Bind{
			Parameters:        [][]byte{[]byte(c.slot), []byte(end.String()), []byte(Quote(c.options.Publication))},
			ResultFormatCodes: []int16{pgx.BinaryFormatCode},
		}, &pgproto3.Execute{}, &pgproto3.Sync{})
	return answer.yield, err
}

// answerCopy copies the messages of a query's answer, and counts them.
type answerCopy struct {
	out *bufio.Writer
	yield
}

func (a *answerCopy) read(in *inbox, conn io.Reader) error {
	for {
		kind, body, ok := in.message()
		switch {
		case kind == 'D':
			a.messages++
		case kind == 'E':
			return serverError(body)
		case kind == 'Z' || !ok:
			_, _ = a.out.Write(in.buffer[:in.next]) // Flush gives the error
			if a.bytes += int64(in.next); ok {
				return a.out.Flush()
			}
			if err := in.fill(conn); err != nil {
				return err
			}
		}
	}
}

// disconnect drops the copy.
func (c *shortcut) disconnect() { hangUp(c.conn.PgConn()) }

func (c *shortcut) receive() error {
	err := c.inbox.fill(c.pieces)
	if err == nil || errors.Is(err, errCaughtUp) {
		return err
	}
	return shortcutEnded(err)
}

func (c *shortcut) dispatch(d *decoder, h Handler) (err error) {
	const rowHeader = 2 + 4 // the count of columns, and the size of the one
	for err == nil {
		kind, body, ok := c.inbox.message()
		switch {
		case !ok:
			return nil
		case kind == 'D' && len(body) > rowHeader:
			err = d.decode(body[rowHeader:], h)
		case kind == 'D':
			err = ErrMalformed
		}
	}
	return err
}

func (c *shortcut) close() {
	c.stop()
	_ = c.pieces.Close() // it never fails
	<-c.ended
}
