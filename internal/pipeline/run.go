package pipeline

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"time"

	"walrock/internal/change"
	"walrock/internal/clock"
	"walrock/internal/config"
	"walrock/internal/connect"
	"walrock/internal/mapping"
	"walrock/internal/postgres"
	"walrock/internal/starrocks"
)

// haltError keeps the process waiting for a resync.
type haltError struct{ *change.Problem }

// errFinished ends a pipeline that was only to copy.
var errFinished = errors.New("the snapshot is complete")

// Run runs the pipeline until ctx ends, and then flushes and acknowledges what it has read.
//
// It returns early only for a fault that needs a person and is found before the
// stream has first started. After that, and for a server that is merely down, it retries for ever.
func Run(ctx context.Context, cfg *config.Config, log *slog.Logger, monitor *Monitor) error {
	if err := mapping.Validate(cfg); err != nil {
		return err
	}
	sink, err := connect.Sink(cfg)
	if err != nil {
		return err
	}
	defer func() { _ = sink.Close() }()
	var everStreamed, noShortcut bool
	var told string
	for failures := 0; ; failures++ {
		began := time.Now()
		s := newSession(cfg, log, monitor, sink)
		s.noShortcut = noShortcut
		err := s.run(ctx)
		everStreamed = everStreamed || s.streamed
		// Whatever ended it may be the shortcut's doing, or hidden by it.
		noShortcut = s.stream != nil && s.stream.OnShortcut() || errors.Is(err, postgres.ErrShortcutEnded) || noShortcut && !s.streamed
		switch {
		case ctx.Err() != nil || errors.Is(err, errFinished):
			return nil
		case errors.Is(err, postgres.ErrShortcutEnded):
			monitor.interrupted(nil)
			continue
		case needsPerson(err) && (!everStreamed || s.finishing):
			return err
		case s.streamed && time.Since(began) > 2*time.Second:
			failures, told = 0, ""
		}
		monitor.interrupted(err)
		if err.Error() != told {
			told = err.Error()
			if errors.Is(err, postgres.ErrSlotActive) {
				log.Info("standing by until the slot is free", "slot", cfg.Source.Slot)
			} else {
				log.Error("not replicating; will retry", "error", told)
			}
		}
		// The chance in it parts two processes that keep making way for each other.
		if wait := clock.Backoff(failures, 2*time.Second); clock.Sleep(ctx, wait+rand.N(wait/2)) != nil {
			return nil
		}
	}
}

// needsPerson reports whether retrying cannot help by itself.
func needsPerson(err error) bool {
	var problem *change.Problem
	var rules *config.Error
	switch starrocks.ClassOf(err) {
	case starrocks.Denied, starrocks.Missing, starrocks.Rejected, starrocks.Invalid, starrocks.TooLarge:
		return true
	}
	return errors.As(err, &problem) || errors.As(err, &rules)
}
