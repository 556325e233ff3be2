package postgres

import (
	"bufio"
	"context"
	"errors"
	"net"
	"os"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"golang.org/x/sys/unix"
)

// bulkSocket reads a socket in large pieces. It lies below TLS, which would otherwise read each record alone.
type bulkSocket struct {
	net.Conn
	reader *bufio.Reader
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func (s *bulkSocket) Read(p []byte) (int, error) { return s.reader.Read(p) }

// dialBulk makes connections for bulk reads, and shows each to dialed.
func dialBulk(dial pgconn.DialFunc, dialed func(*bulkSocket)) pgconn.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		s := &bulkSocket{Conn: conn}
		s.reader = bufio.NewReaderSize(readerFunc(func(p []byte) (int, error) { return s.Conn.Read(p) }), 256<<10)
		dialed(s)
		return s, nil
	}
}

// leavePoller makes the socket a blocking one, which has no deadlines, and on which a write may wait
// for so long. Go's poller wakes for every packet, even while nobody reads, and the sender pays for that too.
// Nothing else may use the socket meanwhile.
func (s *bulkSocket) leavePoller(writeLimit time.Duration) error {
	polled, ok := s.Conn.(syscall.Conn)
	if !ok {
		return errors.ErrUnsupported
	}
	var own int
	if err := control(polled, func(fd int) (err error) {
		own, err = unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
		return err
	}); err != nil {
		return err
	}
	limit := unix.NsecToTimeval(writeLimit.Nanoseconds())
	err := errors.Join(s.Close(), unix.SetNonblock(own, false), unix.SetsockoptTimeval(own, unix.SOL_SOCKET, unix.SO_SNDTIMEO, &limit))
	s.Conn = blockingConn{os.NewFile(uintptr(own), s.RemoteAddr().String()), s.LocalAddr(), s.RemoteAddr()}
	return err
}

type blockingConn struct {
	*os.File
	local, remote net.Addr
}

func (c blockingConn) LocalAddr() net.Addr  { return c.local }
func (c blockingConn) RemoteAddr() net.Addr { return c.remote }

// Close ends a read that is waiting, which closing the file alone would not.
func (c blockingConn) Close() error {
	_ = control(c.File, func(fd int) error { return unix.Shutdown(fd, unix.SHUT_RDWR) }) // it fails if the link has ended already
	return c.File.Close()
}

func control(conn syscall.Conn, use func(fd int) error) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var failure error
	err = raw.Control(func(fd uintptr) { failure = use(int(fd)) })
	return errors.Join(err, failure)
}
