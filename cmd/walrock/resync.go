package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"walrock/cmd/walrock/screen"
	"walrock/internal/state"
	"walrock/internal/status"
)

func resyncCommand() *cobra.Command {
	var all, prune, noWait bool
	command := fileVerb(&cobra.Command{
		Use:   "resync FILE [TABLE...]",
		Short: "Copy tables again, while they stay readable and the others flow",
		Long: "Copy tables again, while they stay readable and the others flow.\n\n" +
			"The running process does the work, and resync waits until it is done. With no process,\nthe request is left for the next run. Interrupting resync does not stop the copy.",
		Example: "  walrock resync pipeline.yaml orders\n  walrock resync pipeline.yaml events --prune\n  walrock resync pipeline.yaml --all --no-wait",
	}, func(ctx context.Context, in *invocation) error {
		if all == (len(in.tables) > 0) {
			return usageError{errors.New("name some tables, or give --all")}
		}
		return in.look(ctx, func(looks status.Looks) error {
			running := looks.Running()
			if err := looks.Request(ctx, state.Request{Prune: prune}); err != nil {
				return err
			}
			if noWait || !running {
				return report(in, screen.Awaited{Report: looks.Report(), Requested: true}, (*screen.Screen).Awaited, nil)
			}
			return await(ctx, in, looks, status.Goal{}, "copied again")
		})
	}).withJSON().withTimeout(0).Command
	command.Flags().BoolVar(&all, "all", false, "every table; this also lifts a halt")
	command.Flags().BoolVar(&prune, "prune", false, "also remove the rows that are kept as history")
	command.Flags().BoolVar(&noWait, "no-wait", false, "return once the request is written")
	return command
}
