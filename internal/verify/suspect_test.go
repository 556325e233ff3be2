package verify

import (
	"testing"
)

// Each scenario has the look before the first round, then one at the end of each.
func TestVerdicts(t *testing.T) {
	row := func(digest, version uint64) sight { return sight{rows: 1, digest: digest, version: version} }
	none, cleared := sight{}, verdict(-1)
	type look struct{ sink, source sight }
	for name, c := range map[string]struct {
		looks []look
		want  verdict
	}{
		"lag":                         {[]look{{row(1, 0), row(2, 7)}, {row(2, 0), row(2, 7)}}, cleared},
		"a wrong row at rest":         {[]look{{row(1, 0), row(2, 7)}, {row(1, 0), row(2, 7)}}, differs},
		"lag, then a wrong load":      {[]look{{none, row(2, 7)}, {row(3, 0), row(2, 7)}}, differs},
		"changed and changed back":    {[]look{{row(1, 0), row(2, 7)}, {row(1, 0), row(2, 9)}, {row(2, 0), row(2, 9)}}, cleared},
		"a hot row":                   {[]look{{row(1, 0), row(2, 2)}, {row(2, 0), row(3, 3)}, {row(3, 0), row(4, 4)}, {row(4, 0), row(5, 5)}}, changing},
		"a hot row that is not fed":   {[]look{{row(1, 0), row(2, 2)}, {row(1, 0), row(3, 3)}, {row(1, 0), row(4, 4)}, {row(1, 0), row(5, 5)}}, differs},
		"an extra row":                {[]look{{row(1, 0), none}, {row(1, 0), none}, {row(1, 0), none}, {row(1, 0), none}}, differs},
		"a key that came and went":    {[]look{{row(1, 0), none}, {row(1, 0), none}, {none, none}}, cleared},
		"a key that keeps coming":     {[]look{{row(1, 0), none}, {row(2, 0), none}, {row(3, 0), none}, {row(3, 0), none}}, changing},
		"a row that does not fit":     {[]look{{row(0, 0), sight{rows: 1, unfit: true}}, {row(0, 0), sight{rows: 1, unfit: true}}}, differs},
		"two rows that share the key": {[]look{{row(1, 0), sight{rows: 2, digest: 1}}, {row(1, 0), sight{rows: 2, digest: 1}}}, differs},
	} {
		s := &suspect{sink: c.looks[0].sink, source: c.looks[0].source}
		for i, l := range c.looks[1:] {
			round, got := i+1, cleared
			if s.see(l.sink, l.source, false); !s.agreed {
				got = s.judge(round == 1, round >= leastRounds)
			}
			want := undecided
			if round == len(c.looks)-1 {
				want = c.want
			}
			if got != want {
				t.Errorf("%s: round %d gives verdict %d, not %d", name, round, got, want)
			}
		}
	}
}
