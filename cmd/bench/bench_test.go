package main

import (
	"strings"
	"testing"
	"time"

	"walrock/internal/testbed"
)

func TestReportGivesMediansAndRatios(t *testing.T) {
	var out strings.Builder
	err := report(&out, []contender{{name: "a"}, {name: "b"}}, map[string][]sample{
		"a": {{rowsPerSecond: 900e3, loadCount: 4}, {rowsPerSecond: 100e3, loadCount: 4}, {rowsPerSecond: 300e3, loadCount: 4}},
		"b": {{rowsPerSecond: 100e3}, {rowsPerSecond: 140e3}},
	})
	want := "a b a ÷ b rows a second 300k (100k to 900k) 120k (100k to 140k) 2.5 loads 4"
	if got := strings.Join(strings.Fields(out.String()), " "); err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

type stuck struct{ reader }

func (stuck) progress() (testbed.Loads, error) { return testbed.Loads{Rows: 9}, nil }

func TestMissingRowFailsTheRun(t *testing.T) {
	run := &trial{limit: 10 * time.Millisecond}
	if _, err := run.await(t.Context(), stuck{}, 10); err == nil || !strings.Contains(err.Error(), "9 of 10") {
		t.Errorf("got %v", err)
	}
}
