package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"walrock/cmd/walrock/screen"
	"walrock/internal/config"
	"walrock/internal/mapping"
	"walrock/internal/status"
)

// invocation is one use of a verb that takes a pipeline file.
type invocation struct {
	*cobra.Command
	cfg *config.Config
	// tables are the arguments after the file.
	tables []string

	shard   string
	json    bool
	timeout time.Duration
}

// fileVerb completes a command whose first argument is a pipeline file. It takes tables too if its Use says so.
func fileVerb(c *cobra.Command, do func(context.Context, *invocation) error) *invocation {
	in, takesTables := &invocation{Command: c}, strings.Contains(c.Use, "TABLE")
	c.Args = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New("give a pipeline file")
		} else if len(args) > 1 && !takesTables {
			return fmt.Errorf("unexpected argument %q", args[1])
		}
		return nil
	}
	c.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 0 {
			return []string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt
		} else if takesTables {
			return in.tableNames(args[0]), cobra.ShellCompDirectiveNoFileComp
		}
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	c.RunE = func(_ *cobra.Command, args []string) error {
		if err := in.load(args[0]); err != nil {
			return err
		}
		in.tables = args[1:]
		return in.withinTimeout(do)
	}
	c.Flags().StringVar(&in.shard, "shard", "", "only shard `I/N` of the file, with I from 0")
	return in
}

func (in *invocation) withJSON() *invocation {
	in.Flags().BoolVar(&in.json, "json", false, "print the result as JSON")
	return in
}

func (in *invocation) withTimeout(standard time.Duration) *invocation {
	in.Flags().DurationVar(&in.timeout, "timeout", standard, "give up after this long, such as 90s or 2h; 0 is never")
	return in
}

func (in *invocation) withinTimeout(do func(context.Context, *invocation) error) error {
	switch {
	case in.timeout < 0:
		return usageError{errors.New("--timeout cannot be negative")}
	case in.timeout == 0:
		return do(in.Context(), in)
	}
	ctx, cancel := context.WithTimeoutCause(in.Context(), in.timeout, fmt.Errorf("timed out after %s", in.timeout))
	defer cancel()
	err := do(ctx, in)
	if err != nil && ctx.Err() != nil && !errors.As(err, new(reported)) {
		return context.Cause(ctx)
	}
	return err
}

// load reads a pipeline file, expressions included.
func (in *invocation) load(path string) (err error) {
	if in.cfg, err = config.Load(path); err != nil {
		return err
	}
	if err := mapping.Validate(in.cfg); err != nil || !in.Flags().Changed("shard") {
		return err
	}
	first, second, _ := strings.Cut(in.shard, "/")
	index, errIndex := strconv.Atoi(first)
	count, errCount := strconv.Atoi(second)
	if errIndex != nil || errCount != nil {
		return usageError{fmt.Errorf("--shard takes I/N, such as 0/2, and not %q", in.shard)}
	}
	if in.cfg, err = in.cfg.Shard(index, count); err != nil {
		return usageError{err}
	}
	return nil
}

// look calls do with a look at the named tables, in all the shards that the verb covers.
func (in *invocation) look(ctx context.Context, do func(status.Looks) error) error {
	shards, err := status.OpenShards(ctx, in.cfg)
	if err != nil {
		return err
	}
	defer shards.Close()
	looks, err := shards.Look(ctx, in.tables...)
	if err != nil {
		return err
	}
	return do(looks)
}

// tableNames serves the shell's completion, which has no use for an error or a long wait.
func (in *invocation) tableNames(path string) (names []string) {
	ctx, cancel := context.WithTimeout(in.Context(), 3*time.Second)
	defer cancel()
	if in.load(path) != nil {
		return nil
	}
	_ = in.look(ctx, func(looks status.Looks) error {
		for _, t := range looks.Report().Tables {
			names = append(names, t.Source)
		}
		return nil
	})
	return names
}

// report prints a verb's result as JSON or for people, and then returns its verdict.
func report[Result any](in *invocation, result Result, draw func(*screen.Screen, Result), verdict error) error {
	if !in.json {
		out := screen.New(in.OutOrStdout())
		draw(out, result)
		if err := out.Flush(); err != nil {
			return err
		}
		return verdict
	}
	encoder := json.NewEncoder(in.OutOrStdout())
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(result); err != nil {
		return err
	}
	return verdict
}
