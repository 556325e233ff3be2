package e2e

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"walrock/examples"
	"walrock/internal/starsim"
	"walrock/internal/testbed"
	"walrock/internal/testbed/compare"
)

// pageStep is a fenced block of a page or, with no language, a place where the reader presses Ctrl-C.
type pageStep struct{ language, text string }

func readPage(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func pageSteps(t *testing.T, name string) (steps []pageStep) {
	t.Helper()
	for _, found := range regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$|^<!-- Ctrl-C -->$").FindAllStringSubmatch(readPage(t, name), -1) {
		steps = append(steps, pageStep{found[1], found[2]})
	}
	if len(steps) == 0 {
		t.Fatalf("%s has no code", name)
	}
	return steps
}

func TestDocsTutorialsAgree(t *testing.T) {
	t.Parallel()
	english, chinese := pageSteps(t, "tutorial.md"), pageSteps(t, "tutorial.zh.md")
	if !slices.Equal(english, chinese) {
		t.Errorf("the two tutorials have different code:\n%q\n%q", english, chinese)
	}
	if !slices.Contains(english, pageStep{"yaml", examples.TutorialPipeline}) {
		t.Error("the tutorial does not show the example's pipeline file")
	}
	page := readPage(t, "tutorial.md")
	for _, statement := range testbed.Statements(examples.TutorialPostgres + examples.TutorialStarRocks) {
		if !strings.Contains(page, statement) {
			t.Errorf("the tutorial lacks the example's %s", statement)
		}
	}
}

// It keeps the simulator, since on a real StarRocks TestTutorial has the same names.
func TestDocsTutorialRuns(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{Tutorial: true, Simulator: &starsim.Options{}})
	reader := tutorialReader{t, bed}
	// The page starts from bare servers.
	reader.sql("-- PostgreSQL, database postgres\nDROP DATABASE shop;")
	reader.sql("-- StarRocks\nDROP DATABASE shop;\nDROP USER flink_sink;")

	var printed string
	for _, step := range pageSteps(t, "tutorial.md") {
		switch step.language {
		case "":
			reader.interrupt()
		case "sql":
			printed = reader.sql(step.text)
		case "sh":
			printed = reader.shell(step.text)
		case "text":
			if !shownOutput(step.text).MatchString(oneLine(printed)) {
				t.Errorf("the tutorial shows:\n%s\nbut this was printed:\n%s", step.text, printed)
			}
		case "yaml": // The bed has written the example's file, which TestDocsTutorialsAgree finds here.
		default:
			t.Fatalf("cannot run a block of %s", step.language)
		}
	}
	if bed.Process != nil {
		t.Error("the tutorial leaves walrock running")
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// shownOutput matches what a page shows, with any text for an ellipsis. Of the mysql client's table, only the rows count.
func shownOutput(text string) *regexp.Regexp {
	if lines := strings.Split(strings.TrimSpace(text), "\n"); strings.HasPrefix(text, "+-") {
		text = strings.Join(lines[3:len(lines)-1], "\n")
	}
	return regexp.MustCompile("^" + strings.NewReplacer(" … ", " (.* )?", "…", ".*").Replace(regexp.QuoteMeta(oneLine(text))) + "$")
}

// tutorialReader does what the page says. Its methods return what the reader would see.
type tutorialReader struct {
	t   *testing.T
	bed *testbed.Bed
}

// sql runs a block on the server that its first line names.
func (r tutorialReader) sql(block string) string {
	server, script, _ := strings.Cut(block, "\n")
	database, onPostgres := strings.CutPrefix(server, "-- PostgreSQL, database ")
	var printed strings.Builder
	for _, statement := range testbed.Statements(script) {
		switch {
		case onPostgres:
			r.bed.Must(r.bed.Postgres.Exec(r.t.Context(), database, statement))
		case server == "-- StarRocks":
			rows, err := compare.SinkRows(r.t.Context(), r.bed.Sink.Admin, statement)
			r.bed.Must(err)
			for _, row := range rows {
				printed.WriteString("| " + testbed.Line(row) + " |\n")
			}
		default:
			r.t.Fatalf("this block names no server:\n%s", block)
		}
	}
	return printed.String()
}

func (r tutorialReader) shell(block string) string {
	var printed strings.Builder
	for line := range strings.Lines(block) {
		command, fails := strings.CutSuffix(line, "# exit code 1\n")
		words := strings.Fields(command)
		if len(words) < 3 || words[0] != "walrock" || words[2] != "pipeline.yaml" {
			r.t.Fatalf("cannot run %s", line)
		}
		if words[1] == "run" {
			r.bed.Start(append(words[3:], "--listen", "127.0.0.1:0")...)
			r.bed.Logs("streaming")
			continue
		}
		result := r.bed.Command(words[1], words[3:]...)
		if result.Code > 1 || (result.Code != 0) != fails {
			r.t.Fatalf("%sexited with %d:\n%s%s", line, result.Code, result.Stdout, result.Stderr)
		}
		printed.WriteString(result.Stdout)
	}
	return printed.String()
}

func (r tutorialReader) interrupt() {
	r.bed.Interrupt()
	r.bed.SlotFree()
	r.bed.Must(r.bed.Session("compare").Close(r.t.Context())) // It would bar DROP DATABASE.
}
