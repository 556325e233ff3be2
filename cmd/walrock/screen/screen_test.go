package screen

import (
	"strings"
	"testing"
	"time"

	"walrock/internal/plan"
)

func TestNamesAlignAndBringNoEscapes(t *testing.T) {
	var out strings.Builder
	s := New(&out)
	s.table([]line{{plain.of("客户"), red.of("x")}, {plain.of("a\x1b[2J"), plain.of("y")}})
	if err := s.Flush(); err != nil || out.String() != "客户      x\na\\x1b[2J  y\n" {
		t.Errorf("%v:\n%s", err, out.String())
	}
}

func TestLiveLinesNeverWrap(t *testing.T) {
	if got := (line{plain.of("客户"), plain.of("abcdef"), plain.of("g")}).render(false, 7); got != "客户ab…" {
		t.Errorf("got %q", got)
	}
}

func TestBarShowsRateAndETA(t *testing.T) {
	live, start := NewLive(&strings.Builder{}), time.Now()
	copying := func(bytes int64) []plan.TableStatus {
		return []plan.TableStatus{{Source: "public.done", State: plan.Live},
			{Source: "public.t", State: plan.Copying, Progress: &plan.Progress{Rows: 10 * bytes, Bytes: bytes, TotalBytes: 1000}}}
	}
	live.bars(start, copying(100))
	bars := live.bars(start.Add(2*time.Second), copying(500))
	if want := "public.t  ██████████░░░░░░░░░░  50%  2,000 rows/s  ETA 3s"; len(bars) != 1 || bars[0].render(false, 0) != want {
		t.Errorf("got %v", bars)
	}
}
