package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
	"walrock/internal/testbed/pgtest"
)

const (
	soakVariable = "WALROCK_SOAK_FAULTS"
	seedVariable = "WALROCK_SEED"
	// A round is short, so that later writes and copies seldom hide a row that a fault has lost.
	faultsPerRound = 6
)

func numberFromEnvironment(t *testing.T, variable string) int {
	n, err := strconv.Atoi(cmp.Or(os.Getenv(variable), "0"))
	if err != nil || n < 0 {
		t.Fatalf("%s must be a whole number", variable)
	}
	return n
}

// TestTorture deals random faults and migrations to pipelines under random writes. The
// seed fixes what is dealt, but not how it interleaves with walrock's own work.
func TestTorture(t *testing.T) {
	t.Parallel()
	faults, beds, seed := len(tortureFaults), 2, 1
	if soak := numberFromEnvironment(t, soakVariable); soak > 0 {
		faults, beds, seed = soak, 6, 1+rand.IntN(1e9)
	}
	seed = cmp.Or(numberFromEnvironment(t, seedVariable), seed)
	t.Logf("%s=%d", seedVariable, seed)
	counts := &tortureCounts{groups: map[string]map[string]int{}}
	t.Cleanup(func() { t.Logf("%s=%d\n%s", seedVariable, seed, counts) })

	// Dealing from whole decks gives every kind its turn, even in a short run.
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	hands, kinds := make([][]string, beds), slices.Sorted(maps.Keys(tortureFaults))
	for i := range faults {
		if i%len(kinds) == 0 {
			random.Shuffle(len(kinds), func(a, b int) { kinds[a], kinds[b] = kinds[b], kinds[a] })
		}
		hands[i%beds] = append(hands[i%beds], kinds[i%len(kinds)])
	}
	for i, hand := range hands {
		t.Run(fmt.Sprint("bed", i), func(t *testing.T) {
			t.Parallel()
			r := newTorture(t, rand.New(rand.NewPCG(uint64(seed), uint64(i+1))), counts, i%2 == 1)
			for round := range slices.Chunk(hand, faultsPerRound) {
				r.round(round)
			}
			r.Stop()
			if r.ledger.judged.Load() == 0 {
				t.Error("the reader of the accounts never judged a total")
			}
		})
	}
}

// A torture is one bed's run.
type torture struct {
	*testbed.Bed
	t      *testing.T
	random *rand.Rand
	counts *tortureCounts
	ledger tortureLedger
	// publishesAll is FOR ALL TABLES, under which more migrations cost a copy.
	publishesAll bool
	partitions   int
	diary        []string
}

func newTorture(t *testing.T, random *rand.Rand, counts *tortureCounts, publishesAll bool) *torture {
	bed := testbed.New(t, testbed.Options{
		Server:    &pgtest.Options{Settings: map[string]string{"deadlock_timeout": "100ms", "shared_buffers": "32MB"}},
		Simulator: &starsim.Options{RepeatedKeys: starsim.DeletesWin}, Proxies: true,
	})
	r := &torture{Bed: bed, t: t, random: random, counts: counts, publishesAll: publishesAll, partitions: 2}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the last steps:\n%s", strings.Join(r.diary[max(0, len(r.diary)-40):], "\n"))
		}
	})
	bed.Configure("pipeline: {walrock.memory: 32MiB}")
	bed.Exec(tortureSchema)
	if publishesAll {
		bed.Exec("CREATE PUBLICATION flink_pub FOR ALL TABLES;")
	}
	bed.Start()
	bed.Equal()
	return r
}

// round deals some faults under writes, and ends at a checkpoint where both sides must be equal.
func (r *torture) round(faults []string) {
	stopReading := r.readAccounts()
	defer stopReading()
	stopWriting := r.write()
	defer stopWriting()
	for _, kind := range faults {
		r.pause(500 * time.Millisecond)
		if r.random.IntN(2) == 0 {
			r.migrate()
			r.pause(200 * time.Millisecond)
		}
		r.note(kind)
		tortureFaults[kind](r)
		r.counts.add("faults", kind, 1)
	}
	stopWriting()
	r.Sink.Simulator.OnLoad(nil)
	r.Sink.Simulator.OnStatement(nil)
	r.note("checkpoint")
	r.SinkReturns("SELECT count(*) FROM _walrock_state WHERE kind = 'request'", "0")
	r.Equal()
	stopReading()
	r.ledger.excusedUntil.Store(0)
	r.counts.add("checks", "checkpoint", 1)
}

func (r *torture) note(step string) {
	r.diary = append(r.diary, time.Now().Format("15:04:05.000 ")+step)
}

func (r *torture) upTo(most time.Duration) time.Duration {
	return time.Duration(r.random.Int64N(int64(most)))
}

func (r *torture) pause(most time.Duration) { time.Sleep(r.upTo(most)) }

// tortureCounts sums what all beds have done, by group and kind.
type tortureCounts struct {
	mu     sync.Mutex
	groups map[string]map[string]int
}

func (c *tortureCounts) add(group, kind string, n int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.groups[group] == nil {
		c.groups[group] = map[string]int{}
	}
	c.groups[group][kind] += n
}

func (c *tortureCounts) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	var text strings.Builder
	for _, group := range slices.Sorted(maps.Keys(c.groups)) {
		total, lines := 0, ""
		for _, kind := range slices.Sorted(maps.Keys(c.groups[group])) {
			total += c.groups[group][kind]
			lines += fmt.Sprintf("%9d %s\n", c.groups[group][kind], kind)
		}
		fmt.Fprintf(&text, "%s: %d\n%s", group, total, lines)
	}
	return text.String()
}
