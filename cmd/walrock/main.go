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
	"walrock/internal/status"
)

// The exit codes of every verb.
const (
	exitFine     = 0
	exitFailure  = 1
	exitBadUsage = 2
)

// reported is the exit code for problems that the verb has printed itself.
type reported int

func (reported) Error() string { return "problems were found" }

// failUnless is the error of a verb that has printed its result.
func failUnless(fine bool) error {
	if fine {
		return nil
	}
	return reported(exitFailure)
}

// usageError is a fault of the command line.
type usageError struct{ error }

func main() {
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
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
	var code reported
	switch {
	case err == nil:
		return exitFine
	case errors.As(err, &code):
		return int(code)
	case errors.As(err, new(*config.Error)):
		fmt.Fprintln(stderr, err)
		return exitBadUsage
	case !began || errors.As(err, &usageError{}) || errors.As(err, new(status.UnknownTable)):
		fmt.Fprintf(stderr, "walrock: %v\nSee '%s --help'.\n", err, command.CommandPath())
		return exitBadUsage
	case ctx.Err() != nil:
		err = errors.New("interrupted")
	}
	fmt.Fprintln(stderr, "walrock:", err)
	return exitFailure
}

// rootCommand is also run, so that "walrock FILE" works.
func rootCommand() *cobra.Command {
	root := runCommand()
	root.Use = "walrock"
	root.Short = "Keep StarRocks tables equal to PostgreSQL tables"
	root.Long = root.Short + ", from a Flink CDC pipeline file.\n\n" +
		"Exit codes: 0 fine, 1 failure or problems found, 2 bad usage or bad file."
	root.Example = `  walrock init postgres://db.internal/shop starrocks.internal
  walrock check pipeline.yaml
  walrock run pipeline.yaml
  walrock pipeline.yaml         # the same as run
  walrock status pipeline.yaml`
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
	root.ValidArgsFunction = nil // the verbs are offered, not files
	cobra.EnableCommandSorting = false
	root.AddCommand(initCommand(), checkCommand(), runCommand(), statusCommand(), waitCommand(), verifyCommand(), resyncCommand(), teardownCommand(), versionCommand())
	return root
}
