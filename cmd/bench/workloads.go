package main

import (
	"context"
	_ "embed"
	"strconv"
	"strings"
	"time"
)

//go:embed orders.sql
var orders string

// A workload is data to replicate and a way to measure that. In its text, ${rows} is its size.
type workload struct {
	name, title string
	rows        int
	// schema creates tables in schema public, and existing fills them before anything starts.
	schema, existing string
	// backlog is written after the first copy, while nothing reads. It must change ${rows} rows, each once, since
	// a replicator may merge changes to one row.
	backlog string
	measure func(context.Context, *trial) (sample, error)
	drains  []contender

	// The conditions, for walrock alone: YAML over its file, TLS and a round trip to the source, and the time that a load takes.
	overlay             string
	tls                 bool
	roundTrip, loadTime time.Duration
	keepsRows           bool
}

const (
	copyRows, backlogRows = 3_000_000, 2_000_000

	fillOrders = "CALL add_orders(1, ${rows}, 100000);"
	oneOrder   = "CALL add_orders(0, 0, 1);"

	updateAndDelete = `DO $$ BEGIN
		FOR low IN 1..${rows} BY 100 LOOP
			UPDATE orders SET status = 'returned', amount = amount + 1 WHERE order_id BETWEEN low AND low + 79;
			DELETE FROM orders WHERE order_id BETWEEN low + 80 AND low + 99;
			COMMIT;
		END LOOP;
	END $$;`
)

var (
	copyDrains   = []contender{{name: "COPY drain", start: drainCopy}}
	streamDrains = []contender{
		{name: "pgoutput drain", prime: createSlot, start: drainStream},
		{name: "SQL function", prime: createSlot, start: drainFunction("NULL")},
		{name: "SQL function in pieces", prime: createSlot, start: drainFunction("200000")}, // about 60 MB of the main table's inserts
	}
)

// mainCases are run by default, and beside Flink CDC.
var mainCases = []workload{
	{
		name: "copy", title: "Copy of ${rows} rows", rows: copyRows,
		schema: orders, existing: fillOrders, measure: throughput, drains: copyDrains,
	},
	{
		name: "inserts", title: "Backlog of ${rows} inserts, 100 a transaction", rows: backlogRows,
		schema: orders, backlog: "CALL add_orders(1, ${rows}, 100);", measure: throughput, drains: streamDrains,
	},
	{
		name: "mixed", title: "Backlog of ${rows} changes, 80 updates and 20 deletes a transaction", rows: 1_000_000,
		schema: orders, existing: fillOrders, backlog: updateAndDelete, measure: throughput, drains: streamDrains,
	},
	{
		name: "single", title: "Backlog of ${rows} inserts, one a transaction", rows: 500_000,
		schema: orders, backlog: "CALL add_orders(1, ${rows}, 1);", measure: throughput, drains: streamDrains,
	},
	{
		name: "latency", title: "Commit to load, ${rows} inserts at 5,000 a second", rows: 75_000,
		schema: orders, existing: oneOrder, measure: latency(10, 2*time.Millisecond),
	},
	{
		name: "quiet", title: "Commit to load, ${rows} inserts into a quiet table", rows: 5,
		schema: orders, existing: oneOrder, measure: latency(1, 2100*time.Millisecond),
	},
	{
		name: "start", title: "Start to first row, in a table of ${rows}", rows: 1000,
		schema: orders, existing: fillOrders, measure: firstRow,
	},
	{
		name: "idle", title: "Idle", rows: 1,
		schema: orders, existing: oneOrder, measure: idle,
	},
}

func (w workload) expand(text string) string {
	return strings.ReplaceAll(text, "${rows}", strconv.Itoa(w.rows))
}
