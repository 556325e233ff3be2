package screen

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// style is the parameter of a terminal's escape sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// span is text in one style.
type span struct {
	style style
	text  string
}

func (s style) f(format string, args ...any) span { return s.of(fmt.Sprintf(format, args...)) }

func (s style) of(text string) span {
	if strings.ContainsFunc(text, unicode.IsControl) {
		var safe strings.Builder
		for _, r := range text {
			if unicode.IsControl(r) {
				safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
			} else {
				safe.WriteRune(r)
			}
		}
		text = safe.String()
	}
	return span{s, text}
}

// line is spans that follow each other.
type line []span

// render cuts the line to a width, unless that is zero.
func (l line) render(colour bool, width int) string {
	var out strings.Builder
	left := width
	for _, s := range l {
		if width > 0 {
			if left <= 0 {
				break
			}
			s.text = runewidth.Truncate(s.text, left, "…")
			left -= runewidth.StringWidth(s.text)
		}
		if colour && s.style != plain && s.text != "" {
			s.text = "\x1b[" + string(s.style) + "m" + s.text + "\x1b[0m"
		}
		out.WriteString(s.text)
	}
	return strings.TrimRight(out.String(), " ")
}

// columns aligns rows, each a span to a cell.
func columns(rows []line) []line {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row[:max(len(row)-1, 0)] {
			widths[i] = max(widths[i], runewidth.StringWidth(cell.text))
		}
	}
	aligned := make([]line, len(rows))
	for r, row := range rows {
		for i, cell := range row {
			if aligned[r] = append(aligned[r], cell); i < len(row)-1 {
				aligned[r] = append(aligned[r], span{plain, strings.Repeat(" ", widths[i]-runewidth.StringWidth(cell.text)+2)})
			}
		}
	}
	return aligned
}

func heading(titles ...string) (row line) {
	for _, title := range titles {
		row = append(row, dim.of(title))
	}
	return row
}
