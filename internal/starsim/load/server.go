// Package load serves Stream Load over HTTP: the front end, which checks and redirects, and the
// back end, which reads the rows and commits them.
package load

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"walrock/internal/starsim/cluster"
)

// Stage is a point in a load at which the hook is called.
type Stage uint8

// The stages, in order. In the transaction interface the first two are of each load step, with the
// label taken already, and the last two are of a commit that follows no prepare.
const (
	// Arrived: the back end has the headers. The label is not taken yet.
	Arrived Stage = iota
	// Buffered follows only Fault.Buffer: the body is read and the label is still not taken.
	Buffered
	// BeforeCommit: the label is taken, and the body is read and converted.
	BeforeCommit
	// AfterCommit: the load is committed and the reply is not sent yet.
	AfterCommit
)

// Load is what a hook sees of a Stream Load. It must not change Header or Body.
type Load struct {
	Stage            Stage
	DB, Table, Label string
	Header           http.Header
	Body             []byte          // decompressed; nil at Arrived
	ClientGone       <-chan struct{} // closed when the connection ends after the body was read
}

// Fault is what a hook does to a load at one stage. The parts apply in the order of the fields.
// The zero Fault does nothing.
type Fault struct {
	// HangUp closes the client's connection. A load whose body has been read carries on.
	HangUp bool
	// Delay holds the load.
	Delay time.Duration
	// Fail answers Fail with this message. The load is rolled back, except at AfterCommit.
	Fail string
	// Buffer, at Arrived, reads the body before the label is taken, as a proxy would.
	Buffer bool
	// PublishWhen, at BeforeCommit, commits and answers Publish Timeout. The rows, and those of the
	// table's later loads, become visible when the channel is closed.
	PublishWhen <-chan struct{}
}

// Server holds what the two ports share.
type Server struct {
	cluster     *cluster.Cluster
	backendAddr string
	presentHook func() func(Load) Fault

	// These are guarded by the cluster's lock.
	errorLogs []string
	streams   map[*cluster.Txn]*stream
}

// NewServer returns a server whose front end redirects to backendAddr. hook returns the present
// hook, or nil.
func NewServer(c *cluster.Cluster, backendAddr string, hook func() func(Load) Fault) *Server {
	return &Server{cluster: c, backendAddr: backendAddr, presentHook: hook, streams: map[*cluster.Txn]*stream{}}
}

// segments splits a path and then decodes it, so that a name may hold a slash.
func segments(r *http.Request) []string {
	parts := strings.Split(strings.TrimPrefix(r.URL.EscapedPath(), "/"), "/")
	for i, part := range parts {
		parts[i], _ = url.PathUnescape(part) // the server has decoded it once already
	}
	return parts
}

// route matches the method and path against a pattern, and returns what each * stood for.
func route(r *http.Request, pattern string) ([]string, bool) {
	method, path, _ := strings.Cut(pattern, " /")
	got, want := segments(r), strings.Split(path, "/")
	if r.Method != method && method != "*" || len(got) != len(want) {
		return nil, false
	}
	var names []string
	for i := range want {
		if want[i] == "*" {
			names = append(names, got[i])
		} else if want[i] != got[i] {
			return nil, false
		}
	}
	return names, true
}

const (
	jsonType = "application/json; charset=UTF-8"
	htmlType = "text/html"
)

func send(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // the client may have gone
}

// gsonEscapes adds to the escapes of encoding/json those that the front end also makes.
var gsonEscapes = strings.NewReplacer("=", `\u003d`, "'", `\u0027`)

// encode takes one of the reply structs, which always encode.
func encode[T any](reply T, indent string) []byte {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(reply)
	return bytes.TrimSuffix(body.Bytes(), []byte("\n"))
}
