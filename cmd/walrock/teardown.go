package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"walrock/cmd/walrock/screen"
	"walrock/internal/status"
)

func teardownCommand() *cobra.Command {
	var yes bool
	command := fileVerb(&cobra.Command{
		Use:   "teardown FILE",
		Short: "Drop the slot and all else that walrock made, but not the data",
		Long: "Drop the slot, the publication if walrock made it, and the pipeline's saved state.\n\n" +
			"The tables in StarRocks stay. It refuses while a process holds the slot, and works when StarRocks is down.",
		Example: "  walrock teardown pipeline.yaml\n  walrock teardown pipeline.yaml --yes",
	}, func(ctx context.Context, in *invocation) error {
		teardown, err := status.PlanTeardown(ctx, in.cfg)
		if err != nil {
			return err
		}
		defer teardown.Close()
		if !yes && !teardown.Empty() {
			if err := confirm(ctx, in, teardown); err != nil {
				return err
			}
		}
		if err := teardown.Run(ctx); err != nil {
			return err
		}
		return report(in, teardown, (*screen.Screen).TornDown, nil)
	}).withJSON().Command
	command.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask first")
	return command
}

func confirm(ctx context.Context, in *invocation, teardown *status.Teardown) error {
	out := screen.New(in.ErrOrStderr())
	out.ToTearDown(teardown)
	if err := out.Flush(); err != nil {
		return err
	}
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return usageError{errors.New("nothing was removed: there is no terminal to ask on, so give --yes")}
	}
	fmt.Fprint(in.ErrOrStderr(), "Go on? [y/N] ")
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // the end of the input means no
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
	case <-ctx.Done():
	}
	return errors.New("nothing was removed")
}
