package main

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"walrock/cmd/walrock/screen"
	"walrock/internal/status"
)

func waitCommand() *cobra.Command {
	return fileVerb(&cobra.Command{
		Use:   "wait FILE [TABLE...]",
		Short: "Wait until all that is committed now is visible in StarRocks",
		Long: "Wait until all that was committed before the call is visible in StarRocks.\n\n" +
			"It waits for copies too. It exits with 1 if a table differs or is stopped, if no\nprocess is running, or when time is up.",
		Example: "  walrock wait pipeline.yaml && dbt run\n  walrock wait pipeline.yaml orders --timeout 30s",
	}, func(ctx context.Context, in *invocation) error {
		return in.look(ctx, func(looks status.Looks) error {
			position, err := looks[0].Now(ctx)
			if err == nil {
				err = looks.Again(ctx) // to see any DDL from before the position
			}
			if err != nil {
				return err
			}
			return await(ctx, in, looks, status.Goal{Position: position, Recovery: true}, "up to date")
		})
	}).withJSON().withTimeout(10 * time.Minute).Command
}

// await shows progress until the goal is met, and reports how it ended.
func await(ctx context.Context, in *invocation, looks status.Looks, goal status.Goal, done string) error {
	bars := screen.NewLive(in.ErrOrStderr())
	goal.Progress = bars.Waiting
	began := time.Now()
	err := looks.Await(ctx, goal)
	bars.Clear()
	result := screen.Awaited{Report: looks.Report(), Seconds: time.Since(began).Seconds(), Goal: done}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if result.Done = err == nil && result.Fine(); errors.Is(err, context.Canceled) {
		return err
	} else if err != nil {
		result.Failure = err.Error()
	}
	return report(in, result, (*screen.Screen).Awaited, failUnless(result.Done))
}
