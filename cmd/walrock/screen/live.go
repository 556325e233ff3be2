package screen

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"golang.org/x/term"
)

// Live is a few lines that are redrawn at the foot of a terminal, while log lines
// scroll above them. Anywhere else it draws nothing. It is safe for concurrent use.
type Live struct {
	out              io.Writer
	fd               int
	terminal, colour bool

	mu     sync.Mutex
	lines  []line
	drawn  int
	copies map[string]*meter
}

// NewLive makes a Live that writes to out.
func NewLive(out io.Writer) *Live {
	l := &Live{out: out, colour: wantsColour(out)}
	l.fd, l.terminal = terminal(out)
	return l
}

// Clear removes the lines.
func (l *Live) Clear() { l.show(nil) }

func (l *Live) show(lines []line) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.lines = lines; l.terminal {
		_ = l.redraw("") // progress is not worth failing for
	}
}

// print puts a line above those that are redrawn.
func (l *Live) print(above line) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.redraw(above.render(l.colour, 0) + "\n")
}

// redraw writes once, so that nothing flickers. No line may wrap or scroll away, or it could not be erased.
func (l *Live) redraw(above string) error {
	width, height, err := term.GetSize(l.fd)
	if err != nil || width < 2 || height < 2 {
		width, height = 80, 24
	}
	var frame strings.Builder
	if l.drawn > 0 {
		fmt.Fprintf(&frame, "\r\x1b[%dA\x1b[J", l.drawn)
	}
	frame.WriteString(above)
	l.drawn = min(len(l.lines), height-1)
	for _, each := range l.lines[len(l.lines)-l.drawn:] {
		frame.WriteString(each.render(l.colour, width-1) + "\n")
	}
	_, err = io.WriteString(l.out, frame.String())
	return err
}
