package load

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/google/uuid"

	"walrock/internal/starsim/cluster"
)

const (
	defaultTimeout = 600
	maxTimeout     = 259200
)

// backendReply is the back end's answer, with its fields in the real order.
type backendReply struct {
	TxnID                  int `json:"TxnId"`
	Label                  string
	Status                 string
	ExistingJobStatus      string `json:",omitempty"`
	Message                string
	NumberTotalRows        int
	NumberLoadedRows       int
	NumberFilteredRows     int
	NumberUnselectedRows   int
	LoadBytes              int
	LoadTimeMs             int64
	BeginTxnTimeMs         int64
	StreamLoadPlanTimeMs   int64
	ReadDataTimeMs         int64
	WriteDataTimeMs        int64
	CommitAndPublishTimeMs int64
	ErrorURL               string `json:",omitempty"`
}

var errPublishTimeout = errors.New("Publish timeout. The data will be visible after a while")

// ServeBackend answers the back end's HTTP port.
func (s *Server) ServeBackend(w http.ResponseWriter, r *http.Request) {
	if names, ok := route(r, "PUT /api/*/*/_stream_load"); ok {
		load := Load{DB: names[0], Table: names[1], Label: cmp.Or(r.Header.Get("label"), uuid.NewString()), Header: r.Header, ClientGone: r.Context().Done()}
		(&plainLoad{Server: s, Load: load, w: w, r: r, hook: s.Hook()}).serve()
	} else if names, ok := route(r, "* /api/transaction/*"); ok {
		s.serveTransaction(w, r, names[0])
	} else if log, ok := s.errorLog(r); ok {
		send(w, http.StatusOK, "text/plain", []byte(log))
	} else {
		send(w, http.StatusNotFound, "text/plain", []byte("Not Found"))
	}
}

func (s *Server) errorLog(r *http.Request) (string, bool) {
	s.Cluster.Lock()
	defer s.Cluster.Unlock()
	n, err := strconv.Atoi(r.URL.Query().Get("file"))
	if r.URL.Path != "/api/_load_error_log" || err != nil || n < 0 || n >= len(s.errorLogs) {
		return "", false
	}
	return s.errorLogs[n], true
}

// begin checks the account and takes the label. The caller holds the lock.
func (s *Server) begin(r *http.Request, database, table, label string) (*cluster.Txn, error) {
	name, password, given := r.BasicAuth()
	account, db := s.user(r), s.Cluster.Databases[database]
	seconds, err := strconv.Atoi(cmp.Or(r.Header.Get("timeout"), strconv.Itoa(defaultTimeout)))
	switch {
	case s.Cluster.Down:
		return nil, errors.New("Service is shutting down, please retry later!")
	case !given:
		return nil, errors.New("no valid Basic authorization")
	case err != nil:
		return nil, errors.New("Invalid timeout format")
	case account == nil:
		return nil, errors.New(cluster.LoginRefusal(name, password != ""))
	case db == nil:
		return nil, errors.New("unknown database, database=" + database)
	case db.Tables[table] == nil:
		return nil, fmt.Errorf(`unknown table "%s.%s"`, database, table)
	case db.Tables[table].View != nil:
		return nil, errors.New("load table type is not OlapTable")
	case !account.Identity().May("INSERT", db.Tables[table].Object()):
		return nil, errNoInsert
	case seconds < 1 || seconds > maxTimeout:
		return nil, fmt.Errorf("Invalid timeout: '%d'. Expected values should be between 1 and %d seconds", seconds, maxTimeout)
	}
	txn, err := s.Cluster.Begin(db.Tables[table], label, time.Duration(seconds)*time.Second)
	if err == nil {
		txn.Stream = true
	}
	return txn, err
}

var errNoInsert = errors.New("Access denied; you need (at least one of) the INSERT privilege(s) for this operation")

// prepare hands the rows to the transaction. The caller holds the lock.
func (s *Server) prepare(r *http.Request, txn *cluster.Txn, rows *stream, timeout time.Duration) error {
	if account := s.user(r); account == nil || !account.Identity().May("INSERT", txn.Table.Object()) {
		return errNoInsert
	}
	txn.Rows, txn.Bytes = rows.total-rows.filtered, rows.bytes
	return s.Cluster.Prepare(txn, rows.batch, timeout)
}

// conclude rolls a failed transaction back, and words the outcome. The caller holds the lock.
func (s *Server) conclude(label string, txn *cluster.Txn, rows *stream, failure error) backendReply {
	reply := backendReply{TxnID: -1, Label: label, Status: "Success", Message: "OK"}
	if txn != nil {
		reply.TxnID, reply.LoadTimeMs = txn.ID, time.Since(txn.Began).Milliseconds()
	}
	if rows != nil {
		reply.NumberTotalRows, reply.NumberFilteredRows, reply.LoadBytes = rows.total, rows.filtered, rows.bytes
		if reply.NumberLoadedRows = rows.total - rows.filtered; rows.log != "" {
			reply.ErrorURL = fmt.Sprintf("http://%s/api/_load_error_log?file=%d", s.BackendAddr, len(s.errorLogs))
			s.errorLogs = append(s.errorLogs, rows.log)
		}
	}
	if failure == nil {
		return reply
	}
	reply.Status, reply.Message = "Fail", failure.Error()
	var inUse *cluster.LabelInUse
	switch {
	case errors.As(failure, &inUse):
		if reply.Status, reply.ExistingJobStatus = "Label Already Exists", "FINISHED"; inUse.Holder.Open() {
			reply.ExistingJobStatus = "RUNNING"
		}
	case errors.Is(failure, errPublishTimeout):
		reply.Status = "Publish Timeout"
	case txn != nil:
		s.Cluster.Abort(txn, reply.Message)
	}
	return reply
}

// plainLoad is one _stream_load request at the back end.
type plainLoad struct {
	*Server
	Load
	w      http.ResponseWriter
	r      *http.Request
	hook   func(Load) Fault
	body   io.Reader
	hungUp bool
	txn    *cluster.Txn
	rows   *stream
}

func (l *plainLoad) serve() {
	err := l.run()
	var reply backendReply
	l.Cluster.Do(func() { reply = l.conclude(l.Label, l.txn, l.rows, err) })
	if !l.hungUp {
		send(l.w, http.StatusOK, "application/json", encode(reply, "    "))
	}
}

func (l *plainLoad) run() error {
	l.body = l.r.Body
	if err := l.arrive(); err != nil {
		return err
	}
	options, err := readOptions(l.r)
	if err != nil {
		return err
	}
	l.Cluster.Do(func() {
		if l.txn, err = l.begin(l.r, l.DB, l.Table, l.Label); err == nil {
			l.rows, err = l.plan(l.txn.Table, options)
		}
	})
	if err != nil {
		return err
	}
	if l.Body, err = l.rows.read(l.body, l.hook != nil); err != nil {
		return err
	}
	if err := l.rows.check(); err != nil {
		return err
	}
	return l.commit()
}

func (l *plainLoad) arrive() error {
	fault, err := l.reach(Arrived)
	if err != nil || !fault.Buffer {
		return err
	}
	raw, err := io.ReadAll(l.body)
	if err != nil {
		return err
	}
	l.body = bytes.NewReader(raw)
	l.Body, _ = decompress(compressionOf(l.Header), raw) // a bad body is reported in its turn
	_, err = l.reach(Buffered)
	return err
}

func (l *plainLoad) commit() error {
	fault, err := l.reach(BeforeCommit)
	if err != nil {
		return err
	}
	l.Cluster.Do(func() {
		if err = l.prepare(l.r, l.txn, l.rows, l.txn.Timeout); err == nil {
			l.Cluster.Commit(l.txn, fault.PublishWhen != nil)
		}
	})
	if err != nil {
		return err
	}
	if fault.PublishWhen != nil {
		go func() {
			<-fault.PublishWhen
			l.Cluster.Do(func() { l.Cluster.Release(l.txn) })
		}()
	}
	if _, err := l.reach(AfterCommit); err != nil {
		return err
	}
	if fault.PublishWhen != nil || !l.txn.AwaitVisible(l.txn.Timeout-time.Since(l.txn.Began)) {
		return errPublishTimeout
	}
	return nil
}

// reach calls the hook and applies the parts of its fault that every stage shares.
func (l *plainLoad) reach(stage Stage) (Fault, error) {
	if l.Stage = stage; l.hook == nil {
		return Fault{}, nil
	}
	fault := l.hook(l.Load)
	if fault.HangUp && !l.hungUp {
		if conn, _, err := http.NewResponseController(l.w).Hijack(); err == nil {
			_ = conn.Close()
		}
		if l.hungUp = true; stage == Arrived {
			return fault, io.ErrUnexpectedEOF
		}
	}
	if time.Sleep(fault.Delay); fault.Fail != "" {
		return fault, errors.New(fault.Fail)
	}
	return fault, nil
}
