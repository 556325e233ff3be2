package main

import (
	"log/slog"

	"github.com/spf13/cobra"

	"walrock/internal/pipeline"
)

func runCommand() *cobra.Command {
	var listen string
	command := &cobra.Command{
		Use:     "run FILE",
		Short:   "Copy the tables, then follow their changes",
		Example: "  walrock run pipeline.yaml\n  walrock run pipeline.yaml --listen off",
		Args:    cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			cfg, err := load(args[0])
			if err != nil {
				return err
			}
			log := slog.New(slog.NewTextHandler(c.ErrOrStderr(), nil))
			return pipeline.Run(c.Context(), cfg, log, &pipeline.Monitor{})
		},
	}
	command.Flags().StringVar(&listen, "listen", "127.0.0.1:8181", "address of the status page and metrics, or off")
	return command
}
