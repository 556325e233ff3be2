package starrocks

import (
	"strings"
	"testing"

	"walrock/internal/change"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got  %v\nwant %v", got, want)
	}
}

// failsAs checks an error's class, that it is one line, and that it mentions some things.
func failsAs(t testing.TB, err error, class Class, mentions ...string) {
	t.Helper()
	if err == nil || ClassOf(err) != class || strings.Contains(err.Error(), "\n") {
		t.Fatalf("got %s error %q, want %s on one line", ClassOf(err), err, class)
	}
	for _, text := range mentions {
		if !strings.Contains(err.Error(), text) {
			t.Fatalf("%q does not mention %q", err, text)
		}
	}
}

func endsAs(t testing.TB, err error, class Class, outcome Outcome, mentions ...string) {
	t.Helper()
	failsAs(t, err, class, mentions...)
	equal(t, OutcomeOf(err), outcome)
}

func shop(table string) change.TableName { return change.TableName{Schema: "shop", Name: table} }

func column(name, sinkType string) change.SinkColumn {
	return change.SinkColumn{Name: name, Type: parseType(sinkType)}
}
