package screen

import (
	"walrock/internal/plan"
	"walrock/internal/status"
	"walrock/internal/words"
)

// Awaited is the answer of walrock wait and walrock resync. Its JSON form is a contract.
type Awaited struct {
	// Done means that the goal was met and every table is live.
	Done bool `json:"done"`
	// Requested means that a request was written and not waited for.
	Requested bool `json:"requested,omitempty"`
	// Failure says why the wait was given up.
	Failure string  `json:"failure,omitempty"`
	Seconds float64 `json:"seconds"`
	status.Report

	// Goal says what the tables are when it is done.
	Goal string `json:"-"`
}

// Awaited prints how a wait ended.
func (s *Screen) Awaited(a Awaited) {
	switch {
	case a.Requested && a.Slot.Active:
		s.say(plain.of("The request is written; walrock status shows its progress."))
	case a.Requested:
		s.say(plain.of("No process holds the slot, so the request is left for the next walrock run. One that is halted takes it up now."))
	case a.Done:
		s.say(green.f("%s %s", words.Plural(a.Count(plan.Live), "table"), a.Goal), plain.f(" after %.1f s.", a.Seconds))
	default:
		s.troubles(a.Report)
		copying := beingCopied(a.Tables)
		for _, t := range copying[:min(len(copying), 10)] {
			s.explain(cyan.of(t.Source+" copying:"), t.Reason)
		}
		if a.Failure != "" {
			s.explain(red.of("Gave up:"), a.Failure)
			s.say(slotLine(a.Slot)...)
		}
		if a.Error == "" {
			s.say(tally(a.Tables)...)
		}
	}
}
