package postgres

import (
	"context"
	"fmt"
	"io"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"walrock/internal/change"
)

// copyOut is a COPY TO that puts each line's i-th field into row[slots[i]], and calls each.
type copyOut struct {
	slots []int
	row   change.Row
	each  func() error
	// refusal is the server's error.
	refusal error
}

func (c *copyOut) run(ctx context.Context, pg *pgconn.PgConn, sql string) error {
	return askRaw(ctx, pg, c.read, &pgproto3.Query{String: sql})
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
