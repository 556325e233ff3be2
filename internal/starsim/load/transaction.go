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

// serveStep is the back end's part.
func (l *request) serveStep(operation string) {
	err := l.runStep(operation)
	var reply backendReply
	l.cluster.Do(func() {
		if reply = l.conclude(l.Label, l.txn, l.rows, err); l.txn != nil && l.txn.State != cluster.Prepare {
			delete(l.streams, l.txn)
		}
	})
	switch special, isSpecial := errors.AsType[*statusError](err); {
	case err == nil:
		reply.Status, reply.Message = "OK", ""
	case isSpecial:
		reply.Status = special.status
	case errors.Is(err, errPublishTimeout):
		reply.Status = "PUBLISH_TIMEOUT"
	case reply.ExistingJobStatus != "":
		reply.Status = "LABEL_ALREADY_EXISTS"
	default:
		reply.Status = "INTERNAL_ERROR"
	}
	if operation == "load" {
		reply.NumberTotalRows, reply.NumberLoadedRows, reply.NumberFilteredRows = 0, 0, 0
	}
	l.answer(reply)
}

func (l *request) runStep(operation string) (err error) {
	if operation == "load" {
		if err := l.arrive(); err != nil {
			return err
		}
	}
	l.cluster.Do(func() {
		if l.txn, err = l.transactionFor(l.r, operation); err == nil && operation != "begin" {
			l.rows, err = l.continueTransaction(operation)
		}
	})
	if err != nil || operation != "commit" {
		return err
	}
	l.Table, l.Body = l.txn.Table.Name, l.rows.lastBody
	return l.commit()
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

// continueTransaction does all of a step but the commit itself. The caller holds the lock.
func (l *request) continueTransaction(operation string) (*stream, error) {
	rows := cmp.Or(l.streams[l.txn], &stream{})
	switch operation {
	case "load":
		return l.queue()
	case "rollback":
		l.cluster.Abort(l.txn, "User Aborted")
		return rows, nil
	case "commit":
		rows.busy = true
		return rows, rows.check()
	case "prepare":
		timeout := defaultPreparedTimeout
		if seconds, err := strconv.Atoi(l.Header.Get("prepared_timeout")); err == nil {
			timeout = time.Duration(seconds) * time.Second
		}
		if err := rows.check(); err != nil {
			return rows, err
		}
		return rows, l.prepare(l.r, l.txn, rows, timeout)
	}
	return nil, errors.New("Unknown transaction operation: " + operation)
}

// queue reads one body, with the lock released meanwhile. Bad rows show at a later call.
func (l *request) queue() (*stream, error) {
	options, err := readOptions(l.r)
	if err == nil && l.streams[l.txn] == nil {
		l.streams[l.txn], err = l.plan(l.txn.Table, options)
	}
	if err != nil {
		return nil, err
	}
	rows := l.streams[l.txn]
	rows.busy = true
	l.cluster.Unlock()
	body, err := rows.read(l.body, l.hook != nil)
	l.cluster.Lock()
	rows.busy, rows.lastBody = false, body
	return rows, err
}
