package load

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"time"

	"walrock/internal/starsim/cluster"
)

// request is a plain load, or one step of a transaction, at the back end.
type request struct {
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

var errPublishTimeout = errors.New("Publish timeout. The data will be visible after a while")

func (s *Server) newRequest(w http.ResponseWriter, r *http.Request, database, table, label string) *request {
	load := Load{DB: database, Table: table, Label: label, Header: r.Header, ClientGone: r.Context().Done()}
	return &request{Server: s, Load: load, w: w, r: r, hook: s.presentHook(), body: r.Body}
}

func (l *request) servePlain() {
	err := l.runPlain()
	var reply backendReply
	l.cluster.Do(func() { reply = l.conclude(l.Label, l.txn, l.rows, err) })
	l.answer(reply)
}

func (l *request) answer(reply backendReply) {
	if !l.hungUp {
		send(l.w, http.StatusOK, "application/json", encode(reply, "    "))
	}
}

func (l *request) runPlain() error {
	if err := l.arrive(); err != nil {
		return err
	}
	options, err := readOptions(l.r)
	if err != nil {
		return err
	}
	l.cluster.Do(func() {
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

func (l *request) arrive() error {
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

func (l *request) commit() error {
	fault, err := l.reach(BeforeCommit)
	if err != nil {
		return err
	}
	l.cluster.Do(func() {
		if err = l.prepare(l.r, l.txn, l.rows, l.txn.Timeout); err == nil {
			l.cluster.Commit(l.txn, fault.PublishWhen != nil)
		}
	})
	if err != nil {
		return err
	}
	if fault.PublishWhen != nil {
		go func() {
			<-fault.PublishWhen
			l.cluster.Do(func() { l.cluster.Release(l.txn) })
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
func (l *request) reach(stage Stage) (Fault, error) {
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
