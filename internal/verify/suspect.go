package verify

import (
	"walrock/internal/change"
	"walrock/internal/scan"
)

// suspect is a key on which the two sides may differ.
type suspect struct {
	key string
	// handle finds, in sources[at], the row that had the key when last seen. It is nil if there was not just one.
	at     int
	handle change.Row

	// source and sink are the latest looks, and agreed says that two such have been equal.
	source, sink sight
	agreed       bool
	// moved means that the source has changed since the round began, and rewritten that the sink has since the first ended.
	moved, rewritten bool
}

// sight is what one side has under a key.
type sight struct {
	rows   int
	digest uint64
	unfit  bool
	// version stands for the transactions that wrote the source's rows.
	version uint64
}

func newSuspect(d *scan.Difference) *suspect {
	s := &suspect{key: string(d.Key), at: d.Mapping}
	if d.Kind == scan.Missing || d.Kind == scan.Different {
		s.handle = d.Handle.Clone()
	}
	return s
}

// see takes in a look at the sink and then one at the source.
func (s *suspect) see(sink, source sight, keepsDeleted bool) {
	s.moved, s.rewritten = s.moved || source != s.source, s.rewritten || sink != s.sink
	s.source, s.sink = source, sink
	s.agreed = source.rows == 0 && (sink.rows == 0 || keepsDeleted) ||
		source.rows == 1 && sink.rows == 1 && !source.unfit && source.digest == sink.digest
}

// verdict is what is known of a suspect at the end of a round.
type verdict int

const (
	undecided verdict = iota
	differs
	changing
)

// judge ends a round, and begins the next.
func (s *suspect) judge(first, last bool) verdict {
	still := !s.moved
	// Until the lane has caught up once, the sink has cause to change.
	s.moved, s.rewritten = false, s.rewritten && !first
	switch {
	case still && s.source.rows > 0:
		return differs
	case !last:
		return undecided
	case s.rewritten:
		return changing
	}
	return differs
}

func (s *suspect) kind() scan.Kind {
	switch {
	case s.source.rows == 0:
		return scan.Extra
	case s.source.rows > 1:
		return scan.Shared
	case s.sink.rows == 0:
		return scan.Missing
	}
	return scan.Different
}
