package postgres

import (
	"bufio"
	"context"
	"net"

	"github.com/jackc/pgx/v5/pgconn"
)

// bufferedConn reads a socket in large pieces. It lies below TLS, which would otherwise read each record alone.
type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c bufferedConn) Read(p []byte) (int, error) { return c.reader.Read(p) }

// dialBuffered makes connections for bulk reads, and shows each socket to dialed.
func dialBuffered(dial pgconn.DialFunc, dialed func(net.Conn)) pgconn.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		dialed(conn)
		return bufferedConn{conn, bufio.NewReaderSize(conn, 256<<10)}, nil
	}
}
