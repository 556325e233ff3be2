package screen

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"walrock/internal/verify"
	"walrock/internal/words"
)

var outcomeStyles = map[verify.Outcome]style{verify.Equal: green, verify.Differs: red, verify.Unverified: yellow}

// Verify prints the answer of walrock verify.
func (s *Screen) Verify(r *verify.Report) {
	rows := []line{heading("TABLE", "ROWS", "RESULT", "")}
	counts := map[verify.Outcome]int{}
	for _, t := range r.Tables {
		counts[t.Outcome]++
		rows = append(rows, line{plain.of(t.Sink), plain.of(humanize.Comma(t.SourceRows)), outcomeStyles[t.Outcome].of(string(t.Outcome)), plain.of(strings.Join(remarksOn(t), "; "))})
	}
	s.table(rows)
	s.say()
	for _, t := range r.Tables {
		if t.Outcome != verify.Equal {
			s.differences(t)
			s.say()
		}
	}
	summary := line{bold.of(words.Plural(len(r.Tables), "table")), plain.of(": "), green.f("%d equal", counts[verify.Equal])}
	for _, outcome := range []verify.Outcome{verify.Differs, verify.Unverified} {
		if counts[outcome] > 0 {
			summary = append(summary, plain.of(", "), outcomeStyles[outcome].f("%d %s", counts[outcome], outcome))
		}
	}
	s.say(summary...)
	switch {
	case counts[verify.Differs] == 0:
	case !r.Running:
		s.say(plain.of("No process is running, so the changes made since it stopped count as differences."))
	case !r.Repair && slices.ContainsFunc(r.Tables, func(t *verify.Table) bool { return t.Outcome == verify.Differs && t.Reason == "" }):
		s.say(plain.of("walrock verify --repair mends just these rows."))
	}
}

func remarksOn(t *verify.Table) (remarks []string) {
	if t.Repaired > 0 {
		remarks = append(remarks, words.Plural(t.Repaired, "row")+" repaired")
	}
	if t.Changing > 0 {
		remarks = append(remarks, words.Plural(t.Changing, "row")+" changed too often to compare")
	}
	if t.Kept > 0 {
		remarks = append(remarks, words.Plural(t.Kept, "deleted row")+" kept")
	}
	if len(t.Absent) > 0 {
		remarks = append(remarks, "the sink lacks: "+strings.Join(t.Absent, ", "))
	}
	if len(t.Uncompared) > 0 {
		remarks = append(remarks, "not compared: "+strings.Join(t.Uncompared, ", "))
	}
	return remarks
}

func (s *Screen) differences(t *verify.Table) {
	s.explain(outcomeStyles[t.Outcome].f("%s %s:", t.Sink, t.Outcome), t.Reason)
	for _, kind := range verify.Kinds {
		keys := t.Of(kind)
		if keys.Count == 0 {
			continue
		}
		s.say(bold.f("  %s %s", humanize.Comma(keys.Count), kind))
		for _, key := range keys.Keys {
			s.say(plain.of("    " + key))
		}
		if more := keys.Count - int64(len(keys.Keys)); more > 0 && len(keys.Keys) > 0 {
			s.say(dim.f("    and %s more", humanize.Comma(more)))
		}
	}
}
