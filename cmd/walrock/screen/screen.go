// Package screen shows walrock's results and progress to people. Colour and
// redrawing are for terminals only, and no name or value can bring its own.
package screen

import (
	"bufio"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"walrock/internal/change"
)

// terminal returns the descriptor of a terminal that takes escape sequences, if out is one.
func terminal(out io.Writer) (fd int, is bool) {
	file, isFile := out.(*os.File)
	if !isFile {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func wantsColour(out io.Writer) bool {
	_, is := terminal(out)
	return is && os.Getenv("NO_COLOR") == ""
}

// Screen prints a result. Flush must follow.
type Screen struct {
	*bufio.Writer
	colour bool
}

// New makes a Screen that writes to out.
func New(out io.Writer) *Screen { return &Screen{bufio.NewWriter(out), wantsColour(out)} }

func (s *Screen) say(spans ...span) { fmt.Fprintln(s, line(spans).render(s.colour, 0)) }

func (s *Screen) table(rows []line) {
	for _, row := range columns(rows) {
		s.say(row...)
	}
}

// explain prints a cause under a label, and its fix on a line of its own.
func (s *Screen) explain(label span, text string) {
	cause, fix, hasFix := change.SplitProblem(text)
	if s.say(label, plain.of(" "+cause)); hasFix {
		s.say(cyan.of("    fix: "), plain.of(fix))
	}
}

// Statements prints SQL as it is.
func (s *Screen) Statements(statements []string) {
	for _, statement := range statements {
		fmt.Fprint(s, statement, "\n\n")
	}
}
