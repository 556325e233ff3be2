package postgres

import (
	"cmp"
	"context"
	"io"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

var inboxes = sync.Pool{New: func() any { return new(inbox) }}

// askRaw sends a request and lets read take the answer from the socket, since pgconn's work for each message is
// much of that for a short row. It closes the connection unless the answer has been read to its end.
func askRaw(ctx context.Context, pg *pgconn.PgConn, read func(*inbox, io.Reader) error, messages ...pgproto3.FrontendMessage) (err error) {
	var request []byte
	for _, message := range messages {
		if request, err = message.Encode(request); err != nil {
			return err
		}
	}
	if err = cmp.Or(ctx.Err(), pg.SyncConn(ctx)); err != nil {
		return err
	}
	conn := pg.Conn()
	stop := context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })
	in := inboxes.Get().(*inbox)
	defer inboxes.Put(in)
	in.buffer, in.next = in.buffer[:0], 0
	if _, err = conn.Write(request); err == nil {
		err = read(in, conn)
	}
	if !stop() {
		err = ctx.Err()
	}
	if err != nil || in.next < len(in.buffer) {
		hangUp(pg)
	}
	return err
}
