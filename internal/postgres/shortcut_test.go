package postgres

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"walrock/internal/change"
	"walrock/internal/testbed/pgtest"
	"walrock/internal/testbed/proxy"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlySomeBacklogsAreWorthAShortcut(t *testing.T) {
	const mib = 1 << 20
	for name, c := range map[string]struct {
		change func(*backlog)
		want   int64
	}{
		"all is well":              {func(*backlog) {}, 900 * mib},
		"more than may be kept":    {func(b *backlog) { b.flushed = 9000 * mib }, 4096 * mib},
		"near the slot's limit":    {func(b *backlog) { b.slot.Headroom = new(int64(100 * mib)) }, 50 * mib},
		"past the slot's limit":    {func(b *backlog) { b.slot.Headroom = new(int64(-mib)) }, 0},
		"short":                    {func(b *backlog) { b.flushed = 1131 * mib }, 0},
		"read on by another owner": {func(b *backlog) { b.flushed = 1099 * mib }, 0},
		"far from its restart":     {func(b *backlog) { b.restart = 800 * mib }, 0},
		"one slot free":            {func(b *backlog) { b.settings.FreeSlots = 1 }, 0},
		"slots that shards need":   {func(b *backlog) { b.settings.FreeSlots, b.shards = 5, 3 }, 0},
		"standbys first":           {func(b *backlog) { b.settings.StandbysFirst = true }, 0},
	} {
		b := backlog{slot: Slot{Confirmed: 1100 * mib}, settings: Settings{FreeSlots: 2}, shards: 1, restart: 1000 * mib, flushed: 2000 * mib, dropsSilentClients: true}
		c.change(&b)
		if got := b.worthReading(4096 * mib); got != c.want {
			t.Errorf("%s: got %d bytes, want %d", name, got, c.want)
		}
	}
}

func TestTransactionsAreSmallByTheirMean(t *testing.T) {
	for transactions, want := range map[int64]bool{2e6: true, 1e6: false} {
		b := backlog{restart: 1000 << 20, flushed: 2000 << 20, transactions: transactions}
		if got := b.hasSmallTransactions(); got != want {
			t.Errorf("%d transactions are taken as small: %t", transactions, got)
		}
	}
}

func TestPiecesGrowWithWhatIsDecodedAgain(t *testing.T) {
	const mib = 1 << 20
	sparse, narrow := yield{64 * mib, 1000, mib}, yield{64 * mib, 512 << 10, 24 * mib}
	for name, c := range map[string]struct {
		again change.LSN
		last  yield
		want  change.LSN // in MiB, and zero to give up
	}{
		"the first":                  {100, yield{}, 16},
		"near the restart point":     {1, sparse, 16},
		"further from it":            {40, sparse, 40},
		"the largest":                {300, yield{128 * mib, 512 << 10, mib}, 96},
		"up to the limit":            {200, sparse, 56},
		"at the limit":               {256, sparse, 16},
		"what the server can hold":   {256, yield{64 * mib, 1 << 20, 80 * mib}, 32},
		"behind an open transaction": {257, sparse, 0},
		"far, but repaid":            {400, narrow, 85},
		"too far to be repaid":       {513, narrow, 0},
	} {
		at := c.again * mib
		end, err := Shortcut{Until: 1 << 40, piece: shortcutPiece}.pieceEnd(0, at, c.last)
		if (err != nil) != (c.want == 0) || err == nil && (end-at)/mib != c.want {
			t.Errorf("%s: got %d MiB, want %d; %v", name, (end-at)/mib, c.want, err)
		}
	}
}

// newShortcutDB has a slot and a publication, on a server whose WAL is its own. It is nil
// if the server is too old for a shortcut, once it has seen that none is planned there.
func newShortcutDB(t *testing.T) *pgtest.DB { return newShortcutDBWith(t, nil) }

func newShortcutDBWith(t *testing.T, settings map[string]string) *pgtest.DB {
	db := pgtest.New(t, pgtest.Options{Settings: settings}).NewDB(t)
	db.Exec(t, `CREATE TABLE t (id serial PRIMARY KEY, body text); CREATE TABLE last (id int); CREATE PUBLICATION `+db.Name+` FOR ALL TABLES`)
	db.Exec(t, `SELECT pg_create_logical_replication_slot('`+db.Name+`', 'pgoutput')`)
	if db.Server.Major >= 15 {
		return db
	}
	if plan := planAfterSmallTransactions(t, db); plan != (Shortcut{}) {
		t.Errorf("PostgreSQL %d got %+v", db.Server.Major, plan)
	}
	return nil
}

func switchWAL(t *testing.T, db *pgtest.DB, segments int) {
	for range segments {
		db.Exec(t, `INSERT INTO t DEFAULT VALUES`)
		db.Exec(t, `SELECT pg_switch_wal()`)
	}
}

func planAfterSmallTransactions(t *testing.T, db *pgtest.DB) Shortcut {
	switchWAL(t, db, 3)
	db.Exec(t, strings.Repeat(`BEGIN; SELECT txid_current(); COMMIT;`, 60_000))
	db.Exec(t, `INSERT INTO t DEFAULT VALUES`)
	plan, err := openSource(t, db).PlanShortcut(t.Context(), 1<<30, "")
	must(t, err)
	return plan
}

func startStream(t *testing.T, source *Source, plan Shortcut) *Stream {
	t.Helper()
	replication, err := source.Replicate(t.Context())
	must(t, err)
	defer replication.Close()
	stream, err := replication.Start(t.Context(), plan)
	must(t, err)
	return stream
}

// retelling is what a stream has said, until the commit of a change to the table called last.
type retelling struct {
	lines       []string
	reached     change.LSN
	last, ended bool
}

func (r *retelling) Begin(t change.Transaction) error {
	if t.Commit < r.reached {
		return fmt.Errorf("commit %s comes after the stream has said %s", t.Commit, r.reached)
	}
	r.lines = append(r.lines, fmt.Sprint("begin ", t))
	return nil
}

func (r *retelling) Change(op change.Op, relation *change.Relation, tuples []byte) error {
	r.last = relation.Name.Name == "last"
	r.lines = append(r.lines, fmt.Sprintf("%c %v %v %q", op, relation.Name, relation.Columns, tuples))
	return nil
}

func (r *retelling) Commit(end change.LSN) error {
	r.lines, r.ended = append(r.lines, fmt.Sprint("commit ", end)), r.last
	return r.Keepalive(end, false)
}

func (r *retelling) Keepalive(position change.LSN, _ bool) error {
	r.reached = max(r.reached, position)
	return nil
}

func transcribe(stream *Stream) ([]string, error) {
	defer stream.Close()
	var r retelling
	err := stream.Dispatch(&r)
	for err == nil && !r.ended {
		if err = stream.Receive(); err == nil {
			err = stream.Dispatch(&r)
		}
	}
	return r.lines, err
}

func awaitTrue(t *testing.T, db *pgtest.DB, query string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !pgtest.Value[bool](t, db, query); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never true:", query)
		}
	}
}

// writeAtRandom interleaves the transactions of a few sessions, each on a table of its own, with migrations and restart points.
func writeAtRandom(t *testing.T, db *pgtest.DB, random *rand.Rand) {
	var sessions []*pgx.Conn
	for i := range 3 {
		db.Exec(t, fmt.Sprintf(`CREATE TYPE mood%d AS ENUM ('ok'); CREATE TABLE t%[1]d (id serial PRIMARY KEY, body text, mood mood%[1]d DEFAULT 'ok',
			at timestamptz DEFAULT now(), ratio float8 DEFAULT 0.1 + 0.2::float8, span interval DEFAULT '1 day', raw bytea DEFAULT 'é')`, i))
		sessions = append(sessions, db.Conn(t))
	}
	for step := range 600 {
		i := random.IntN(len(sessions))
		insert := fmt.Sprintf(`INSERT INTO t%d (body) SELECT string_agg(md5(g::text), '雪') FROM generate_series(1, %d) g`, i, 1<<random.IntN(9))
		steps := []string{
			insert, insert, insert, `BEGIN`, `COMMIT`, `COMMIT`, `COMMIT`, `ROLLBACK`,
			fmt.Sprintf(`UPDATE t%d SET at = now() WHERE id %% 7 = %d`, i, step%7),
			fmt.Sprintf(`DELETE FROM t%d WHERE id %% 5 = %d`, i, step%5),
			`DO $$ BEGIN ` + insert + `; RAISE division_by_zero; EXCEPTION WHEN division_by_zero THEN ` + insert + `; END $$`,
			[]string{fmt.Sprintf(`ALTER TABLE t%d ADD c%d int DEFAULT 1`, i, step), fmt.Sprintf(`TRUNCATE t%d`, i), `CHECKPOINT`}[step%3],
		}
		_, err := sessions[i].Exec(t.Context(), steps[random.IntN(len(steps))])
		must(t, err)
	}
	db.Exec(t, `INSERT INTO last VALUES (1)`)
}

func TestAShortcutGivesWhatTheWalsenderWould(t *testing.T) {
	t.Parallel()
	db := newShortcutDB(t)
	if db == nil {
		return
	}
	// Neither way may follow these.
	db.Exec(t, `ALTER DATABASE `+db.Name+` SET TimeZone = 'Asia/Tokyo'; ALTER DATABASE `+db.Name+` SET bytea_output = escape`)
	random, source := rand.New(rand.NewPCG(1, 2)), openSource(t, db)
	writeAtRandom(t, db, random)
	want, err := transcribe(startStream(t, source, Shortcut{}))
	must(t, err)
	if len(want) < 500 {
		t.Fatalf("the stream had only %d messages", len(want))
	}
	slot, err := source.Slot(t.Context())
	must(t, err)
	now, err := source.FlushedNow(t.Context())
	must(t, err)
	page := source.walPageSize
	first, last := slot.Confirmed/page, now/page
	for i := range 40 {
		plan := Shortcut{Until: (first + change.LSN(random.Uint64N(uint64(last-first)))) * page}
		if i < 2 { // one that another owner has passed, and the longest
			plan.Until = []change.LSN{first, last}[i] * page
		}
		plan.piece = (now - slot.Confirmed) / change.LSN(1+random.IntN(60))
		awaitTrue(t, db, `SELECT NOT bool_or(active) FROM pg_replication_slots`)
		got, err := transcribe(startStream(t, source, plan))
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("with %+v: %d messages for %d, or others; %v", plan, len(got), len(want), err)
		}
	}
}

func TestAShortcutEndsAtTheStartOfAPage(t *testing.T) {
	t.Parallel()
	db := newShortcutDB(t)
	if db == nil {
		return
	}
	plan := planAfterSmallTransactions(t, db)
	now, err := openSource(t, db).FlushedNow(t.Context())
	must(t, err)
	if plan.Until%8192 != 0 || plan.Until > now || now-plan.Until > 1<<20 {
		t.Errorf("it ends at %s, and the WAL at %s", plan.Until, now)
	}
}

func TestLargerTransactionsGetAShortcutOnlyForNarrowRows(t *testing.T) {
	t.Parallel()
	const narrow, wide = `INSERT INTO t SELECT FROM generate_series(1, 1000)`, `INSERT INTO t (body) SELECT repeat('x', 300) FROM generate_series(1, 1000)`
	for name, c := range map[string]struct {
		// open is done by a transaction that commits only after the slot has passed it, and so many segments.
		open     string
		segments int
		insert   string
		want     bool
	}{
		"narrow":                               {insert: narrow, want: true},
		"wide":                                 {insert: wide},
		"wide after a transaction of many":     {open: strings.Repeat(narrow+";", 20), insert: wide},
		"narrow, and far from a restart point": {open: narrow, segments: 6, insert: narrow},
	} {
		t.Run(name, func(t *testing.T) {
			db := newShortcutDB(t)
			if db == nil {
				return
			}
			long, source := db.Conn(t), openSource(t, db)
			_, err := long.Exec(t.Context(), `BEGIN;`+c.open)
			must(t, err)
			switchWAL(t, db, c.segments)
			db.Exec(t, `INSERT INTO last VALUES (1)`)
			db.Exec(t, `SELECT pg_replication_slot_advance('`+db.Name+`', pg_current_wal_flush_lsn())`)
			_, err = long.Exec(t.Context(), `COMMIT`)
			must(t, err)
			for range 20 {
				db.Exec(t, c.insert)
			}
			switchWAL(t, db, 3)
			before, err := source.Slot(t.Context())
			must(t, err)
			plan, err := source.PlanShortcut(t.Context(), 1<<30, "")
			must(t, err)
			after, err := source.Slot(t.Context())
			if err != nil || (plan.Until != 0) != c.want || after.Confirmed != before.Confirmed || after.HolderPID != 0 {
				t.Errorf("got %+v, and the slot went from %+v to %+v; %v", plan, before, after, err)
			}
		})
	}
}

func TestAShortcutGivesUpBehindALongTransaction(t *testing.T) {
	t.Parallel()
	db := newShortcutDB(t)
	if db == nil {
		return
	}
	long, source := db.Conn(t), openSource(t, db)
	_, err := long.Exec(t.Context(), `BEGIN; INSERT INTO last VALUES (1)`)
	must(t, err)
	switchWAL(t, db, mostDecodedAgain/shortcutPiece+6)
	_, err = long.Exec(t.Context(), `COMMIT`)
	must(t, err)
	now, err := source.FlushedNow(t.Context())
	must(t, err)
	lines, err := transcribe(startStream(t, source, Shortcut{Until: now - now%source.walPageSize, piece: shortcutPiece}))
	if !errors.Is(err, ErrShortcutEnded) || !strings.Contains(err.Error(), "long transaction") || len(lines) == 0 || len(lines)%3 != 0 {
		t.Errorf("got %v after %d messages", err, len(lines))
	}
}

func TestAShortcutKeepsNoStatementOpenForLong(t *testing.T) {
	t.Parallel()
	db := newShortcutDB(t)
	if db == nil {
		return
	}
	plan := planAfterSmallTransactions(t, db)
	blockDecoding(t, db)
	if _, err := transcribe(startStream(t, openSource(t, db), plan)); !errors.Is(err, ErrShortcutEnded) || !strings.Contains(err.Error(), "statement timeout") {
		t.Errorf("got %v", err)
	}
}

// blockDecoding makes pgoutput wait at its first change, until release.
func blockDecoding(t *testing.T, db *pgtest.DB) (release func()) {
	blocker := db.Conn(t)
	_, err := blocker.Exec(t.Context(), `BEGIN; LOCK pg_publication`)
	must(t, err)
	return func() { must(t, blocker.Close(t.Context())) }
}

func TestAShortcutCopiesOnlyTheSlotThatWeHold(t *testing.T) {
	t.Parallel()
	db := newShortcutDB(t)
	if db == nil {
		return
	}
	source := openSource(t, db)
	stream := startStream(t, source, Shortcut{})
	defer stream.Close()
	if _, err := source.takeShortcut(t.Context(), Shortcut{}, stream.PID+1); !errors.Is(err, ErrShortcutEnded) {
		t.Errorf("got %v", err)
	}
}

// A server that is sending to a client that has frozen heeds no statement_timeout.
func TestAShortcutThatStallsInAnAnswerKeepsNoSlot(t *testing.T) {
	t.Parallel()
	db := newShortcutDB(t)
	if db == nil {
		return
	}
	db.Exec(t, `INSERT INTO t (body) SELECT repeat('x', 1000000) FROM generate_series(1, 60)`)
	plan := planAfterSmallTransactions(t, db)
	link, err := proxy.Start(db.Server.Addr())
	must(t, err)
	defer link.Close()
	options := openSource(t, db).options
	_, port, _ := net.SplitHostPort(link.Addr())
	options.Port, _ = strconv.Atoi(port)
	source, err := Open(t.Context(), options)
	must(t, err)
	defer source.Close()

	release := blockDecoding(t, db)
	stream := startStream(t, source, plan)
	defer stream.Close()
	defer link.Cut()
	awaitTrue(t, db, `SELECT count(*) > 0 FROM pg_locks WHERE NOT granted`)
	if readers, err := source.Readers(t.Context()); err != nil || !slices.Equal(readers, []string{db.Name}) {
		t.Errorf("the slots that may read the publication are %v; %v", readers, err)
	}
	link.Stall()
	release()
	awaitTrue(t, db, `SELECT count(*) > 0 FROM pg_stat_activity WHERE wait_event = 'ClientWrite'`)
	awaitTrue(t, db, `SELECT NOT bool_or(temporary) FROM pg_replication_slots`)
}

func TestNoShortcutWhereAFrozenClientWouldKeepItsSlot(t *testing.T) {
	t.Parallel()
	sockets, err := os.MkdirTemp("", "sockets") // a test's own directory is closed to the server's user
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(sockets)) })
	must(t, os.Chmod(sockets, 0o777))
	db := newShortcutDBWith(t, map[string]string{"unix_socket_directories": sockets})
	if db == nil {
		return
	}
	overTCP, options := planAfterSmallTransactions(t, db), openSource(t, db).options
	options.Host = sockets
	source, err := Open(t.Context(), options)
	must(t, err)
	defer source.Close()
	overSocket, err := source.PlanShortcut(t.Context(), 1<<30, "")
	if err != nil || overTCP.Until == 0 || overSocket.Until != 0 {
		t.Errorf("got %+v over TCP, and %+v over a Unix socket; %v", overTCP, overSocket, err)
	}
}
