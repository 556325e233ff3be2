package config

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"walrock/internal/change"
)

// file is a least pipeline file plus extra lines. An extra line replaces the one with its key.
type file struct{ source, sink, pipeline, rest string }

func (f file) String() string {
	text := "source:\n" + overlay(f.source, "type: postgres", "hostname: pg", "username: u", "password: p", "tables: shop.public.\\.*", "slot.name: s") +
		"sink:\n" + overlay(f.sink, "type: starrocks", "jdbc-url: jdbc:mysql://fe:9030", "load-url: fe:8030", "username: u", "password: p")
	return text + "pipeline:\n" + overlay(f.pipeline) + f.rest
}

func overlay(extra string, base ...string) (text string) {
	for _, line := range base {
		if key, _, _ := strings.Cut(line, ":"); !strings.Contains("\n"+extra, "\n"+key+":") {
			text += "  " + line + "\n"
		}
	}
	for line := range strings.Lines(extra) {
		text += "  " + strings.TrimSuffix(line, "\n") + "\n"
	}
	return text
}

func (f file) load(t testing.TB) *Config {
	t.Helper()
	return mustParse(t, f.String())
}

func mustParse(t testing.TB, text string) *Config {
	t.Helper()
	cfg, err := Parse("p.yaml", []byte(text))
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return cfg
}

func problemsOf(t *testing.T, text string) *Error {
	t.Helper()
	cfg, err := Parse("p.yaml", []byte(text))
	fileErr, ok := errors.AsType[*Error](err)
	if !ok || cfg != nil {
		t.Fatalf("want an *Error, got %v for:\n%.2000s", err, text)
	}
	return fileErr
}

func wantProblem(t *testing.T, text, fragment string) {
	t.Helper()
	if got := problemsOf(t, text).Error(); !strings.Contains(got, fragment) {
		t.Errorf("want %q, got:\n%.2000s", fragment, got)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// table splits at the first dot.
func table(dotted string) change.TableName {
	schema, name, _ := strings.Cut(dotted, ".")
	return change.TableName{Schema: schema, Name: name}
}

func tables(dotted string) (names []change.TableName) {
	for name := range strings.FieldsSeq(dotted) {
		names = append(names, table(name))
	}
	return names
}

func route(source, sink string, more ...string) string {
	return "  - source-table: " + source + "\n    sink-table: " + sink + "\n    " + strings.Join(more, "\n    ") + "\n"
}

func transform(lines ...string) file {
	return file{rest: "transform:\n  - source-table: public.t\n    " + strings.Join(lines, "\n    ") + "\n"}
}
