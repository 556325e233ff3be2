package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A shape is a kind of table. Its fill inserts the rows numbered g.
type shape struct {
	name, title  string
	rows         int
	schema, fill string
}

func numbered(format string, count int) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i+1)
	}
	return strings.Join(parts, ", ")
}

var shapes = []shape{
	{"narrow", "2 columns", 3_000_000, "CREATE TABLE t (id bigint PRIMARY KEY, n int);", "g, g % 1000"},
	{"columns", "200 columns", 100_000,
		"CREATE TABLE t (id bigint PRIMARY KEY, " + numbered("n%d int", 100) + ", " + numbered("s%d text", 99) + ");",
		"g, " + numbered("g * %d %% 9973", 100) + ", " + numbered("'v' || g + %d", 99)},
	{"keys", "a uuid and text key", 1_000_000,
		"CREATE TABLE t (tenant uuid, name text, note text, PRIMARY KEY (tenant, name));", "md5((g / 100)::text)::uuid, 'name-' || md5(g::text), md5('n' || g)"},
	{"jsonb", "8 kB of jsonb", 30_000, "CREATE TABLE t (id bigint PRIMARY KEY, doc jsonb);",
		"g, (SELECT jsonb_agg(jsonb_build_object('id', i + g, 'price', i * 1.25, 'tag', md5((i + g)::text), 'on', i % 2 = 0)) FROM generate_series(1, 100) i)"},
	{"escapes", "text full of escapes", 600_000, "CREATE TABLE t (id bigint PRIMARY KEY, note text);", `g, repeat(E'say "hi"\tC:\\dir\n' || g, 16)`},
	{"chinese", "Chinese text", 600_000, "CREATE TABLE t (id bigint PRIMARY KEY, note text);", "g, repeat('上海市浦东新区的订单，已经发货。' || g, 7)"},
}

// inHundreds runs a statement for low and high from 1 to ${rows}, a hundred rows to a transaction.
func inHundreds(statement string) string {
	return `DO $$ DECLARE high bigint; BEGIN
		FOR low IN 1..${rows} BY 100 LOOP high := least(low + 99, ${rows}); ` + statement + `; COMMIT; END LOOP;
	END $$;`
}

func (s shape) workload() workload {
	fill := inHundreds("INSERT INTO t SELECT " + s.fill + " FROM generate_series(low::bigint, high) g")
	return workload{name: s.name, title: s.title, rows: s.rows, schema: s.schema, existing: fill}
}

// both makes a copy and a backlog of a workload's existing rows. If it has no size, they have the main cases'.
func both(w workload) []workload {
	copied, streamed := w, w
	copied.rows, streamed.rows = cmp.Or(w.rows, copyRows), cmp.Or(w.rows, backlogRows)
	copied.name, copied.title, copied.measure = w.name+"-copy", "Copy of ${rows} rows: "+w.title, throughput
	streamed.name, streamed.title, streamed.measure = w.name+"-backlog", "Backlog of ${rows} inserts: "+w.title, throughput
	streamed.existing, streamed.backlog = "", w.existing
	return []workload{copied, streamed}
}

// gathered makes a backlog of inHundreds like one that took some minutes to write. PostgreSQL gives its WAL a
// point from which decoding can restart every 15 s, and at a checkpoint.
func gathered(w workload) workload {
	w.name, w.title = w.name+"-gathered", w.title+", with a restart point every 100,000"
	w.backlog = strings.Replace(w.backlog, "COMMIT;", "COMMIT; IF high % 100000 = 0 THEN CHECKPOINT; END IF;", 1)
	return w
}

// ordersWith is the main case under other conditions.
func ordersWith(w workload) []workload {
	w.schema, w.existing = orders+w.schema, "CALL add_orders(1, ${rows}, 100);"
	return both(w)
}

const (
	likeOrders = `DO $$ BEGIN FOR i IN 0..999 LOOP EXECUTE format('CREATE TABLE t%s (LIKE orders INCLUDING ALL)', i); COMMIT; END LOOP; END $$;
		CREATE SCHEMA hidden;
		CALL add_orders(1, 100, 100);
		ALTER TABLE orders SET SCHEMA hidden;`
	partitioned = `ALTER TABLE orders RENAME TO plain;
		CREATE TABLE orders (LIKE plain INCLUDING ALL) PARTITION BY HASH (order_id);
		DROP TABLE plain;
		DO $$ BEGIN FOR i IN 0..499 LOOP EXECUTE format('CREATE TABLE orders_%s PARTITION OF orders FOR VALUES WITH (MODULUS 500, REMAINDER %1$s)', i); END LOOP; END $$;`
	transformed = `transform:
  - source-table: public.orders
    projection: \*, UPPER(status) AS status, customer_id + 1 AS next_customer
    filter: amount >= 0 AND status <> 'void'`
)

// fillEach fills the tables of likeOrders in turn, with so many rows in a transaction.
func fillEach(rows int) string {
	return fmt.Sprintf(`DO $$ BEGIN FOR low IN 0..${rows} / %d - 1 LOOP
		EXECUTE format('INSERT INTO t%%s SELECT order_id + %%s, customer_id, customer, amount, status, paid, weight, token, note, created_at, ship_on, attrs
			FROM hidden.orders WHERE order_id <= %[1]d', low %% 1000, low * %[1]d);
		COMMIT; END LOOP; END $$;`, rows)
}

// wide are the shapes and conditions that nothing is tuned to. Compare each with "plain", byte for byte.
func wide() []workload {
	all := slices.Concat(
		ordersWith(workload{name: "plain", title: "the main case"}),
		ordersWith(workload{name: "transform", title: "a projection and a filter", overlay: transformed}),
		ordersWith(workload{name: "partitions", title: "500 partitions", schema: partitioned}),
		ordersWith(workload{name: "tls", title: "TLS to PostgreSQL", tls: true, overlay: "source: {debezium.database.sslmode: require}"}),
		ordersWith(workload{name: "far", title: "a source 20 ms away", roundTrip: 20 * time.Millisecond}),
		ordersWith(workload{name: "slow", title: "a sink that takes 300 ms a load", loadTime: 300 * time.Millisecond}),
		both(workload{name: "tables", title: "1,000 tables", schema: orders + likeOrders, existing: fillEach(100)}),
		both(workload{name: "slow-tables", title: "1,000 tables and a sink that takes 300 ms a load", schema: orders + likeOrders, existing: fillEach(100), loadTime: 300 * time.Millisecond}),
	)
	for _, s := range shapes {
		pair := both(s.workload())
		if s.name == "narrow" { // so little is in a row that PostgreSQL's work for each is the limit
			pair[0].drains, pair[1].drains = copyDrains, streamDrains
			pair = append(pair, gathered(pair[1]))
		}
		all = append(all, pair...)
	}
	return append(all,
		workload{name: "toast", title: "Backlog of ${rows} updates beside an unchanged value of 6 kB", rows: 50_000, measure: throughput,
			schema:   "CREATE TABLE t (id bigint PRIMARY KEY, n int, body text);",
			existing: "INSERT INTO t SELECT g, 0, (SELECT string_agg(md5(g || '.' || i), '') FROM generate_series(1, 190) i) FROM generate_series(1, ${rows}) g;",
			backlog:  inHundreds("UPDATE t SET n = 1 WHERE id BETWEEN low AND high")},
		workload{name: "hot", title: "Backlog of ${rows} updates to 100 keys", rows: 1_000_000, measure: untilAcknowledged,
			schema: orders, existing: "CALL add_orders(1, 100, 100);", backlog: inHundreds("UPDATE orders SET customer_id = low")},
		workload{name: "tens", title: "Backlog of ${rows} inserts, ten a transaction", rows: backlogRows, measure: throughput,
			schema: orders, backlog: "CALL add_orders(1, ${rows}, 10);"},
		workload{name: "single-tables", title: "Backlog of ${rows} inserts, one a transaction, over 1,000 tables", rows: 500_000, measure: throughput,
			schema: orders + likeOrders, backlog: fillEach(1)},
		workload{name: "huge", title: "Backlog of one transaction of ${rows} inserts", rows: 5_000_000, measure: throughput,
			schema: orders, backlog: "CALL add_orders(1, ${rows}, ${rows});"},
		workload{name: "recopy", title: "First copy, resync and verify of ${rows} rows, into a sink that keeps them", rows: 1_000_000, measure: recopy, keepsRows: true,
			schema: orders + "CREATE TABLE side (id bigserial PRIMARY KEY);", existing: fillOrders},
	)
}
