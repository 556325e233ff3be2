package main

import (
	"context"

	"github.com/spf13/cobra"

	"walrock/cmd/walrock/screen"
	"walrock/internal/check"
)

func checkCommand() *cobra.Command {
	var options check.Options
	command := fileVerb(&cobra.Command{
		Use:   "check FILE",
		Short: "List all that is wrong, each with its fix; change nothing",
		Long: "Check the file, both servers, the grants and every table, and show where each table goes.\n\n" +
			"It changes nothing. It exits with 1 for an error, or 2 if the file is at fault; warnings do not count.",
		Example: "  walrock check pipeline.yaml\n  walrock check pipeline.yaml --ddl > tables.sql\n  walrock check pipeline.yaml --json",
	}, func(ctx context.Context, in *invocation) error {
		result := check.Run(ctx, in.cfg, options)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		verdict := failUnless(result.Count(check.Error) == 0)
		if result.BadFile() {
			verdict = reported(exitBadUsage)
		}
		if !options.DDL || in.json {
			return report(in, result, (*screen.Screen).Check, verdict)
		}
		aside := screen.New(in.ErrOrStderr())
		aside.Check(result)
		_ = aside.Flush() // there is nowhere left to say that it failed
		return report(in, result.DDL, (*screen.Screen).Statements, verdict)
	}).withJSON().Command
	command.Flags().BoolVar(&options.DDL, "ddl", false, "print the CREATE statements of the missing tables, and the rest on standard error")
	return command
}
