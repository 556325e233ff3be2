package postgres

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"

	"github.com/jackc/pgx/v5"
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
	config := s.control.Config().ConnConfig
	config.DialFunc = dialBulk(config.DialFunc, func(*bulkSocket) {})
	maps.Copy(config.RuntimeParams, map[string]string{
		"work_mem":          "64MB", // holds a usual piece, which would otherwise go to a file on the server
		"statement_timeout": "5s",
		// The copy keeps WAL for as long as the session lasts, so that must end if we freeze, between statements or within one.
		"idle_session_timeout": longestSilence,
		"tcp_user_timeout":     longestSilence,
	})
	conn, err := pgx.ConnectConfig(ctx, config)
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
	for ; ; piece, other = other, piece {
		restart, at, err := c.position(ctx)
		if err != nil || at >= c.plan.Until {
			return err
		}
		end, err := c.plan.pieceEnd(restart, at)
		if err != nil {
			return err
		}
		size, err := c.fetch(ctx, end, piece)
		if err != nil {
			return err
		}
		messages := io.NewSectionReader(piece, 0, size)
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

// fetch writes the transactions that commit before a position, framed as the inbox reads them.
func (c *shortcut) fetch(ctx context.Context, before change.LSN, piece io.WriterAt) (size int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	out := bufio.NewWriterSize(io.NewOffsetWriter(piece, 0), 256<<10)
	rows := c.conn.PgConn().ExecParams(ctx,
		`SELECT data FROM pg_logical_slot_get_binary_changes($1, $2, NULL, 'proto_version', '1', 'publication_names', $3)`,
		[][]byte{[]byte(c.slot), []byte(before.String()), []byte(Quote(c.options.Publication))}, nil, nil, []int16{pgx.BinaryFormatCode})
	head := [5]byte{'d'}
	for rows.NextRow() {
		message := rows.Values()[0]
		binary.BigEndian.PutUint32(head[1:], uint32(4+len(message)))
		_, _ = out.Write(head[:]) // Flush gives the error
		_, _ = out.Write(message)
		size += int64(len(head) + len(message))
	}
	_, err = rows.Close()
	return size, cmp.Or(err, out.Flush())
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
	for err == nil {
		_, message, ok := c.inbox.message()
		if !ok {
			break
		}
		err = d.decode(message, h)
	}
	return err
}

func (c *shortcut) close() {
	c.stop()
	_ = c.pieces.Close() // it never fails
	<-c.ended
}
