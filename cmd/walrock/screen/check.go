package screen

import (
	"cmp"

	"walrock/internal/check"
	"walrock/internal/words"
)

var levelStyles = map[check.Level]style{check.Error: red, check.Warning: yellow, check.Unchecked: cyan, check.Note: dim}

// Check prints the answer of walrock check. The worst comes last, where it stays in view.
func (s *Screen) Check(r *check.Report) {
	if len(r.Tables) > 0 {
		rows := []line{heading("SOURCE", "SINK", "RUN WILL")}
		for _, t := range r.Tables {
			action := plain.of(string(t.Action))
			switch t.Action {
			case check.Blocked:
				action = red.of("stop")
			case check.Unknown:
				action = dim.of("?")
			}
			rows = append(rows, line{plain.of(t.Source), plain.of(t.Sink), action})
		}
		s.table(rows)
		s.say()
	}
	for _, level := range []check.Level{check.Note, check.Unchecked, check.Warning, check.Error} {
		for _, f := range r.Findings {
			if f.Level == level {
				s.explain(levelStyles[level].f("%s:", level), f.Error())
			}
		}
		if r.Count(level) > 0 {
			s.say()
		}
	}
	verdict := green.of("Ready to run")
	if errors := r.Count(check.Error); errors > 0 {
		verdict = red.of(words.Plural(errors, "error"))
	}
	s.say(verdict, plain.f(", %s. %s from PostgreSQL %s to StarRocks %s.", words.Plural(r.Count(check.Warning), "warning"),
		words.Plural(len(r.Tables), "table"), cmp.Or(r.Postgres, "(not reached)"), cmp.Or(r.StarRocks, "(not reached)")))
}
