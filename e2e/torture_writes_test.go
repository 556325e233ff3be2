package e2e

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// untouched is in row 0 of each table. No writer changes that row, so a load that has it is a copy's.
const untouched = "never written again"

const tortureSchema = `
CREATE TABLE accounts (id int PRIMARY KEY, balance bigint, stamp bigint);
INSERT INTO accounts SELECT g, 0, 0 FROM generate_series(1, 1000) g;
CREATE TABLE items (id int PRIMARY KEY, n int, note text);
CREATE TABLE docs (LIKE items INCLUDING ALL);
ALTER TABLE docs ALTER note SET STORAGE EXTERNAL;
CREATE TABLE scratch (LIKE items INCLUDING ALL);
CREATE TABLE shapes (LIKE items INCLUDING ALL);
CREATE TABLE events (LIKE items) PARTITION BY RANGE (id);
CREATE TABLE events_0 PARTITION OF events (PRIMARY KEY (id)) FOR VALUES FROM (0) TO (1000);
CREATE TABLE events_1 PARTITION OF events (PRIMARY KEY (id)) FOR VALUES FROM (1000) TO (3000);
INSERT INTO items SELECT g, g, CASE g WHEN 0 THEN '` + untouched + `' END FROM generate_series(0, 2000, 2) g;
INSERT INTO events TABLE items;
INSERT INTO shapes TABLE items;
INSERT INTO docs SELECT id, n, coalesce(note, repeat(md5(id::text), 70)) FROM items WHERE id < 400;
ALTER TABLE shapes ADD part int NOT NULL DEFAULT 0, ADD c0 int DEFAULT 1, ADD c1 varchar(20) DEFAULT '2';
CREATE FUNCTION write_shape(key int, value int) RETURNS void LANGUAGE plpgsql AS $$ BEGIN
	LOCK shapes IN ROW EXCLUSIVE MODE;
	EXECUTE (SELECT concat('UPDATE shapes SET n = n + 1', string_agg(format(', %I = %L', attname, value + attnum), ''), ' WHERE id = ', key)
		FROM pg_attribute WHERE attrelid = 'shapes'::regclass AND attname ~ '^c[0-9]$');
END $$;
`

// tortureWrites are transactions. {t} is a table, {a} and {b} are keys, {d} and {e} are keys of docs, and {v} is a value.
var tortureWrites = []string{
	"INSERT INTO {t} (id, n, note) VALUES ({a}, {v}, 'new')",
	"INSERT INTO {t} (id, n, note) VALUES ({b}, {v}, NULL)",
	"UPDATE {t} SET n = {v} WHERE id BETWEEN {a} AND {a} + 3",
	"DELETE FROM {t} WHERE id = {a}",
	"UPDATE {t} SET id = {b} WHERE id = {a}",
	"UPDATE {t} SET id = 2999 WHERE id = {a}; UPDATE {t} SET id = {a} WHERE id = {b}; UPDATE {t} SET id = {b} WHERE id = 2999",
	"DELETE FROM {t} WHERE id = {a}; INSERT INTO {t} (id, n) VALUES ({a}, {v})",
	"SET LOCAL synchronous_commit = off; UPDATE {t} SET n = {v} WHERE id = {a}",
	"UPDATE {t} SET n = {v} WHERE id = {a}; SELECT pg_sleep(0.1); UPDATE items SET n = {v} WHERE id = {b}",
	"BEGIN; UPDATE {t} SET n = {v} WHERE id = {a}; SAVEPOINT s; DELETE FROM {t} WHERE id = {b}; ROLLBACK TO s; COMMIT",
	"UPDATE docs SET n = {v} WHERE id = {d}",
	"UPDATE docs SET id = {e} WHERE id = {d}",
	"DELETE FROM docs WHERE id = {d}; INSERT INTO docs VALUES ({e}, {v}, repeat(md5('{v}'), 70))",
	"UPDATE docs SET note = repeat(md5('{v}'), 70) WHERE id = {d}; UPDATE docs SET n = {v} WHERE id = {d}",
	"SELECT write_shape({a}, {v}), write_shape({b}, {v})",
	"UPDATE events SET n = {v} WHERE id = 3000 + {a}",
	"DO $$ BEGIN IF {v} % 20 = 0 THEN TRUNCATE scratch; END IF; END $$; INSERT INTO scratch VALUES ({a}, {v})",
}

func randomWrite(random *rand.Rand) string {
	number := func(most int) string { return strconv.Itoa(1 + random.IntN(most)) }
	return strings.NewReplacer("{t}", anyOf(random, "items", "events", "shapes", "scratch"), "{a}", number(2000), "{b}", number(2000),
		"{d}", number(400), "{e}", number(400), "{v}", number(9999)).Replace(anyOf(random, tortureWrites...))
}

// tortureLedger is what the reader of the accounts must know. Transfers keep their total at zero.
type tortureLedger struct {
	// stamps numbers the transfers as they begin.
	stamps atomic.Int64
	// excusedUntil is a stamp. A replay may show a wrong total, but is over once a later transfer is in the sink.
	excusedUntil atomic.Int64
	judged       atomic.Int64
}

func (l *tortureLedger) transfer(random *rand.Rand) string {
	const transfer = `UPDATE accounts SET balance = balance - {v}, stamp = {s} WHERE id = {a};
		UPDATE accounts SET balance = balance + {v}, stamp = {s} WHERE id = {b}`
	number := func() string { return strconv.Itoa(1 + random.IntN(anyOf(random, 10, 1000))) }
	return strings.NewReplacer("{a}", number(), "{b}", number(), "{v}", number(), "{s}", strconv.FormatInt(l.stamps.Add(1), 10)).Replace(transfer)
}

// inBackground runs jobs until stop is called, which waits for them and may be called again.
func (r *torture) inBackground(jobs ...func(stopped func() bool)) (stop func()) {
	var stopping atomic.Bool
	var group sync.WaitGroup
	for _, job := range jobs {
		group.Go(func() { job(stopping.Load) })
	}
	return func() {
		stopping.Store(true)
		group.Wait()
	}
}

func (r *torture) write() (stop func()) {
	return r.inBackground(r.writer(randomWrite), r.writer(randomWrite), r.writer(r.ledger.transfer))
}

func (r *torture) writer(next func(*rand.Rand) string) func(stopped func() bool) {
	random := rand.New(rand.NewPCG(r.random.Uint64(), 0))
	return func(stopped func() bool) {
		ctx := context.WithoutCancel(r.t.Context())
		var conn *pgx.Conn
		for ; !stopped(); time.Sleep(time.Duration(random.IntN(30)) * time.Millisecond) {
			var err error
			if conn == nil || conn.IsClosed() {
				if conn, err = r.Connect(ctx); err != nil {
					time.Sleep(50 * time.Millisecond)
					continue
				}
			}
			sql := next(random)
			if _, err = conn.Exec(ctx, sql); err == nil {
				r.counts.add("writes", "transaction", 1)
			} else if !expectedOfWriter(err) {
				r.t.Errorf("%v\nin: %s", err, sql)
				break
			} else if conn.PgConn().TxStatus() != 'I' {
				_ = conn.Close(ctx) // The next write connects again.
			}
		}
		if conn != nil {
			_ = conn.Close(ctx) // The server may be down.
		}
	}
}

// expectedOfWriter is true of a lost connection, a broken constraint, a deadlock and a shutdown.
func expectedOfWriter(err error) bool {
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	return !refused || slices.Contains([]string{"23", "40", "57"}, refusal.Code[:2])
}

func (r *torture) readAccounts() (stop func()) {
	return r.inBackground(func(stopped func() bool) {
		for l := &r.ledger; !stopped(); time.Sleep(50 * time.Millisecond) {
			var total, rows, stamp int64
			err := r.SinkDB.QueryRowContext(r.t.Context(), "SELECT sum(balance), count(*), max(stamp) FROM accounts").Scan(&total, &rows, &stamp)
			if err != nil || stamp < l.excusedUntil.Load() {
				continue
			}
			if total != 0 || rows != 1000 {
				r.t.Errorf("at %s a reader saw %d accounts with a total of %d", time.Now().Format("15:04:05.000"), rows, total)
				return
			}
			l.judged.Add(1)
			r.counts.add("checks", "total of the accounts", 1)
		}
	})
}
