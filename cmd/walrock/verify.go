package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"walrock/cmd/walrock/screen"
	"walrock/internal/status"
	"walrock/internal/verify"
)

func verifyCommand() *cobra.Command {
	var options verify.Options
	command := fileVerb(&cobra.Command{
		Use:   "verify FILE [TABLE...]",
		Short: "Compare every row and column, while writes go on",
		Long: "Compare every row and column through the file's rules, while writes go on.\n\n" +
			"It lists the keys that are missing, extra or different, and then exits with 1.",
		Example: "  walrock verify pipeline.yaml\n  walrock verify pipeline.yaml orders --repair\n  walrock verify pipeline.yaml --json --keys 1000",
	}, func(ctx context.Context, in *invocation) error {
		if options.MostKeys < 0 {
			return usageError{errors.New("--keys cannot be negative")}
		}
		return in.look(ctx, func(looks status.Looks) error {
			bars := screen.NewLive(in.ErrOrStderr())
			options.Waiting, options.Compared = bars.Waiting, bars.Comparing
			result, err := verify.Run(ctx, looks, options)
			if bars.Clear(); err != nil {
				return err
			}
			return report(in, result, (*screen.Screen).Verify, failUnless(result.Fine()))
		})
	}).withJSON().withTimeout(0).Command
	command.Flags().BoolVar(&options.Repair, "repair", false, "have the running process mend the rows that differ, then compare again")
	command.Flags().IntVar(&options.MostKeys, "keys", 10, "list at most this many keys of each kind for a table")
	return command
}
