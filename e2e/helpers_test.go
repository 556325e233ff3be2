package e2e

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
	"walrock/internal/testbed/pgtest"
)

// chanceToErr is given to walrock to do a wrong thing, where nothing shows that it has refrained.
// On a slow machine that blunts a test, but cannot fail it.
const chanceToErr = time.Second

// leftOut reports whether PostgreSQL is too old for a test. If so, the run ends by naming it.
func leftOut(t *testing.T, name string, oldest int) bool {
	major := pgtest.Shared(t).Major
	if major < oldest {
		testbed.Note("left out on PostgreSQL %d, since it needs %d: %s", major, oldest, name)
	}
	return major < oldest
}

// startOneRow returns a bed on the simulator whose table t is live, with the row (1, 0).
func startOneRow(t *testing.T, options testbed.Options) *testbed.Bed {
	options.Simulator = &starsim.Options{}
	bed := testbed.New(t, options)
	bed.Exec("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 0);")
	bed.Start()
	bed.Equal()
	return bed
}

func loadOfTable(table string) func(starsim.Load) bool {
	return func(load starsim.Load) bool { return load.Table == table }
}

// repeat takes a step again and again in the background, numbered from 1, until one fails the test, the test ends or
// stop is called. That lets the present step end, and returns how many were taken.
func repeat(t *testing.T, pause time.Duration, step func(ctx context.Context, n int) error) (stop func() int) {
	wanted, enough := context.WithCancel(t.Context())
	taken := make(chan int)
	go func() {
		n := 0
		for ; wanted.Err() == nil; time.Sleep(pause) {
			n++
			if err := step(t.Context(), n); err != nil && t.Context().Err() == nil {
				t.Error(err)
				enough()
			}
		}
		taken <- n
	}()
	stop = sync.OnceValue(func() int {
		enough()
		return <-taken
	})
	t.Cleanup(func() { stop() })
	return stop
}

// keepWriting repeats transactions in a session of their own.
func keepWriting(t *testing.T, bed *testbed.Bed, pause time.Duration, sql func(n int) string) (stop func() int) {
	conn := bed.Session("writer")
	return repeat(t, pause, func(ctx context.Context, n int) error {
		_, err := conn.Exec(ctx, sql(n))
		return err
	})
}

// startWithPage starts walrock on a free port, and returns its page's address.
func startWithPage(bed *testbed.Bed) (url string) {
	process, address := bed.Start("--listen", "127.0.0.1:0"), regexp.MustCompile(`status page.* url=(\S+)\n`)
	bed.Until("the page's address is logged", func() bool { return address.MatchString(process.Output()) })
	return address.FindStringSubmatch(process.Output())[1]
}

// pageServes waits until the status line and body at url have each fragment, and returns them.
func pageServes(bed *testbed.Bed, url string, fragments ...string) (text string) {
	bed.Await(func(context.Context) error {
		answer, err := http.Get(url)
		if err != nil {
			return err
		}
		defer answer.Body.Close()
		body, err := io.ReadAll(answer.Body)
		text = fmt.Sprintf("%s\n%s", answer.Status, body)
		return errors.Join(err, bed.Contains(url, text, fragments))
	})
	return text
}

// awaitQueuedCommit waits until the walrock with that page has read a commit and not yet loaded it.
func awaitQueuedCommit(bed *testbed.Bed, url string) {
	lag := bed.Expand(`walrock_lag_seconds{slot="${slot}"} `)
	bed.Until("a commit is queued", func() bool { return !strings.Contains(pageServes(bed, url+"/metrics", lag), lag+"0\n") })
}

// awaitWALFreed waits until the slot keeps none of the WAL that has been written so far.
func awaitWALFreed(t *testing.T, bed *testbed.Bed) {
	var written string
	bed.Must(bed.Session("main").QueryRow(t.Context(), "SELECT pg_current_wal_lsn()::text").Scan(&written))
	bed.Until("the slot keeps none of that WAL", func() (passed bool) {
		bed.Exec("CHECKPOINT;") // A slot can restart only at a record that this writes.
		bed.Must(bed.Session("main").QueryRow(t.Context(), "SELECT restart_lsn >= $1::text::pg_lsn FROM pg_replication_slots", written).Scan(&passed))
		return passed
	})
}

func anyOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }
