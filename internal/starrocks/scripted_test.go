package starrocks

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

const password = "sink-secret"

// serve starts an HTTP server and returns its host:port.
func serve(t testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

// serveRaw starts a TCP server and returns its host:port.
func serveRaw(t testing.TB, handle func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				handle(conn)
			}()
		}
	}()
	return listener.Addr().String()
}

func hangsUp(net.Conn) {}

func saysNothing(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) }

// redirectTo damages the path and closes the connection, as a front end does.
func redirectTo(address string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "http://"+address+"/api/shop/??/%/_stream_load")
		w.Header().Set("Connection", "close")
		w.WriteHeader(http.StatusTemporaryRedirect)
	}
}

// afterBody reads the body, which makes the server send 100 Continue, and then answers.
func afterBody(then http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		then(w, r)
	}
}

func says(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func loaded(status string, rows, filtered int) http.HandlerFunc {
	return says(200, fmt.Sprintf(`{"TxnId":7,"Label":"l1","Status":%q,"Message":"OK","NumberLoadedRows":%d,"NumberFilteredRows":%d}`, status, rows, filtered))
}

var succeeds = afterBody(loaded("Success", 2, 0))

func failed(message string) http.HandlerFunc {
	return says(200, fmt.Sprintf(`{"TxnId":7,"Label":"l1","Status":"Fail","Message":%q}`, message))
}

// replays gives one of a real front end's answers.
func replays(t testing.TB, name string) http.HandlerFunc {
	for _, line := range recorded[struct {
		Name, Body string
		Status     int
	}](t, "answers.jsonl") {
		if line.Name == name {
			return says(line.Status, line.Body)
		}
	}
	t.Fatalf("no answer is named %q", name)
	return nil
}

// byMethod is a front end that gives loads to one handler and the rest to another.
func byMethod(loads, others http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			loads(w, r)
		} else {
			others(w, r)
		}
	}
}

func open(t testing.TB, options Options, loadURLs ...string) *Client {
	t.Helper()
	options.LoadURLs = append(options.LoadURLs, loadURLs...)
	if options.QueryAddresses == nil {
		options.QueryAddresses = []string{serveRaw(t, hangsUp)}
	}
	if options.User == "" {
		options.User, options.Password = "flink_sink", password
	}
	client, err := Open(options)
	must(t, err)
	t.Cleanup(func() { must(t, client.Close()) })
	return client
}

var impatient = Options{ConnectTimeout: 200 * time.Millisecond, RequestTimeout: 200 * time.Millisecond, LoadTimeout: 100 * time.Millisecond}

const twoRowsText = `[{"id":1,"v":"private","__op":0},{"id":2,"__op":1}]`

func twoRows() Load {
	return Load{
		Table: shop("t"), Label: "l1", Columns: []string{"id", "v"}, Rows: 2,
		Body: [][]byte{[]byte(twoRowsText[:9]), nil, []byte(twoRowsText[9:])},
	}
}
