package testbed

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"walrock/internal/testbed/compare"
)

// expectations are a test's departures from "every table of schema public is live and equals its namesake".
type expectations struct {
	pairs   map[string]compare.Pair // By sink table.
	ignored map[string]bool         // By table of schema public.
	ailing  map[string]bool         // By schema.table: last awaited in a state other than live.
	zone    *time.Location
}

func newExpectations() expectations {
	return expectations{pairs: map[string]compare.Pair{}, ignored: map[string]bool{}, ailing: map[string]bool{}}
}

// Compare makes Equal hold a sink table to a source query, in place of the source table of that name. The sink table
// may be followed by " WHERE condition".
func (b *Bed) Compare(sinkTable, query string) {
	table, where, _ := strings.Cut(sinkTable, " WHERE ")
	b.expected.pairs[table] = compare.Pair{Query: b.Expand(query), Table: table, Where: where}
}

// Ignore makes Equal pass over a table of schema public, and forget what Compare said of that name.
func (b *Bed) Ignore(table string) {
	b.expected.ignored[table] = true
	delete(b.expected.pairs, table)
}

// InZone tells Equal which zone the sink's timestamptz values are in.
func (b *Bed) InZone(zone *time.Location) { b.expected.zone = zone }

// Equal waits until every table of schema public is listed by status and equals the sink table of its name, and all
// that status lists is live. Compare, Ignore and State make exceptions.
func (b *Bed) Equal() {
	b.t.Helper()
	b.Await(func(ctx context.Context) error {
		conn, err := b.session(ctx, "compare")
		if err != nil {
			return err
		}
		pairs, err := PublicTables(ctx, conn)
		if err != nil {
			return err
		}
		maps.DeleteFunc(pairs, func(table string, _ compare.Pair) bool {
			return b.expected.ignored[table] || b.expected.ailing["public."+table]
		})
		mustBeListed := slices.Collect(maps.Keys(pairs))
		maps.Copy(pairs, b.expected.pairs)
		if len(pairs) == 0 {
			return errors.New("there is no table to compare")
		}
		for _, table := range slices.Sorted(maps.Keys(pairs)) {
			pair := pairs[table]
			pair.Database, pair.Zone = b.SinkDatabase, b.expected.zone
			if _, err := compare.Equal(ctx, conn, b.Sink.Admin, pair); err != nil {
				return err
			}
		}
		return b.checkLive(ctx, mustBeListed)
	})
}

func (b *Bed) checkLive(ctx context.Context, mustBeListed []string) error {
	status, err := b.Walrock.Status(ctx)
	if err != nil {
		return err
	}
	for _, table := range mustBeListed {
		if status.Table("public."+table) == nil {
			return fmt.Errorf("status does not list public.%s: %+v", table, status.Tables)
		}
	}
	for _, table := range status.Tables {
		excused := b.expected.ailing[table.Source] || b.expected.ignored[strings.TrimPrefix(table.Source, "public.")]
		if table.State != Live && !excused {
			return fmt.Errorf("the rows are equal, but %s is %s: %s", table.Source, table.State, table.Reason)
		}
	}
	return nil
}

// PublicTables pairs each table of schema public with the sink table of its name, leaving Pair.Database unset.
// Partitions count as part of their root.
func PublicTables(ctx context.Context, conn *pgx.Conn) (map[string]compare.Pair, error) {
	rows, _ := conn.Query(ctx, `SELECT relname::text, format('SELECT * FROM %s public.%I', CASE relkind WHEN 'r' THEN 'ONLY' END, relname)
		FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p') AND NOT relispartition`)
	pairs := map[string]compare.Pair{}
	var pair compare.Pair
	_, err := pgx.ForEachRow(rows, []any{&pair.Table, &pair.Query}, func() error {
		pairs[pair.Table] = pair
		return nil
	})
	return pairs, err
}
