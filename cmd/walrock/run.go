package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"sync"

	"github.com/spf13/cobra"

	"walrock/cmd/walrock/screen"
	"walrock/internal/check"
	"walrock/internal/pipeline"
	"walrock/internal/web"
)

type runOptions struct{ listen, format, level string }

func runCommand() *cobra.Command {
	var options runOptions
	command := fileVerb(&cobra.Command{
		Use:   "run FILE",
		Short: "Copy the tables, then follow their changes",
		Long: "Copy the tables, then follow their changes until interrupted.\n\n" +
			"On a terminal it shows progress and lag; elsewhere it logs to standard error.\nAfter any crash, run it again. A second process stands by until the first ends.",
		Example: "  walrock run pipeline.yaml\n  walrock run pipeline.yaml --log-format json --listen :8181\n  walrock run pipeline.yaml --shard 0/2",
	}, options.run).Command
	flags := command.Flags()
	flags.StringVar(&options.listen, "listen", "127.0.0.1:8181", "`address` of the status page, metrics and probes, or off")
	flags.StringVar(&options.format, "log-format", "auto", "text, json, or auto for progress bars on a terminal and text elsewhere")
	flags.StringVar(&options.level, "log-level", "info", "debug, info, warn or error")
	for flag, choices := range map[string][]string{"log-format": {"auto", "text", "json"}, "log-level": {"debug", "info", "warn", "error"}} {
		_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	}
	return command
}

func (o *runOptions) run(ctx context.Context, in *invocation) error {
	bars := screen.NewLive(in.ErrOrStderr())
	handler, err := bars.LogHandler(o.format, o.level)
	if err != nil {
		return usageError{err}
	}
	log, monitor := slog.New(handler), &pipeline.Monitor{}
	listener, err := o.openListener(in, log)
	if err != nil {
		return err
	}
	// The page and the bars outlast ctx, to show the last flush.
	aside, endAside := context.WithCancel(context.WithoutCancel(ctx))
	var helpers sync.WaitGroup
	if listener != nil {
		log.Info("status page", "url", "http://"+listener.Addr().String())
		helpers.Go(func() {
			if err := web.Serve(aside, listener, in.cfg, monitor, release()); err != nil {
				log.Error("the status page has ended", "error", err.Error())
			}
		})
	}
	if o.format == "auto" {
		helpers.Go(func() { bars.Watch(aside, monitor) })
	}
	helpers.Go(func() { logWarnings(aside, in.cfg, log, monitor) })
	err = pipeline.Run(ctx, in.cfg, log, monitor)
	endAside()
	helpers.Wait()
	if err == nil {
		return nil
	}
	return refuse(ctx, in.cfg, err, func(finding check.Finding) {
		if o.format == "json" {
			logFinding(ctx, log, finding)
		} else { // a text log would escape the quotes of a statement that is to be pasted
			fmt.Fprintln(in.ErrOrStderr(), "walrock:", finding.Error())
		}
	})
}

// openListener returns nil for no page. The default port may well be another pipeline's, or our own standby's.
func (o *runOptions) openListener(in *invocation, log *slog.Logger) (net.Listener, error) {
	if o.listen == "off" {
		return nil, nil
	}
	if _, _, err := net.SplitHostPort(o.listen); err != nil {
		return nil, usageError{fmt.Errorf("--listen takes host:port, :port or off, and not %q", o.listen)}
	}
	listener, err := net.Listen("tcp", o.listen)
	if err != nil && in.Flags().Changed("listen") {
		return nil, fmt.Errorf("%w. Fix: give --listen another address, or off", err)
	} else if err != nil {
		log.Warn("running without the status page and metrics", "error", err.Error(), "fix", "give --listen another address")
	}
	return listener, nil
}
