package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"time"

	"walrock/internal/testbed"
	"walrock/internal/testbed/compare"
)

const (
	patience = time.Minute
	summary  = "SELECT status, count(*), sum(amount) FROM orders GROUP BY status ORDER BY status"
)

func (s *shop) show(ctx context.Context, o options) error {
	if err := s.walrock.AwaitLive(ctx, patience, s.process); err != nil {
		return err
	}
	fmt.Print("The tables are created and copied. The shop opens: orders are placed, paid, shipped and cancelled.\n\n")
	fmt.Printf("  %-8s%-12s%s\n", "orders", "PostgreSQL", "simulated StarRocks")
	for second := range max(1, int(o.duration.Seconds())) {
		if err := s.trade(ctx, time.Second); err != nil {
			return err
		}
		source, sink, err := s.askBoth(ctx, "SELECT count(*) FROM orders")
		if err != nil {
			return err
		}
		fmt.Printf("  %-8s%-12s%s\n", fmt.Sprint(second+1, " s"), source[0], sink[0])
	}
	fmt.Println("\nThe shop closes. Comparing every value of every row:")
	if err := s.showEqual(ctx); err != nil {
		return err
	}
	status, err := s.walrock.Command(ctx, "status")
	if err != nil {
		return err
	}
	fmt.Printf("\n$ walrock status pipeline.yaml\n%s%s", status.Stdout, status.Stderr)
	if o.keep {
		return s.stayOpen(ctx, o)
	}
	fmt.Println("\nBoth sides agree. The sink was simulated. To look around: make demo ARGS=--keep")
	return nil
}

func (s *shop) showEqual(ctx context.Context) error {
	pairs, err := testbed.PublicTables(ctx, s.source)
	if err != nil {
		return err
	}
	for _, table := range slices.Sorted(maps.Keys(pairs)) {
		pair, rows := pairs[table], 0
		pair.Database = s.SinkDatabase
		err := testbed.Await(ctx, patience, s.process, func(ctx context.Context) (err error) {
			rows, err = compare.Equal(ctx, s.source, s.Sink.Admin, pair)
			return err
		})
		if err != nil {
			return err
		}
		fmt.Printf("  %s: %d rows, equal\n", table, rows)
	}
	source, sink, err := s.askBoth(ctx, summary)
	if err != nil {
		return err
	}
	fmt.Printf("\n%s\n  %-32s%s\n", summary, "PostgreSQL", "simulated StarRocks")
	for i := range min(len(source), len(sink)) {
		fmt.Printf("  %-32s%s\n", source[i], sink[i])
	}
	if !slices.Equal(source, sink) {
		return errors.New("the two answers differ")
	}
	return nil
}

// askBoth returns each side's answer as lines of text.
func (s *shop) askBoth(ctx context.Context, query string) (source, sink []string, err error) {
	lines := func(rows [][][]byte) (lines []string) {
		for _, row := range rows {
			lines = append(lines, string(bytes.Join(row, []byte("  "))))
		}
		return lines
	}
	result := s.source.PgConn().ExecParams(ctx, query, nil, nil, nil, nil).Read()
	sinkRows, err := compare.SinkRows(ctx, s.SinkDB, query)
	return lines(result.Rows), lines(sinkRows), errors.Join(result.Err, err)
}

func (s *shop) stayOpen(ctx context.Context, o options) error {
	host, port, _ := net.SplitHostPort(s.QueryAddr)
	fmt.Printf("\nThe shop is open again, until Ctrl-C. From another terminal:\n  psql '%s'\n  mariadb -h %s -P %s -u root %s\n  %s status %s\n",
		s.Postgres.URL(s.Database), host, port, s.SinkDatabase, s.walrock.Binary, s.walrock.File)
	if o.listen != "off" {
		fmt.Printf("  http://%s/\n", o.listen)
	}
	for !s.process.Exited() {
		if err := s.trade(ctx, time.Second); err != nil {
			return err
		}
	}
	return errors.New("walrock has ended")
}
