package starsim_test

import (
	"strings"
	"testing"
	"time"

	"walrock/internal/starsim"
)

const oneRow = `[{"id":1,"v":1}]`

func faultAt(stage starsim.Stage, label string, fault starsim.LoadFault) func(starsim.Load) starsim.LoadFault {
	return func(load starsim.Load) starsim.LoadFault {
		if load.Stage == stage && load.Label == label {
			return fault
		}
		return starsim.LoadFault{}
	}
}

func TestLoadFaults(t *testing.T) {
	for name, c := range map[string]struct {
		stage        starsim.Stage
		fault        starsim.LoadFault
		reply, state string
	}{
		"lost request":         {starsim.Arrived, starsim.LoadFault{HangUp: true}, "no reply", "UNKNOWN"},
		"delay":                {starsim.Arrived, starsim.LoadFault{Delay: time.Millisecond}, "Success", "VISIBLE"},
		"too many versions":    {starsim.BeforeCommit, starsim.LoadFault{Fail: starsim.TooManyVersions}, "Fail Failed to load data", "ABORTED"},
		"unknown, rolled back": {starsim.BeforeCommit, starsim.LoadFault{Fail: starsim.StatusUnknown}, "Fail Transaction status unknown", "ABORTED"},
		"unknown, committed":   {starsim.AfterCommit, starsim.LoadFault{Fail: starsim.StatusUnknown}, "Fail Transaction status unknown", "VISIBLE"},
		"lost reply":           {starsim.AfterCommit, starsim.LoadFault{HangUp: true}, "no reply", "VISIBLE"},
		"late commit":          {starsim.BeforeCommit, starsim.LoadFault{HangUp: true, Delay: 20 * time.Millisecond}, "no reply", "VISIBLE"},
		"publish timeout":      {starsim.BeforeCommit, starsim.PublishTimeout(time.Millisecond), "Publish Timeout", "VISIBLE"},
	} {
		t.Run(name, func(t *testing.T) {
			r := startWith(t, starsim.Options{}, "v INT")
			r.OnLoad(faultAt(c.stage, "a", c.fault))
			r.wantLoad(c.reply, "a", oneRow)
			eventually(t, c.state, func() bool { return r.state("a") == c.state })
			r.OnLoad(nil)
			rows, retry := "", "Success"
			if c.state == "VISIBLE" {
				rows, retry = "1|1", "Label Already Exists FINISHED"
			}
			r.want("SELECT * FROM d.t", rows)
			r.wantLoad(retry, "a", oneRow)
		})
	}
}

func TestVersionsArePublishedInOrder(t *testing.T) {
	r := startWith(t, starsim.Options{}, "v INT")
	publish := make(chan struct{})
	r.OnLoad(faultAt(starsim.BeforeCommit, "a", starsim.LoadFault{PublishWhen: publish}))
	r.wantLoad("Publish Timeout", "a", oneRow)
	second := make(chan loadReply)
	go func() { second <- r.load("b", `[{"id":1,"v":2}]`) }()
	eventually(t, "the second commit", func() bool { return r.state("b") == "COMMITTED" })
	r.want("SELECT * FROM d.t", "")
	close(publish)
	if reply := <-second; reply.Status != "Success" {
		t.Errorf("got %+v, want Success", reply)
	}
	r.want("SELECT * FROM d.t", "1|2")
}

func TestBufferedLoadOutlivesItsClient(t *testing.T) {
	r := startWith(t, starsim.Options{}, "v INT")
	held, release := make(chan string), make(chan struct{})
	r.OnLoad(func(load starsim.Load) starsim.LoadFault {
		if load.Label == "old" && load.Stage == starsim.Buffered {
			held <- load.DB + "." + load.Table + string(load.Body)
			<-load.ClientGone
			<-release
		}
		return starsim.LoadFault{Buffer: true}
	})
	e := r.startLoad("old", len(oneRow))
	go func() { _, _ = e.finish(oneRow) }() // fails once the connection is closed
	if seen := <-held; seen != "d.t"+oneRow || r.state("old") != "UNKNOWN" {
		t.Errorf("the hook saw %s in the state %s", seen, r.state("old"))
	}
	e.conn.Close()
	r.wantLoad("Success", "new", `[{"id":1,"v":2}]`)
	close(release)
	eventually(t, "the old load to overwrite the new", func() bool { return r.rows("SELECT v FROM d.t") == "1" })
}

func TestDisconnectDuringTheBodyCancels(t *testing.T) {
	r := startWith(t, starsim.Options{}, "v INT")
	e := r.startLoad("a", len(oneRow)+1, "Expect", "")
	_, err := e.conn.Write([]byte(oneRow))
	must(t, err)
	e.conn.Close()
	eventually(t, "the abort", func() bool { return r.state("a") == "ABORTED" })
}

func TestRestartLosesOpenLoadsOnly(t *testing.T) {
	r := startWith(t, starsim.Options{}, "v INT")
	r.wantLoad("Success", "done", oneRow)
	r.OnLoad(func(load starsim.Load) starsim.LoadFault {
		if load.Stage == starsim.BeforeCommit {
			r.Down()
		}
		return starsim.LoadFault{}
	})
	r.wantLoad("no reply", "open", `[{"id":2}]`)
	if r.db.Ping() == nil {
		t.Error("a simulator that is down answered")
	}
	r.OnLoad(nil)
	r.Up()
	if open, done := r.state("open"), r.state("done"); open != "UNKNOWN" || done != "VISIBLE" {
		t.Errorf("got the states %s and %s", open, done)
	}
	r.want("SELECT * FROM d.t", "1|1")
	r.ForgetLabels()
	r.wantLoad("Success", "done", `[{"id":1,"v":2}]`)
	r.want("SELECT * FROM d.t", "1|2")
}

func TestStatementFaults(t *testing.T) {
	r := startWith(t, starsim.Options{}, "v INT")
	r.OnStatement(func(s starsim.Statement) (fault starsim.StatementFault) {
		if !s.Executed && strings.Contains(s.SQL, "(1, 1)") {
			fault.Fail = "FE RPC failure"
		}
		fault.HangUp = s.Executed && strings.Contains(s.SQL, "(2, 2)")
		return fault
	})
	r.want("INSERT INTO d.t VALUES (1, 1)", "Error 1064 (HY000): FE RPC failure")
	r.want("INSERT INTO d.t VALUES (2, 2)", "invalid connection")
	r.want("SELECT * FROM d.t", "2|2")
}
