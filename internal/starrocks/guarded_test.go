package starrocks

import (
	"errors"
	"net/http"
	"path"
	"strings"
	"sync/atomic"
	"testing"

	"walrock/internal/change"
	"walrock/internal/starsim"
)

func guarded(label string) Load {
	load := twoRows()
	load.Label, load.Proceed = label, func() error { return nil }
	return load
}

// behindProxy has every request read whole before StarRocks sees it.
func (c *cluster) behindProxy(hook func(starsim.Load) starsim.LoadFault) {
	c.sim.OnLoad(func(load starsim.Load) starsim.LoadFault {
		fault := hook(load)
		fault.Buffer = true
		return fault
	})
}

func noFault(starsim.Load) starsim.LoadFault { return starsim.LoadFault{} }

func inSteps(load starsim.Load) bool { return load.Header.Get("db") != "" }

func TestProceedHoldsBackTheBody(t *testing.T) {
	for _, buffer := range []bool{false, true} {
		c := simulate(t, starsim.Options{})
		c.createT()
		var bodies atomic.Int32
		c.sim.OnLoad(func(load starsim.Load) starsim.LoadFault {
			bodies.Add(int32(len(load.Body)))
			return starsim.LoadFault{Buffer: buffer}
		})
		fenced, load := errors.New("fenced"), twoRows()
		load.Proceed = func() error { return fenced }
		err := c.Load(t.Context(), load)
		failsAs(t, err, Interrupted)
		equal(t, errors.Is(err, fenced), true)
		equal(t, bodies.Load(), 0)
	}
}

func TestADirectLoadIsOneRequest(t *testing.T) {
	c := simulate(t, starsim.Options{})
	table := c.createT()
	c.sim.OnLoad(func(load starsim.Load) starsim.LoadFault {
		if inSteps(load) {
			t.Error("the load went in steps")
		}
		return starsim.LoadFault{}
	})
	must(t, c.Load(t.Context(), guarded("l1")))
	equal(t, c.rows(table.Name, Filter{}), "1|private")
}

func TestAProxyGetsRowsOnlyInSteps(t *testing.T) {
	c := simulate(t, starsim.Options{})
	for _, codec := range []Compression{NoCompression, LZ4Frame} {
		var plainHeads atomic.Int32
		c.behindProxy(func(load starsim.Load) starsim.LoadFault {
			if !inSteps(load) && (load.Stage != starsim.Arrived || plainHeads.Add(1) > 1) {
				t.Errorf("a plain request reached stage %d, as head %d", load.Stage, plainHeads.Load())
			}
			return starsim.LoadFault{}
		})
		table := c.create("订 单/"+string(codec), column("id", "bigint"), column("v", "varchar(40)"))
		client := c.connect(Options{Compression: codec})
		for _, label := range []string{"first-", "second-"} {
			load := guarded(label + string(codec))
			load.Table = table.Name
			must(t, client.Load(t.Context(), load))
		}
		equal(t, c.rows(table.Name, Filter{}), "1|private")
	}
}

func TestRowsHeldByAProxyDieWithTheirTransaction(t *testing.T) {
	c := simulate(t, starsim.Options{})
	table := c.createT()
	c.behindProxy(func(load starsim.Load) starsim.LoadFault {
		if load.Stage == starsim.Buffered {
			if _, err := c.Cancel(t.Context(), table.Name, load.Label); err != nil {
				t.Error(err)
			}
			c.sim.ForgetLabels()
		}
		return starsim.LoadFault{}
	})
	endsAs(t, c.Load(t.Context(), guarded("l1")), Interrupted, InDoubt, "proxy")
	equal(t, c.rows(table.Name, Filter{}), "")
}

func TestOutcomesOfSteps(t *testing.T) {
	c := simulate(t, starsim.Options{})
	c.behindProxy(noFault)
	endsAs(t, c.Load(t.Context(), guarded("no-table")), Missing, Refused)
	c.createT()

	bad := guarded("bad")
	bad.Body = [][]byte{[]byte(`[{"id":1},{"id":"private"}]`)}
	err := c.Load(t.Context(), bad)
	endsAs(t, err, Rejected, InDoubt, "_load_error_log")
	equal(t, strings.Contains(err.Error(), "private"), false)

	short := guarded("short")
	short.Rows++
	endsAs(t, c.Load(t.Context(), short), Rejected, Miscounted)
	endsAs(t, c.Load(t.Context(), short), Interrupted, LabelFinished)

	c.behindProxy(func(load starsim.Load) starsim.LoadFault {
		return starsim.LoadFault{HangUp: load.Stage == starsim.AfterCommit}
	})
	err = c.Load(t.Context(), guarded("lost"))
	equal(t, err != nil && OutcomeOf(err) == InDoubt, true)
}

// The front end answers a repeated commit itself, without counts.
func TestARepeatedCommitIsNotAMiscount(t *testing.T) {
	server := serve(t, afterBody(func(w http.ResponseWriter, r *http.Request) {
		says(http.StatusOK, map[string]string{
			"get_load_state": `{"status":"OK","state":"UNKNOWN"}`,
			"begin":          `{"Status":"OK"}`,
			"load":           `{"Status":"OK"}`,
			"commit":         `{"Status":"OK","Label":"l1","Message":"Transaction 7 has already committed, label is l1"}`,
		}[path.Base(r.URL.Path)])(w, r)
	}))
	endsAs(t, open(t, Options{}, server).Load(t.Context(), guarded("l1")), Interrupted, InDoubt, "lost")
}

func TestNamesThatStepsCannotCarry(t *testing.T) {
	server := serve(t, byMethod(func(_ http.ResponseWriter, r *http.Request) {
		if n, _ := r.Body.Read(make([]byte, 1)); n > 0 || path.Base(r.URL.Path) != "_stream_load" {
			t.Errorf("%s got %d bytes", r.URL.Path, n)
		}
	}, says(http.StatusOK, `{"status":"OK","state":"UNKNOWN"}`)))
	for _, name := range []change.TableName{{Schema: "商店", Name: "t"}, shop("t\r\nlabel: x"), shop("t ")} {
		load := guarded("l1")
		load.Table = name
		err := open(t, Options{}, server).Load(t.Context(), load)
		equal(t, errors.Is(err, errLabelNotTaken) && OutcomeOf(err) == Refused && strings.Contains(err.Error(), "pass requests through"), true)
	}
}

func TestACommitStepThatIsNotYetVisibleIsInDoubt(t *testing.T) {
	c := simulate(t, starsim.Options{})
	table := c.createT()
	published := make(chan struct{})
	c.behindProxy(func(load starsim.Load) (fault starsim.LoadFault) {
		if load.Stage == starsim.BeforeCommit {
			fault.PublishWhen = published
		}
		return fault
	})
	err := c.Load(t.Context(), guarded("l1"))
	equal(t, err != nil && OutcomeOf(err) == InDoubt, true)
	state, err := c.Cancel(t.Context(), table.Name, "l1")
	must(t, err)
	equal(t, state.Committed(), true)
	close(published)
	must(t, c.AwaitVisible(t.Context(), table.Name.Schema, "l1"))
	equal(t, c.rows(table.Name, Filter{}), "1|private")
}

func TestTheBodyIsNotReadOnceItIsSent(t *testing.T) {
	for _, buffer := range []bool{false, true} {
		c := simulate(t, starsim.Options{})
		table := c.createT()
		load, sent := guarded("l1"), make(chan struct{})
		load.Sent = func() {
			for _, piece := range load.Body {
				clear(piece)
			}
			close(sent)
		}
		c.sim.OnLoad(func(load starsim.Load) starsim.LoadFault {
			if load.Stage == starsim.BeforeCommit {
				<-sent
			}
			return starsim.LoadFault{Buffer: buffer}
		})
		must(t, c.Load(t.Context(), load))
		equal(t, c.rows(table.Name, Filter{}), "1|private")
	}
}
