package load

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"
	"uuid"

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

// ServeBackend answers the back end's HTTP port.
func (s *Server) ServeBackend(w http.ResponseWriter, r *http.Request) {
	if names, ok := route(r, "PUT /api/*/*/_stream_load"); ok {
		s.newRequest(w, r, names[0], names[1], cmp.Or(r.Header.Get("label"), uuid.NewV4().String())).servePlain()
	} else if names, ok := route(r, "* /api/transaction/*"); ok {
		s.newRequest(w, r, r.Header.Get("db"), r.Header.Get("table"), r.Header.Get("label")).serveStep(names[0])
	} else if log, ok := s.errorLog(r); ok {
		send(w, http.StatusOK, "text/plain", []byte(log))
	} else {
		send(w, http.StatusNotFound, "text/plain", []byte("Not Found"))
	}
}

func (s *Server) errorLog(r *http.Request) (string, bool) {
	s.cluster.Lock()
	defer s.cluster.Unlock()
	n, err := strconv.Atoi(r.URL.Query().Get("file"))
	if r.URL.Path != "/api/_load_error_log" || err != nil || n < 0 || n >= len(s.errorLogs) {
		return "", false
	}
	return s.errorLogs[n], true
}

// begin checks the account and takes the label. The caller holds the lock.
func (s *Server) begin(r *http.Request, database, table, label string) (*cluster.Txn, error) {
	name, password, given := r.BasicAuth()
	account, db := s.user(r), s.cluster.Databases[database]
	seconds, err := strconv.Atoi(cmp.Or(r.Header.Get("timeout"), strconv.Itoa(defaultTimeout)))
	switch {
	case s.cluster.Down:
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
	txn, err := s.cluster.Begin(db.Tables[table], label, time.Duration(seconds)*time.Second)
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
	return s.cluster.Prepare(txn, rows.batch, timeout)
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
			reply.ErrorURL = fmt.Sprintf("http://%s/api/_load_error_log?file=%d", s.backendAddr, len(s.errorLogs))
			s.errorLogs = append(s.errorLogs, rows.log)
		}
	}
	if failure == nil {
		return reply
	}
	reply.Status, reply.Message = "Fail", failure.Error()
	switch inUse, taken := errors.AsType[*cluster.LabelInUse](failure); {
	case taken:
		if reply.Status, reply.ExistingJobStatus = "Label Already Exists", "FINISHED"; inUse.Open {
			reply.ExistingJobStatus = "RUNNING"
		}
	case errors.Is(failure, errPublishTimeout):
		reply.Status = "Publish Timeout"
	case txn != nil:
		s.cluster.Abort(txn, reply.Message)
	}
	return reply
}
