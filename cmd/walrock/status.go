package main

import (
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"walrock/internal/status"
)

func statusCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:     "status FILE",
		Short:   "Show the slot and each table's state; needs no running process",
		Example: "  walrock status pipeline.yaml\n  walrock status pipeline.yaml --json",
		Args:    cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			cfg, err := load(args[0])
			if err != nil {
				return err
			}
			p, err := status.Open(c.Context(), cfg)
			if err != nil {
				return err
			}
			defer p.Close()
			look, err := p.Look(c.Context())
			if err != nil {
				return err
			}
			report := look.Report(cfg)
			if asJSON {
				err = json.NewEncoder(c.OutOrStdout()).Encode(report)
			} else {
				err = printStatus(c.OutOrStdout(), report)
			}
			if err == nil && !report.Fine() {
				return errReported
			}
			return err
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func printStatus(out io.Writer, report status.Report) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(table, "slot %s: active %t, keeps %d bytes of WAL\n\nSOURCE\tSINK\tSTATE\tREASON\n", report.Slot.Name, report.Slot.Active, report.Slot.RetainedBytes)
	for _, t := range report.Tables {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", t.Source, t.Sink, t.State, t.Reason)
	}
	return table.Flush()
}
