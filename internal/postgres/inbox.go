package postgres

import (
	"encoding/binary"
	"io"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

const (
	inboxSize = 512 << 10
	// largestMessage is PostgreSQL's own limit.
	largestMessage = 1 << 30
)

// inbox cuts what a socket gives into messages. It handles thousands for each system call, and copies none.
type inbox struct {
	buffer []byte // holds what has been read; the part from next on is not yet handled
	next   int
}

// fill waits for more bytes. The messages given before are no longer valid.
func (in *inbox) fill(from io.Reader) error {
	pending := in.buffer[in.next:]
	need := inboxSize
	if len(pending) >= 5 {
		size := int(binary.BigEndian.Uint32(pending[1:]))
		if size < 4 || size > largestMessage {
			return ErrMalformed
		}
		need = max(need, 1+size)
	}
	if cap(in.buffer) < need || cap(in.buffer) > 8*need {
		in.buffer = make([]byte, 0, need)
	}
	if in.next > 0 || len(in.buffer) == 0 {
		in.buffer = append(in.buffer[:0], pending...)
	}
	in.next = 0
	if len(in.buffer) == cap(in.buffer) {
		return nil
	}
	n, err := from.Read(in.buffer[len(in.buffer):cap(in.buffer)])
	if in.buffer = in.buffer[:len(in.buffer)+n]; n > 0 {
		return nil
	}
	return err
}

// message takes the next message, if all of it has arrived.
func (in *inbox) message() (kind byte, body []byte, ok bool) {
	pending := in.buffer[in.next:]
	if len(pending) < 5 {
		return 0, nil, false
	}
	end := 1 + int(binary.BigEndian.Uint32(pending[1:]))
	if end < 5 || end > len(pending) {
		return 0, nil, false
	}
	in.next += end
	return pending[0], pending[5:end], true
}

// serverError reads the body of an ErrorResponse.
func serverError(body []byte) error {
	var response pgproto3.ErrorResponse
	if err := response.Decode(body); err != nil {
		return ErrMalformed
	}
	return pgconn.ErrorResponseToPgError(&response)
}
