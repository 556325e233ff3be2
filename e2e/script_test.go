package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// A step is a directive, or the SQL between two.
type step struct {
	line int
	name string // Empty for SQL.
	args string
	body []string // A directive's indented comment lines, or the lines of SQL.
}

func (s step) text() string { return strings.Join(s.body, "\n") }

func parseCase(text string) ([]step, error) {
	var steps []step
	number, inDirective := 0, false
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		number++
		line = strings.TrimRight(line, " \t\r\n")
		comment, isComment := strings.CutPrefix(line, "--")
		if rest, ok := strings.CutPrefix(strings.TrimSpace(comment), "@"); ok && isComment {
			name, args, _ := strings.Cut(rest, " ")
			if _, known := directives[name]; !known || name == "" {
				return nil, fmt.Errorf("line %d: unknown directive @%s", number, name)
			}
			steps, inDirective = append(steps, step{line: number, name: name, args: strings.TrimSpace(args)}), true
			continue
		}
		if rest, ok := strings.CutPrefix(line, "--   "); ok && inDirective {
			line = rest
		} else if inDirective = false; isComment || line == "" {
			continue
		} else if len(steps) == 0 || steps[len(steps)-1].name != "" {
			steps = append(steps, step{line: number})
		}
		last := &steps[len(steps)-1]
		last.body = append(last.body, line)
	}
	return steps, nil
}

func TestParseCase(t *testing.T) {
	steps, err := parseCase("\ufeff-- Why.\r\nSELECT\r\n 1;\n-- @pipeline a b\n--   x:\n--     y: 1\n-- A remark.\n--   More.\n--@start\nSELECT 2;")
	want := `[{2   [SELECT  1;]} {4 pipeline a b [x:   y: 1]} {9 start  []} {10   [SELECT 2;]}]`
	if got := fmt.Sprint(steps); err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := parseCase("\n-- @begin"); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("an unknown directive gave %v", err)
	}
}

func FuzzParseCase(f *testing.F) {
	f.Add("--   a\n-- @start\n--   b\nc;")
	f.Fuzz(func(t *testing.T, text string) {
		steps, _ := parseCase(text)
		for _, s := range steps {
			if s.name == "" && len(s.body) == 0 {
				t.Errorf("empty step in %q", text)
			}
		}
	})
}
