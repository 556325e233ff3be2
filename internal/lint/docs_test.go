package lint

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var (
	fencedCode  = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	inlineCode  = regexp.MustCompile("`[^`\n]*`")
	linkTarget  = regexp.MustCompile(`\]\(([^)\s]+)|(?m)^\[[^\]]+\]: +(\S+)|\b(?:src|href)="([^"]+)"`)
	headingText = regexp.MustCompile(`(?m)^#+ +(.*)`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchors names a page's headings as GitHub does, with a number after a repeated one.
func anchors(page []byte) (names []string) {
	seen := map[string]int{}
	for _, heading := range headingText.FindAllSubmatch(fencedCode.ReplaceAll(page, nil), -1) {
		name := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(string(heading[1])), ""), " ", "-")
		if seen[name]++; seen[name] > 1 {
			name = fmt.Sprint(name, "-", seen[name]-1)
		}
		names = append(names, name)
	}
	return names
}

// brokenLinks returns the relative links of a page that lead to no file or to no heading.
func brokenLinks(t *testing.T, tree fs.FS, name string) (broken []string) {
	t.Helper()
	page, err := fs.ReadFile(tree, name)
	if err != nil {
		t.Fatal(err)
	}
	prose := inlineCode.ReplaceAllString(fencedCode.ReplaceAllString(string(page), ""), "code")
	for _, found := range linkTarget.FindAllStringSubmatch(prose, -1) {
		link := strings.Join(found[1:], "")
		if strings.Contains(link, ":") {
			continue
		}
		file, anchor, anchored := strings.Cut(link, "#")
		target := name
		if file != "" {
			target = path.Join(path.Dir(name), file)
		}
		_, err := fs.Stat(tree, target)
		text, _ := fs.ReadFile(tree, target) // A directory has no headings.
		if err != nil || anchored && !slices.Contains(anchors(text), anchor) {
			broken = append(broken, link)
		}
	}
	return broken
}

func TestLinksResolve(t *testing.T) {
	module := os.DirFS("../..")
	for _, pattern := range []string{"*.md", "docs/*.md", "e2e/*.md"} {
		pages, err := fs.Glob(module, pattern)
		if err != nil || len(pages) == 0 {
			t.Errorf("no page matches %s: %v", pattern, err)
		}
		for _, page := range pages {
			for _, link := range brokenLinks(t, module, page) {
				t.Errorf("%s: %s leads nowhere", page, link)
			}
		}
	}
}

func TestBrokenLinksAreFound(t *testing.T) {
	tree := fstest.MapFS{
		"README.md": {Data: []byte("# The `run` verb, 运行\n## Options\n## Options\n```\n# comment\n```\n")},
		"docs/a.md": {Data: []byte("# Here\n[a](#here) [a](../docs) [a](../README.md#the-run-verb-运行) [a](../README.md#options-1)\n" +
			"[a](https://example.com/x) `x[1](y)` [`b`](b.md) [b](#there) [b](../README.md#comment) <img src=\"b.png\">\n[b]: README.md\n")},
	}
	want := []string{"b.md", "#there", "../README.md#comment", "b.png", "README.md"}
	if got := brokenLinks(t, tree, "docs/a.md"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
