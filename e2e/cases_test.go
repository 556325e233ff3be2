package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
	"walrock/internal/testbed/pgtest"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func TestCases(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob("cases/*.sql")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no case: %v", err)
	}
	for _, file := range files {
		for name, steps := range variants(t, file) {
			options, oldest := needs(t, file, steps)
			if leftOut(t, t.Name()+"/"+name, oldest) {
				continue
			}
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				play(t, testbed.New(t, options), file, steps)
			})
		}
	}
}

// variants are a case's runs, by name: one, or one for each word of its @each.
func variants(t *testing.T, file string) map[string][]step {
	name, steps := strings.TrimSuffix(filepath.Base(file), ".sql"), readCase(t, file, "")
	at := slices.IndexFunc(steps, func(s step) bool { return s.name == "each" })
	if at < 0 || steps[at].args == "" {
		return map[string][]step{name: steps}
	}
	runs := map[string][]step{}
	for word := range strings.FieldsSeq(steps[at].args) {
		runs[name+"/"+word] = readCase(t, file, word)
	}
	return runs
}

func readCase(t *testing.T, file, each string) []step {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	steps, err := parseCase(strings.ReplaceAll(string(text), "${each}", each))
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return steps
}

// needs works out from a case's directives which bed it needs, and the oldest PostgreSQL that it runs on.
func needs(t *testing.T, file string, steps []step) (options testbed.Options, oldest int) {
	server := &pgtest.Options{Settings: map[string]string{}}
	for _, s := range steps {
		switch s.name {
		case "requires":
			var err error
			if oldest, err = strconv.Atoi(s.args); err != nil {
				t.Fatalf("%s:%d: @requires takes a major version, such as 14", file, s.line)
			}
		case "server":
			options.Server = server
			for _, setting := range s.body {
				name, value, _ := strings.Cut(setting, "=")
				server.Settings[strings.TrimSpace(name)] = strings.TrimSpace(value)
			}
		case "postgres":
			options.Server = server
		case "loaded":
			options.Simulator = &starsim.Options{}
		case "link":
			options.Proxies = true
		}
	}
	return options, oldest
}

func play(t *testing.T, bed *testbed.Bed, file string, steps []step) {
	p := &player{t: t, bed: bed, marks: map[string]int64{}}
	place := file
	defer func() {
		if t.Failed() {
			t.Log("failed at " + place)
		}
	}()
	for _, p.step = range steps {
		place = file + ":" + strconv.Itoa(p.line)
		directives[p.name](p)
	}
	place = "the end of " + file
	if !p.noFinalCheck {
		if bed.Process == nil {
			t.Fatal("walrock is not running; end with @start, or say @no-final-check")
		}
		bed.Equal()
		bed.Stop()
	}
}
