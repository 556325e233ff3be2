package pipeline

import (
	"context"
	"errors"
	"time"

	"walrock/internal/change"
	"walrock/internal/plan"
	"walrock/internal/postgres"
)

const reportInterval = time.Second

var errDiverged = errors.New("the stream is of another history")

// startStream takes the slot, with a shortcut through its backlog if one is worth it.
func (s *session) startStream(ctx context.Context, replication *postgres.Replication) (err error) {
	var shortcut postgres.Shortcut
	if !s.noShortcut {
		if shortcut, err = s.source.PlanShortcut(ctx, s.cfg.Source.MaxBlockedWAL, s.cfg.Pipeline.TempDir); err != nil {
			return err
		}
	}
	if s.stream, err = replication.Start(ctx, shortcut); err != nil {
		s.noteShortcutEnd(err)
	} else if shortcut.Until != 0 {
		s.log.Info("reading a backlog by SQL", "until", shortcut.Until)
	}
	return err
}

// noteShortcutEnd reports whether the error is the early end of a shortcut.
func (s *session) noteShortcutEnd(err error) bool {
	if !errors.Is(err, postgres.ErrShortcutEnded) {
		return false
	}
	s.log.Info("streaming the rest of the backlog", "reason", err.Error())
	return true
}

// read deals the stream out to the queues, and waits while they are full.
func (s *session) read(ctx context.Context) error {
	dealer := &dealer{session: s, expected: change.Transaction{Commit: s.pipeline.LastCommit, XID: s.pipeline.LastXID}}
	for {
		s.mu.Lock()
		if s.isStopping() {
			s.mu.Unlock()
			return nil
		}
		err := s.stream.Dispatch(dealer)
		full := s.board.OverBudget()
		s.mu.Unlock()
		switch {
		case errors.Is(err, errDiverged):
			halt := plan.Diverged()
			return errors.Join(haltError{halt}, s.saver.flush(ctx, func() { s.pipeline.Halt = halt }))
		case err == nil && dealer.questioned:
			// The walsender asks for replies when PostgreSQL shuts down, and holds that up
			// until all is acknowledged or we leave. This fails then, and so we leave.
			dealer.questioned, err = false, s.confirm(ctx, true)
			s.report.send()
		}
		if err == nil && full {
			err = s.awaitRoom(ctx)
		}
		if err == nil {
			err = s.stream.Receive()
		}
		if ctx.Err() == nil && s.noteShortcutEnd(err) {
			s.makeWay.send()
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// dealer takes the stream's messages, with the session's lock held.
type dealer struct {
	*session
	open change.Transaction
	// expected is the last transaction of the saved state, while the stream has yet to pass it again.
	expected   change.Transaction
	questioned bool
}

func (d *dealer) Begin(t change.Transaction) error {
	if d.expected.Commit != 0 && t.Commit >= d.expected.Commit {
		if t.Commit != d.expected.Commit || t.XID != d.expected.XID {
			return errDiverged
		}
		d.expected.Commit = 0
	}
	d.open = t
	d.board.Begin(t)
	return nil
}

func (d *dealer) Change(op change.Op, relation *change.Relation, tuples []byte) error {
	if d.open.Commit > d.pipeline.LastCommit {
		d.pipeline.LastCommit, d.pipeline.LastXID = d.open.Commit, d.open.XID
	}
	d.board.Change(op, relation, tuples)
	return nil
}

func (d *dealer) Commit(end change.LSN) error {
	d.board.Commit(end)
	return nil
}

func (d *dealer) Keepalive(position change.LSN, wantsReply bool) error {
	if d.expected.Commit != 0 && position > d.expected.Commit {
		return errDiverged
	}
	d.questioned = d.questioned || wantsReply
	d.board.Keepalive(position)
	return nil
}

// keepAlive reports to PostgreSQL on a timer, whether or not the stream is being read.
func (s *session) keepAlive(ctx context.Context) error {
	ticker := time.NewTicker(reportInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		case <-s.report:
		}
		if err := s.stream.Report(change.LSN(s.acknowledged.Load())); err != nil {
			return err
		}
	}
}
