package proxy

import (
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"time"
)

const long = 20 * time.Second

func echoBehindProxy(t *testing.T) *Proxy {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				_, _ = io.Copy(conn, conn)
			}()
		}
	}()
	p, err := Start(listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

func dial(t *testing.T, p *Proxy) net.Conn {
	conn, err := net.Dial("tcp", p.Addr())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return conn
}

// exchange sends text and reads one byte back.
func exchange(conn net.Conn, text string, limit time.Duration) error {
	_, writeErr := io.WriteString(conn, text)
	deadlineErr := conn.SetReadDeadline(time.Now().Add(limit))
	_, readErr := conn.Read(make([]byte, 1))
	return errors.Join(writeErr, deadlineErr, readErr)
}

func TestStallHoldsBytesUntilHealed(t *testing.T) {
	p := echoBehindProxy(t)
	conn := dial(t, p)
	p.Stall()
	if err := exchange(conn, "x", 50*time.Millisecond); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatalf("while stalled: %v", err)
	}
	p.Heal()
	if err := exchange(conn, "", long); err != nil {
		t.Fatal(err)
	}
}

func TestDelayAppliesBothWays(t *testing.T) {
	p := echoBehindProxy(t)
	p.Delay(30 * time.Millisecond)
	start := time.Now()
	if err := exchange(dial(t, p), "x", long); err != nil || time.Since(start) < 60*time.Millisecond {
		t.Fatalf("took %s: %v", time.Since(start), err)
	}
}

func TestCutEndsOpenConnectionsOnly(t *testing.T) {
	p := echoBehindProxy(t)
	conn := dial(t, p)
	if err := exchange(conn, "x", long); err != nil || p.Open() != 1 {
		t.Fatalf("%d open: %v", p.Open(), err)
	}
	p.Cut()
	if err := exchange(conn, "x", long); err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatalf("after the cut: %v", err)
	}
	if err := exchange(dial(t, p), "x", long); err != nil {
		t.Fatal(err)
	}
}

func TestDownEndsNewConnections(t *testing.T) {
	p := echoBehindProxy(t)
	p.Down()
	conn, err := net.Dial("tcp", p.Addr())
	if err == nil { // The reset can arrive before the dial returns.
		defer conn.Close()
		err = exchange(conn, "x", long)
	}
	if err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatalf("while down: %v", err)
	}
}
