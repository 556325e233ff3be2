package lint

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
	"testing"
)

// floors lists the product from the bottom up. A package may import only those on lower floors, and a directory inside
// a package counts as part of it. Give a new package a place here; a new floor is a new line.
var floors = [][]string{
	{"internal/change", "internal/keys", "internal/words", "internal/clock"},
	{"internal/config", "internal/expr", "internal/convert", "internal/postgres", "internal/starrocks"},
	{"internal/mapping", "internal/lane", "internal/state", "internal/connect"},
	{"internal/plan", "internal/batch", "internal/courier", "internal/scan"},
	{"internal/pipeline", "internal/status"},
	{"internal/check", "internal/verify", "internal/web"},
	{"cmd/walrock"},
}

// apart lists what is not product, each with all that it may import. The simulator shares no code with the product,
// so that one mistake cannot hide in both; nor does the test bed, which judges them.
var apart = map[string][]string{
	"internal/starsim": nil,
	"cmd/starsim":      {"internal/starsim"},
	"internal/testbed": {"internal/starsim", "examples"},
	"cmd/demo":         {"internal/testbed", "internal/starsim", "examples"},
	"cmd/bench":        {"internal/testbed", "internal/starsim"},
	"e2e":              {"internal/testbed", "internal/starsim", "examples"},
	"examples":         nil,
	"internal/lint":    nil,
}

func within(dir, root string) bool { return dir == root || strings.HasPrefix(dir, root+"/") }

// allowed returns the packages that code in dir may import, and whether dir has a place at all.
func allowed(dir string) ([]string, bool) {
	var below []string
	for _, floor := range floors {
		for _, root := range floor {
			if within(dir, root) {
				return append(below, root), true
			}
		}
		below = append(below, floor...)
	}
	for root, imports := range apart {
		if within(dir, root) {
			return append([]string{root}, imports...), true
		}
	}
	return nil, false
}

func checkImport(dir, imported string) error {
	roots, placed := allowed(dir)
	if !placed {
		return fmt.Errorf("%s has no place in floors or apart", dir)
	}
	target, ours := strings.CutPrefix(imported, "walrock/")
	if !ours {
		return nil
	}
	for _, root := range roots {
		if within(target, root) {
			return nil
		}
	}
	return fmt.Errorf("%s may not import %s", dir, target)
}

// Since every direct import obeys the tables, cmd/walrock cannot link the simulator or the test bed by any route.
func TestImportsPointDown(t *testing.T) {
	module, checked := os.DirFS("../.."), 0
	err := fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && name != "." && (entry.Name() == "testdata" || entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join("../..", name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value) // The parser has checked it.
			if err := checkImport(path.Dir(name), imported); err != nil {
				t.Errorf("%s: %v", name, err)
				break
			}
			checked++
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}

func TestRulesRefuse(t *testing.T) {
	for _, edge := range [][2]string{
		{"internal/change", "walrock/internal/config"},
		{"internal/postgres", "walrock/internal/convert"},
		{"internal/starsim/sql", "walrock/internal/change"},
		{"internal/testbed/compare", "walrock/internal/convert"},
		{"internal/pipeline", "walrock/internal/starsim"},
		{"cmd/walrock", "walrock/internal/testbed/pgtest"},
		{"internal/unplaced", "fmt"},
	} {
		if checkImport(edge[0], edge[1]) == nil {
			t.Errorf("%s was allowed to import %s", edge[0], edge[1])
		}
	}
}
