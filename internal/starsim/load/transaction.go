package load

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"walrock/internal/starsim/cluster"
)

const defaultPreparedTimeout = 24 * time.Hour

// steerTransaction is the front end's part: it settles a PREPARED transaction itself, and sends
// every other call to the back end that it chose at begin. The caller holds the lock.
func (s *Server) steerTransaction(w http.ResponseWriter, r *http.Request, _ cluster.Identity, names []string) {
	operation, label, db := names[0], r.Header.Get("label"), s.cluster.Databases[r.Header.Get("db")]
	refuse := func(format string, args ...any) {
		sendFront(w, frontFailure("StarRocksException", fmt.Sprintf(format, args...)))
	}
	switch {
	case r.Header.Get("db") == "":
		refuse("No database selected.")
	case label == "":
		refuse("Empty label.")
	case !slices.Contains([]string{"begin", "load", "prepare", "commit", "rollback"}, operation):
		refuse("Unknown transaction operation: %s", operation)
	case db == nil:
		refuse("Database[%s] does not exist.", r.Header.Get("db"))
	case operation == "begin":
		db.Redirected[label] = true
		s.redirect(w, r)
	case operation != "load" && db.Labels[label] == nil:
		refuse("No transaction found by label %s", label)
	case operation != "load" && db.Labels[label].State != cluster.Prepare:
		sendFront(w, s.settle(db.Labels[label], operation))
	case !db.Redirected[label]:
		refuse("Transaction with op[%s] and label[%s] has no node.", operation, label)
	default:
		s.redirect(w, r)
	}
}

func (s *Server) settle(txn *cluster.Txn, operation string) frontReply {
	reply := frontReply{Label: txn.Label, Status: "OK", TxnID: txn.ID}
	already := func(what string) string {
		return fmt.Sprintf("Transaction %d has already %s, label is %s", txn.ID, what, txn.Label)
	}
	prepared, aborted := txn.State == cluster.Prepared, txn.State == cluster.Aborted
	switch {
	case prepared && operation == "commit":
		s.cluster.Commit(txn, false)
	case prepared && operation == "rollback":
		s.cluster.Abort(txn, "User Aborted")
	case prepared:
		reply.Message = already("prepared")
	case aborted && operation == "rollback":
		reply.Message = already("aborted")
	case !aborted && operation == "commit":
		reply.Message = already("committed")
	default:
		if operation == "rollback" {
			operation = "abort"
		}
		return frontFailure("StarRocksException", fmt.Sprintf("Can not %s %s transaction %d, label is %s", operation, txn.State, txn.ID, txn.Label))
	}
	return reply
}

// statusError is a failure that the back end reports under a status of its own.
type statusError struct{ status, message string }

func (e *statusError) Error() string { return e.message }

// serveTransaction is the back end's part.
func (s *Server) serveTransaction(w http.ResponseWriter, r *http.Request, operation string) {
	s.cluster.Lock()
	var rows *stream
	txn, err := s.transactionFor(r, operation)
	if err == nil && operation != "begin" {
		rows, err = s.continueTransaction(r, operation, txn)
	}
	reply := s.conclude(r.Header.Get("label"), txn, rows, err)
	if txn != nil && txn.State != cluster.Prepare {
		delete(s.streams, txn)
	}
	s.cluster.Unlock()
	switch special, isSpecial := errors.AsType[*statusError](err); {
	case err == nil:
		reply.Status, reply.Message = "OK", ""
	case isSpecial:
		reply.Status = special.status
	case reply.ExistingJobStatus != "":
		reply.Status = "LABEL_ALREADY_EXISTS"
	default:
		reply.Status = "INTERNAL_ERROR"
	}
	if operation == "load" {
		reply.NumberTotalRows, reply.NumberLoadedRows, reply.NumberFilteredRows = 0, 0, 0
	}
	send(w, http.StatusOK, "application/json", encode(reply, "    "))
}

func (s *Server) transactionFor(r *http.Request, operation string) (*cluster.Txn, error) {
	label, table := r.Header.Get("label"), r.Header.Get("table")
	if operation == "begin" {
		txn, err := s.begin(r, r.Header.Get("db"), table, label)
		if err == nil {
			s.streams[txn] = nil
		}
		return txn, err
	}
	var txn *cluster.Txn
	if db := s.cluster.Databases[r.Header.Get("db")]; db != nil {
		txn = db.Labels[label]
	}
	switch rows, begun := s.streams[txn]; {
	case s.user(r) == nil:
		return nil, errors.New("no valid Basic authorization")
	case !begun || txn.State != cluster.Prepare:
		return nil, &statusError{"TXN_NOT_EXISTS", "Transaction with label " + label + " not exists"}
	case rows != nil && rows.busy:
		return nil, &statusError{"TXN_IN_PROCESSING", "Transaction in processing, please retry later"}
	case operation == "load" && table != txn.Table.Name:
		return nil, &statusError{"INVALID_ARGUMENT", "Request table " + table + " not equal transaction table " + txn.Table.Name}
	}
	return txn, nil
}

func (s *Server) continueTransaction(r *http.Request, operation string, txn *cluster.Txn) (*stream, error) {
	rows := cmp.Or(s.streams[txn], &stream{})
	switch operation {
	case "load":
		return s.queue(r, txn)
	case "rollback":
		s.cluster.Abort(txn, "User Aborted")
		return rows, nil
	case "prepare", "commit":
		timeout := defaultPreparedTimeout
		if seconds, err := strconv.Atoi(r.Header.Get("prepared_timeout")); err == nil {
			timeout = time.Duration(seconds) * time.Second
		}
		if err := rows.check(); err != nil {
			return rows, err
		}
		err := s.prepare(r, txn, rows, timeout)
		if err == nil && operation == "commit" {
			s.cluster.Commit(txn, false)
		}
		return rows, err
	}
	return nil, errors.New("Unknown transaction operation: " + operation)
}

// queue reads one body, with the lock released meanwhile. Bad rows show at a later call.
func (s *Server) queue(r *http.Request, txn *cluster.Txn) (*stream, error) {
	options, err := readOptions(r)
	if err == nil && s.streams[txn] == nil {
		s.streams[txn], err = s.plan(txn.Table, options)
	}
	if err != nil {
		return nil, err
	}
	rows := s.streams[txn]
	rows.busy = true
	s.cluster.Unlock()
	_, err = rows.read(r.Body, false)
	s.cluster.Lock()
	rows.busy = false
	return rows, err
}
