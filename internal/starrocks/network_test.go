package starrocks

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// afterHead is a server that answers a request's head with text, and then counts
// the bytes that it gets until the client hangs up.
func afterHead(t *testing.T, text string) (address string, extra chan int64) {
	extra = make(chan int64, 1)
	return serveRaw(t, func(conn net.Conn) {
		reader := bufio.NewReader(conn)
		if _, err := http.ReadRequest(reader); err == nil {
			fmt.Fprint(conn, text)
			n, _ := io.Copy(io.Discard, reader)
			extra <- n
		}
	}), extra
}

const goOn = "HTTP/1.1 100 Continue\r\n\r\n"

func TestNoBodyWithoutContinue(t *testing.T) {
	for text, class := range map[string]Class{
		"":                                 Unreachable,
		"HTTP/1.1 103 Early Hints\r\n\r\n": Unreachable,
		"HTTP/1.1 401 No\r\nConnection: keep-alive\r\nContent-Length: 0\r\n\r\n": Denied,
	} {
		server, extra := afterHead(t, text)
		endsAs(t, open(t, impatient, server).Load(t.Context(), twoRows()), class, Refused)
		equal(t, <-extra, 0)
	}
}

func TestSilenceAfterTheBodyIsDoubtAndIsNotRetried(t *testing.T) {
	silent, extra := afterHead(t, goOn)
	other, requests := capture(t)
	endsAs(t, open(t, impatient, silent, other).Load(t.Context(), twoRows()), Unreachable, InDoubt, silent)
	equal(t, <-extra, int64(len(twoRowsText)))
	equal(t, len(requests), 0)
}

func TestStalledBodyIsNoticed(t *testing.T) {
	server := serveRaw(t, func(conn net.Conn) {
		fmt.Fprint(conn, goOn)
		<-t.Context().Done()
	})
	load := twoRows()
	load.Body = [][]byte{make([]byte, 64<<20)}
	endsAs(t, open(t, impatient, server).Load(t.Context(), load), Unreachable, InDoubt)
}

func TestContextEndsALoad(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	client := open(t, Options{}, serve(t, afterBody(func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})))
	err := client.Load(ctx, twoRows())
	endsAs(t, err, Interrupted, InDoubt)
	equal(t, errors.Is(err, context.Canceled), true)
	endsAs(t, client.Load(ctx, twoRows()), Interrupted, Refused)
}

func TestBackEndConnectionIsKeptAndReplaced(t *testing.T) {
	var opened atomic.Int32
	closed := make(chan struct{}, 8)
	backEnd := httptest.NewUnstartedServer(succeeds)
	backEnd.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		switch state {
		case http.StateNew:
			opened.Add(1)
		case http.StateClosed:
			closed <- struct{}{}
		}
	}
	backEnd.Start()
	defer backEnd.Close()
	client := open(t, Options{}, serve(t, redirectTo(backEnd.Listener.Addr().String())))
	for range 3 {
		must(t, client.Load(t.Context(), twoRows()))
	}
	equal(t, opened.Load(), 1)

	backEnd.CloseClientConnections()
	<-closed
	must(t, client.Load(t.Context(), twoRows()))
	equal(t, opened.Load(), 2)

	must(t, client.Close())
	<-closed
}

func TestFrontEndsAreTriedInTurn(t *testing.T) {
	var tries atomic.Int32
	dead := serveRaw(t, func(net.Conn) { tries.Add(1) })
	client := open(t, Options{}, dead, serve(t, says(503, "")), serve(t, succeeds))
	for range 2 {
		must(t, client.Load(t.Context(), twoRows()))
	}
	equal(t, tries.Load(), 1)
}

func TestRedirectLoopEnds(t *testing.T) {
	loop := serve(t, func(w http.ResponseWriter, r *http.Request) { redirectTo(r.Host)(w, r) })
	endsAs(t, open(t, Options{}, loop).Load(t.Context(), twoRows()), Unreachable, Refused, "still redirected")
}

func TestBackEndOverrides(t *testing.T) {
	given, working := serveRaw(t, hangsUp), serve(t, succeeds)
	frontEnd := serve(t, redirectTo(given))
	endsAs(t, open(t, Options{}, frontEnd).Load(t.Context(), twoRows()), Unreachable, Refused, given, "in its place")
	for _, options := range []Options{
		{BackendAddress: working},
		{BackendAddress: given, BackendAddresses: map[string]string{given: "http://" + working}},
	} {
		must(t, open(t, options, frontEnd).Load(t.Context(), twoRows()))
	}
}

func TestHTTPS(t *testing.T) {
	server := httptest.NewUnstartedServer(succeeds)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	trusted := &tls.Config{RootCAs: x509.NewCertPool()}
	trusted.RootCAs.AddCert(server.Certificate())
	must(t, open(t, Options{TLS: trusted}, server.URL).Load(t.Context(), twoRows()))
	for _, options := range []Options{{}, {TLS: &tls.Config{InsecureSkipVerify: true}}} {
		endsAs(t, open(t, options, server.URL).Load(t.Context(), twoRows()), Invalid, Refused, "certificate")
	}
}

func TestSilentQueryPortIsNoticed(t *testing.T) {
	options := impatient
	options.QueryAddresses = []string{serveRaw(t, hangsUp), serveRaw(t, saysNothing)}
	table, err := open(t, options, serveRaw(t, hangsUp)).Table(t.Context(), shop("t"))
	failsAs(t, err, Unreachable, options.QueryAddresses[1])
	equal(t, table, nil)
	equal(t, errors.Is(err, context.DeadlineExceeded), false) // the caller's context is fine
}

func FuzzAnswer(f *testing.F) {
	f.Add(`{"Status":"Fail","Message":"too many versions: 1"}`, "http://u:p@be:8040/api/??/%")
	f.Fuzz(func(t *testing.T, body, location string) {
		a := answer{status: 200, body: []byte(body), location: location}
		if cause := a.refusal(true).Cause; cause == "" || strings.ContainsAny(cause, "\n'\"{") && a.reply().Status != "" {
			t.Fatalf("the cause is %q", cause)
		}
		if _, to, err := new(httpPool).redirection(a, true); err == nil && strings.ContainsAny(to.address, "\r\n/@") {
			t.Fatalf("the address is %q", to.address)
		}
	})
}
