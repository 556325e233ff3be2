package main

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"walrock/internal/check"
	"walrock/internal/clock"
	"walrock/internal/config"
	"walrock/internal/pipeline"
	"walrock/internal/plan"
)

// logWarnings makes the quick checks once the stream is under way, so that they never hold it up.
func logWarnings(ctx context.Context, cfg *config.Config, log *slog.Logger, monitor *pipeline.Monitor) {
	for streaming := false; !streaming; streaming = monitor.Snapshot().Phase == pipeline.Streaming {
		if clock.Sleep(ctx, time.Second) != nil {
			return
		}
	}
	for _, finding := range check.Run(ctx, cfg, check.Options{Quick: true}).Findings {
		// The pipeline itself tells of the tables that stop and the rules that match nothing.
		told := finding.Area == check.File && finding.Level != check.Note || finding.Area == check.Tables && finding.Level == check.Error
		if ctx.Err() == nil && !told && finding.Level != check.Unchecked {
			logFinding(ctx, log, finding)
		}
	}
}

// refuse tells why the pipeline has ended, and all else that would stop it once that is mended.
func refuse(ctx context.Context, cfg *config.Config, cause error, tell func(check.Finding)) error {
	code, problems := exitFailure, []check.Finding{{Level: check.Error, Problem: *plan.AsProblem(cause)}}
	if bad, isFile := errors.AsType[*config.Error](cause); isFile && len(bad.Problems) > 0 {
		code, problems = exitBadUsage, nil
		for _, rule := range bad.Problems {
			problems = append(problems, check.Finding{Level: check.Error, Cause: rule.String()})
		}
	}
	seen := map[string]bool{}
	tellNew := func(findings []check.Finding) {
		for _, finding := range findings {
			if finding.Level == check.Error && !seen[finding.Cause] && ctx.Err() == nil {
				seen[finding.Cause] = true
				tell(finding)
			}
		}
	}
	tellNew(problems)
	tellNew(check.Run(ctx, cfg, check.Options{}).Findings)
	return reported(code)
}

func logFinding(ctx context.Context, log *slog.Logger, finding check.Finding) {
	if finding.Fix != "" {
		log = log.With("fix", finding.Fix)
	}
	log.Log(ctx, map[check.Level]slog.Level{check.Error: slog.LevelError, check.Warning: slog.LevelWarn}[finding.Level], finding.Cause)
}
