package postgres

import (
	"errors"
	"io"
	"net"
	"syscall"
	"testing"
	"time"
)

// blockingPair returns a socket that has left the poller with "ab" sent to it and "a" read, and its peer.
func blockingPair(t *testing.T) (*bulkSocket, net.Conn) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	defer listener.Close()
	var socket *bulkSocket
	_, err = dialBulk((&net.Dialer{}).DialContext, func(s *bulkSocket) { socket = s })(t.Context(), "tcp", listener.Addr().String())
	must(err)
	peer, err := listener.Accept()
	must(err)
	t.Cleanup(func() { _, _ = socket.Close(), peer.Close() })
	_, err = peer.Write([]byte("ab"))
	must(err)
	_, err = socket.Read(make([]byte, 1))
	must(err)
	must(socket.leavePoller(20 * time.Millisecond))
	return socket, peer
}

func TestLeavingThePollerLosesNoByte(t *testing.T) {
	socket, peer := blockingPair(t)
	if _, err := peer.Write([]byte("c")); errors.Join(err, peer.Close()) != nil {
		t.Fatal(err)
	}
	if rest, err := io.ReadAll(socket); string(rest) != "bc" || err != nil {
		t.Errorf("read %q, %v", rest, err)
	}
}

func TestClosingEndsABlockedRead(t *testing.T) {
	socket, _ := blockingPair(t)
	ended := make(chan struct{})
	go func() {
		_, _ = io.ReadAll(socket)
		close(ended)
	}()
	time.Sleep(50 * time.Millisecond) // for the read to begin
	_ = socket.Close()
	select {
	case <-ended:
	case <-time.After(10 * time.Second):
		t.Error("the read goes on")
	}
}

func TestAWriteToADeafPeerGivesUp(t *testing.T) {
	socket, _ := blockingPair(t)
	defer time.AfterFunc(10*time.Second, func() { _ = socket.Close() }).Stop()
	var err error
	for block := make([]byte, 1<<20); err == nil; {
		_, err = socket.Write(block)
	}
	if !errors.Is(err, syscall.EAGAIN) {
		t.Errorf("the write ended with %v", err)
	}
}
