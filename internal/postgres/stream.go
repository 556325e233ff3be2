package postgres

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"walrock/internal/change"
)

const writeTimeout = 5 * time.Second

// Stream is a running replication stream. One goroutine calls Receive and
// Dispatch; any may call Report and Close.
type Stream struct {
	// PID is the walsender's process id.
	PID uint32

	conn    net.Conn
	pacer   pacer
	inbox   inbox
	decoder decoder
	writing sync.Mutex

	// While onShortcut, what the walsender has sent waits in the inbox and the socket.
	shortcut   *shortcut
	onShortcut bool
}

// newStream takes the socket over once START_REPLICATION has been sent.
func newStream(ctx context.Context, pg *pgconn.PgConn, socket *bulkSocket) (*Stream, error) {
	hijacked, err := pg.Hijack()
	if err != nil {
		return nil, err
	}
	s := &Stream{PID: hijacked.PID, conn: hijacked.Conn}
	err = socket.leavePoller(writeTimeout)
	stop := context.AfterFunc(ctx, func() { _ = s.conn.Close() })
	defer stop()
	for err == nil {
		kind, body, ok := s.inbox.message()
		switch {
		case !ok:
			err = s.Receive()
		case kind == 'W':
			return s, nil
		case kind == 'E':
			err = streamError(body)
		}
	}
	s.Close()
	return nil, err
}

// Receive waits for more bytes. What Dispatch handed out before is no longer valid.
// It has no time limit, since a busy walsender can be silent for long. A dead link shows in Holder.
// After ErrShortcutEnded, Report still works.
func (s *Stream) Receive() error {
	if s.onShortcut {
		if err := s.shortcut.receive(); !errors.Is(err, errCaughtUp) {
			return err
		}
		s.onShortcut = false
		return nil
	}
	time.Sleep(s.pacer.next(time.Now().UnixMicro()))
	if err := s.inbox.fill(s.conn); err != nil {
		return fmt.Errorf("the replication connection broke: %w", err)
	}
	return nil
}

// OnShortcut reports whether the stream has yet to get to what the walsender sends. It may not run beside Receive.
func (s *Stream) OnShortcut() bool { return s.onShortcut }

// Dispatch hands every whole message that has arrived to h. It does no I/O.
func (s *Stream) Dispatch(h Handler) error {
	if s.onShortcut {
		return s.shortcut.dispatch(&s.decoder, h)
	}
	const dataHeader = 25 // 'w', two positions and a time
	for {
		kind, body, ok := s.inbox.message()
		var err error
		switch {
		case !ok:
			return nil
		case kind == 'd' && len(body) > dataHeader && body[0] == 'w':
			s.pacer.observe(int64(binary.BigEndian.Uint64(body[dataHeader-8:])))
			err = s.decoder.decode(body[dataHeader:], h)
		case kind == 'd' && len(body) == 18 && body[0] == 'k':
			err = h.Keepalive(change.LSN(binary.BigEndian.Uint64(body[1:])), body[17] != 0)
		case kind == 'E':
			err = streamError(body)
		case kind == 'c' || kind == 'C':
			err = fmt.Errorf("PostgreSQL ended the stream: %w", io.EOF)
		case kind != 'N' && kind != 'S': // notices and changed settings need no answer
			err = ErrMalformed
		}
		if err != nil {
			return err
		}
	}
}

func streamError(body []byte) error {
	err := serverError(body)
	var server *pgconn.PgError
	switch {
	case !errors.As(err, &server):
		return err
	case server.Code == codeInUse:
		return fmt.Errorf("%w (%s)", ErrSlotActive, server.Message)
	case server.Code == codeNoObject && strings.Contains(strings.ToLower(server.Routine), "publication"):
		return ErrUndecodable
	}
	return fmt.Errorf("PostgreSQL says: %w", server)
}

// Report tells the server that we are alive, and that it may forget everything
// before acknowledged. Zero acknowledges nothing.
func (s *Stream) Report(acknowledged change.LSN) error {
	message := []byte{'d', 0, 0, 0, 38, 'r'}
	for range 3 { // written, flushed, applied
		message = binary.BigEndian.AppendUint64(message, uint64(acknowledged))
	}
	message = binary.BigEndian.AppendUint64(message, uint64(time.Now().UnixMicro()-epochMicros))
	return s.write(append(message, 0)) // no reply is wanted
}

func (s *Stream) write(message []byte) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if _, err := s.conn.Write(message); err != nil {
		return fmt.Errorf("the replication connection broke: %w", err)
	}
	return nil
}

// Close lets go of the slot.
func (s *Stream) Close() {
	// Saying goodbye only keeps an error out of the server's log.
	_ = s.write([]byte{'X', 0, 0, 0, 4})
	_ = s.conn.Close()
	if s.shortcut != nil {
		s.shortcut.close()
	}
}
