package web

import (
	"fmt"
	"slices"

	"walrock/internal/change"
	"walrock/internal/pipeline"
	"walrock/internal/plan"
	"walrock/internal/words"
)

// problem is one cause, and the source tables that it touches. With none, it is the whole pipeline's.
type problem struct {
	Tone   tone     `json:"tone"`
	Cause  string   `json:"cause"`
	Fix    string   `json:"fix,omitempty"`
	Tables []string `json:"tables,omitempty"`
}

func problemOf(t tone, reason string) *problem {
	cause, fix, _ := change.SplitProblem(reason)
	return &problem{Tone: t, Cause: cause, Fix: fix}
}

// problems lists what needs a person, the worst first.
func problems(s pipeline.Snapshot) (all []*problem) {
	if s.Trouble != "" && s.Phase != pipeline.Standby {
		all = append(all, problemOf(bad, s.Trouble))
	}
	if slotAtRisk(s) {
		all = append(all, &problem{Tone: warning,
			Cause: fmt.Sprintf("after %s more WAL, PostgreSQL gives up the slot and every table is copied again", words.Size(*s.Slot.Headroom)),
			Fix:   "mend what holds the slot back, or raise max_slot_wal_keep_size"})
	}
	byReason := map[string]*problem{}
	for _, t := range s.Tables {
		// A live table has a reason only while it waits for something.
		if t.Gone || t.State == plan.Copying || t.Reason == "" {
			continue
		}
		if byReason[t.Reason] == nil {
			byReason[t.Reason] = problemOf(warning, t.Reason)
			all = append(all, byReason[t.Reason])
		}
		p := byReason[t.Reason]
		p.Tables = append(p.Tables, t.Source)
		if t.State == plan.Stopped {
			p.Tone = bad
		}
	}
	rank := map[tone]int{bad: 0, warning: 1}
	slices.SortStableFunc(all, func(a, b *problem) int { return rank[a.Tone] - rank[b.Tone] })
	return all
}
