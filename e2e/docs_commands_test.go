package e2e

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"walrock/internal/testbed"
)

func TestDocsHaveEveryVerbAndFlag(t *testing.T) {
	t.Parallel()
	help := func(args ...string) string {
		text, err := exec.CommandContext(t.Context(), testbed.Binary(), append(args, "--help")...).Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	flagsIn := func(text string) []string { return regexp.MustCompile(`--[a-z][a-z-]*`).FindAllString(text, -1) }
	page := readPage(t, "commands.md")
	common := textBetween(page, "# Commands\n", "\n## ")
	shared := flagsIn(textBetween(common, "| For every verb", "\n\n"))

	var verbs, listed []string
	for line := range strings.Lines(textBetween(help(), "Available Commands:\n", "\n\n")) {
		if verb := strings.Fields(line)[0]; verb != "help" {
			verbs = append(verbs, verb)
		}
	}
	for _, row := range regexp.MustCompile("(?m)^\\| \\[?`([a-z]+)").FindAllStringSubmatch(common, -1) {
		listed = append(listed, row[1])
	}
	if slices.Sort(verbs); len(verbs) == 0 || !slices.Equal(verbs, slices.Sorted(slices.Values(listed))) {
		t.Errorf("the verbs are %q, and the page lists %q", verbs, listed)
	}

	for _, verb := range verbs {
		flags, section := flagsIn(textBetween(help(verb), "\nFlags:\n", "\n\n")), textBetween(page, "\n## "+verb+"\n", "\n## ")
		if !slices.Contains(flags, "--help") {
			t.Errorf("found no flags in the help of %s", verb)
		}
		for _, flag := range flags {
			if flag != "--help" && !slices.Contains(shared, flag) && !slices.Contains(flagsIn(section), flag) {
				t.Errorf("the page lacks %s %s", verb, flag)
			}
		}
		for _, flag := range flagsIn(strings.Join(regexp.MustCompile("(?m)^\\| `-[^|]*|^    walrock .*").FindAllString(section, -1), "\n")) {
			if !slices.Contains(flags, flag) {
				t.Errorf("the page has %s %s, which does not exist", verb, flag)
			}
		}
	}
}

// textBetween is empty if there is no start, and runs to the end of the text if there is no end.
func textBetween(text, start, end string) string {
	_, text, _ = strings.Cut(text, start)
	text, _, _ = strings.Cut(text, end)
	return text
}
