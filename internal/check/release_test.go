package check

import "testing"

func TestReleases(t *testing.T) {
	for version, warned := range map[int]bool{100023: true, 130021: true, 130022: false, 150013: true, 150014: false, 170005: true, 180000: false} {
		if problem := sourceRelease(version); (problem != nil) != warned {
			t.Errorf("PostgreSQL %d: %v", version, problem)
		}
	}
	for version, want := range map[string]Level{"2.5.22": Error, "3.2.16-8dea52d": Error, "3.3.0": "", "3.10.1": "", "4.0.1-abc": "", "5.0.0": Warning, "main-abc": Warning} {
		if level, _ := sinkRelease(version); level != want {
			t.Errorf("StarRocks %s is %q, not %q", version, level, want)
		}
	}
}
