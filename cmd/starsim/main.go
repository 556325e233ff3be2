// Command starsim runs a simulated StarRocks cluster on loopback until it is interrupted.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	_ "time/tzdata" // zone names are checked, also where the system has no list of them

	"walrock/internal/starsim"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	code := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	options, err := parseFlags(args, stderr)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}
	sim, err := starsim.Start(options)
	if err != nil {
		fmt.Fprintln(stderr, "starsim:", err)
		return 1
	}
	defer sim.Close()
	fmt.Fprintf(stdout, "starsim ready: query=%s http=%s be=%s\n", sim.QueryAddr(), sim.HTTPAddr(), sim.BEAddr())
	<-ctx.Done()
	return 0
}

func parseFlags(args []string, stderr io.Writer) (starsim.Options, error) {
	var o starsim.Options
	flags := flag.NewFlagSet("starsim", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.IntVar(&o.QueryPort, "query-port", 9030, "MySQL port; 0 picks a free one")
	flags.IntVar(&o.HTTPPort, "http-port", 8030, "the front end's HTTP port; 0 picks a free one")
	flags.IntVar(&o.BEPort, "be-port", 8040, "the back end's HTTP port; 0 picks a free one")
	flags.BoolVar(&o.Discard, "discard", false, "count loaded rows without keeping them, except in tables named _walrock*")
	flags.DurationVar(&o.JobDuration, "job-duration", 0, "how long a background ALTER takes (default 100ms)")
	flags.Func("repeated-keys", "for a key that a load repeats: last-wins (default), deletes-win or reject", func(name string) error {
		mode, known := map[string]starsim.RepeatedKeys{"last-wins": starsim.LastWins, "deletes-win": starsim.DeletesWin, "reject": starsim.RejectRepeats}[name]
		if o.RepeatedKeys = mode; !known {
			return errors.New("use last-wins, deletes-win or reject")
		}
		return nil
	})
	if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
		return o, err
	}
	fmt.Fprintf(stderr, "starsim takes only flags, not %q\n", flags.Arg(0))
	return o, errors.New("unexpected argument")
}
