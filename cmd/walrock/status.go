package main

import (
	"context"

	"github.com/spf13/cobra"

	"walrock/cmd/walrock/screen"
	"walrock/internal/status"
)

func statusCommand() *cobra.Command {
	return fileVerb(&cobra.Command{
		Use:   "status FILE [TABLE...]",
		Short: "Show the slot and each table's state",
		Long: "Show the slot and each table's state: copying, live, differs or stopped.\n\n" +
			"It needs no running process, and shows the slot even when StarRocks is down.\nIt exits with 1 if a table differs or is stopped.",
		Example: "  walrock status pipeline.yaml\n  walrock status pipeline.yaml orders\n  walrock status pipeline.yaml --json | jq .slot.retained_bytes",
	}, func(ctx context.Context, in *invocation) error {
		return in.look(ctx, func(looks status.Looks) error {
			result := looks.Report()
			return report(in, result, (*screen.Screen).Status, failUnless(result.Fine()))
		})
	}).withJSON().Command
}
