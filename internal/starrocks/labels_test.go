package starrocks

import (
	"fmt"
	"testing"
	"time"

	"walrock/internal/starsim"
)

func TestLoadsReachTheTable(t *testing.T) {
	c := simulate(t, starsim.Options{})
	for _, codec := range []Compression{NoCompression, LZ4Frame, Zstd, Gzip} {
		table := c.create("订 单/"+string(codec), column("id", "bigint"), column("v", "varchar(40)"), column("名", "int"))
		c.fill(table, "first-"+string(codec), `{"id":1,"名":5}`, `{"id":2}`)
		load := twoRows()
		load.Table, load.Label = table.Name, string(codec)
		must(t, c.connect(Options{Compression: codec}).Load(t.Context(), load))
		equal(t, c.rows(table.Name, Filter{}), "1|private|NULL")
	}
}

func TestRefusedLoadsLeaveTheLabelFree(t *testing.T) {
	c := simulate(t, starsim.Options{})
	endsAs(t, c.Load(t.Context(), twoRows()), Missing, Refused)
	c.createT()
	bad := twoRows()
	bad.Body = [][]byte{[]byte(`[{"id":1},{"id":"private"}]`)}
	endsAs(t, c.Load(t.Context(), bad), Rejected, Refused, "_load_error_log")
	c.onLoad(starsim.BeforeCommit, func() starsim.LoadFault { return starsim.LoadFault{Fail: starsim.TooManyVersions} })
	endsAs(t, c.Load(t.Context(), twoRows()), SlowDown, Refused)
	equal(t, len(c.sim.Commits()), 0)
	c.sim.OnLoad(nil)
	must(t, c.Load(t.Context(), twoRows()))
}

func TestDoubtIsSettledByTheLabel(t *testing.T) {
	for _, fault := range []starsim.LoadFault{{HangUp: true}, {Fail: starsim.StatusUnknown}} {
		c := simulate(t, starsim.Options{})
		c.createT()
		c.onLoad(starsim.AfterCommit, func() starsim.LoadFault { return fault })
		err := c.Load(t.Context(), twoRows())
		equal(t, err != nil && OutcomeOf(err) == InDoubt, true)
		endsAs(t, c.Load(t.Context(), twoRows()), Interrupted, LabelFinished)
		must(t, c.AwaitVisible(t.Context(), "shop", "l1"))
		equal(t, len(c.sim.Commits()), 1)
	}
}

func TestSuccessMeansVisible(t *testing.T) {
	c := simulate(t, starsim.Options{})
	table := c.createT()
	c.onLoad(starsim.BeforeCommit, func() starsim.LoadFault { return starsim.PublishTimeout(150 * time.Millisecond) })
	must(t, c.Load(t.Context(), twoRows()))
	equal(t, c.rows(table.Name, Filter{}), "1|private")
}

func TestAnOpenLoadIsFoundAndCancelled(t *testing.T) {
	c, ctx := simulate(t, starsim.Options{}), t.Context()
	table := c.createT()
	load := twoRows()
	load.Label = "wr-1"
	second := load
	load.Proceed = func() error {
		endsAs(t, c.Load(ctx, second), Interrupted, LabelRunning)
		for prefix, want := range map[string]string{"wr-": "[{wr-1 shop.t}]", "wr_": "[]"} {
			loads, err := c.OpenLoads(ctx, "shop", prefix)
			must(t, err)
			equal(t, fmt.Sprint(loads), want)
		}
		state, err := c.Cancel(ctx, table.Name, load.Label)
		equal(t, state, StateAborted)
		return err
	}
	endsAs(t, c.Load(ctx, load), Interrupted, Refused, "user cancel")
	equal(t, c.rows(table.Name, Filter{}), "")
}

// StarRocks may forget a label at any time after its load has finished, which needs no person.
func TestAForgottenLabelIsWorthARetry(t *testing.T) {
	endsAs(t, simulate(t, starsim.Options{}).AwaitVisible(t.Context(), "shop", "forgotten"), Interrupted, InDoubt)
}
