package screen

import (
	"strings"

	"walrock/internal/status"
)

// ToTearDown says what a teardown would do.
func (s *Screen) ToTearDown(t *status.Teardown) {
	s.teardown(t, "This drops")
	s.say(plain.of("The tables in StarRocks stay, and stop following PostgreSQL. A later run copies them again."))
}

// TornDown says what a teardown did.
func (s *Screen) TornDown(t *status.Teardown) {
	if t.Empty() {
		s.say(plain.of("There is nothing to remove."))
	}
	s.teardown(t, "Dropped")
}

func (s *Screen) teardown(t *status.Teardown, verb string) {
	for _, slot := range t.Slots {
		s.say(plain.f("%s slot %s.", verb, slot))
	}
	if t.Publication != "" {
		s.say(plain.f("%s publication %s.", verb, t.Publication))
	}
	if len(t.Records) > 0 {
		s.say(plain.f("%s the pipeline's records in %s.", verb, strings.Join(t.Records, ", ")))
	}
	for _, kept := range t.Kept {
		s.say(yellow.of("Left:"), plain.f(" %s.", kept))
	}
}
