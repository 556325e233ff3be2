package postgres

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"walrock/internal/change"
)

var inboxes = sync.Pool{New: func() any { return new(inbox) }}

// copyOut is a COPY TO that puts each line's i-th field into row[slots[i]], and calls each.
// It reads the socket itself, since pgconn's work for each message is a fifth of that for a short row.
type copyOut struct {
	slots []int
	row   change.Row
	each  func() error
	// refusal is the server's error.
	refusal error
}

// run closes the connection unless the server's answer has been read to its end.
func (c *copyOut) run(ctx context.Context, pg *pgconn.PgConn, sql string) error {
	query, err := (&pgproto3.Query{String: sql}).Encode(nil)
	if err = cmp.Or(err, ctx.Err(), pg.SyncConn(ctx)); err != nil {
		return err
	}
	conn := pg.Conn()
	stop := context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })
	in := inboxes.Get().(*inbox)
	defer inboxes.Put(in)
	in.buffer, in.next = in.buffer[:0], 0
	if _, err = conn.Write(query); err == nil {
		err = c.read(in, conn)
	}
	if !stop() {
		err = ctx.Err()
	}
	if err != nil || in.next < len(in.buffer) {
		hangUp(pg)
	}
	return err
}

func (c *copyOut) read(in *inbox, conn io.Reader) (err error) {
	for err == nil {
		switch kind, body, ok := in.message(); {
		case kind == 'd':
			if err = decodeCopyLine(body, c.slots, c.row); err == nil {
				err = c.each()
			}
		case !ok:
			if err = in.fill(conn); err != nil {
				err = fmt.Errorf("the connection to PostgreSQL broke: %w", err)
			}
		case kind == 'E':
			c.refusal = serverError(body)
		case kind == 'Z':
			return nil
		}
	}
	return err
}
