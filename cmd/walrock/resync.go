package main

import (
	"errors"

	"github.com/spf13/cobra"

	"walrock/internal/state"
	"walrock/internal/status"
)

func resyncCommand() *cobra.Command {
	var all, prune bool
	command := &cobra.Command{
		Use:     "resync FILE [TABLE...]",
		Short:   "Copy tables again, while they stay readable and the others flow",
		Example: "  walrock resync pipeline.yaml orders\n  walrock resync pipeline.yaml --all --prune",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			if all == (len(args) > 1) {
				return usageError{errors.New("name some tables, or give --all")}
			}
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
			tables, err := look.SinkTables(cfg, args[1:])
			if err != nil {
				return usageError{err}
			}
			_, err = look.Request(c.Context(), state.Request{Tables: tables, Prune: prune})
			return err
		},
	}
	command.Flags().BoolVar(&all, "all", false, "every table; this also lifts a halt")
	command.Flags().BoolVar(&prune, "prune", false, "also remove the rows that are kept as history")
	return command
}
