// Command walrock keeps StarRocks tables equal to PostgreSQL tables.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"walrock/internal/config"
	"walrock/internal/mapping"
)

// The exit codes of every verb.
const (
	exitFine     = 0
	exitFailure  = 1
	exitBadUsage = 2
)

// errReported means exit code 1, for problems that the verb has printed itself.
var errReported = errors.New("problems were found")

// usageError is a fault of the command line.
type usageError struct{ error }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(execute(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	// Whatever fails before a verb begins is the command line's fault.
	began := false
	root.PersistentPreRun = func(*cobra.Command, []string) { began = true }
	command, err := root.ExecuteContextC(ctx)
	var badFile *config.Error
	switch {
	case err == nil:
		return exitFine
	case errors.Is(err, errReported):
		return exitFailure
	case errors.As(err, &badFile):
		_, _ = fmt.Fprintln(stderr, err)
		return exitBadUsage
	case !began || errors.As(err, &usageError{}):
		_, _ = fmt.Fprintf(stderr, "walrock: %v\nSee '%s --help'.\n", err, command.CommandPath())
		return exitBadUsage
	}
	_, _ = fmt.Fprintln(stderr, "walrock:", err)
	return exitFailure
}

// rootCommand is also run, so that "walrock FILE" works.
func rootCommand() *cobra.Command {
	root := runCommand()
	root.Use = "walrock"
	root.Short = "Keep StarRocks tables equal to PostgreSQL tables"
	root.Long = root.Short + ", from a Flink CDC pipeline file.\n\n" +
		"Exit codes: 0 fine, 1 failure or problems found, 2 bad usage or bad file."
	root.Example = "  walrock run pipeline.yaml\n  walrock pipeline.yaml        # the same\n  walrock status pipeline.yaml"
	root.SilenceErrors, root.SilenceUsage, root.SuggestionsMinimumDistance = true, true, 2
	root.Args = func(c *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New("give a verb or a pipeline file")
		}
		if _, err := os.Stat(args[0]); err != nil {
			if near := c.SuggestionsFor(args[0]); len(near) > 0 {
				return fmt.Errorf("unknown verb %q; did you mean %s?", args[0], near[0])
			}
		}
		if len(args) > 1 {
			return fmt.Errorf("unknown verb %q", args[0])
		}
		return nil
	}
	root.AddCommand(runCommand(), statusCommand(), resyncCommand(), versionCommand())
	return root
}

// load reads a pipeline file, expressions included.
func load(path string) (*config.Config, error) {
	cfg, err := config.Load(path)
	if err != nil {
		return nil, err
	}
	return cfg, mapping.Validate(cfg)
}
