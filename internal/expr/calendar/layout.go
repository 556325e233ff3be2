package calendar

import (
	"errors"
	"fmt"
	"strings"
)

// Dialect is one of Java's two languages of date patterns.
type Dialect int

const (
	// Lenient is SimpleDateFormat: fields roll over, and text after the last is ignored.
	Lenient Dialect = iota
	// Strict is DateTimeFormatter: widths and ranges are checked, and [ ] marks an optional part.
	Strict
)

// The pattern letters that can be written, by dialect, and those that can also be read.
var writable = [...]string{Lenient: "GyYMLwWDdFEuaHkKhmsSzZX", Strict: "GyYuQqMLwWDdFEaHkKhmsSnzZXxV"}

const (
	readable        = "yuMLDdEaHkKhmsSZXx"
	maxLayoutLength = 1000
)

// field is a run of one letter, a bracket, or (with no letter) plain text.
type field struct {
	letter byte
	count  int
	text   string
}

func (f field) isNumeric() bool {
	return strings.IndexByte("yuDdHkKhmsS", f.letter) >= 0 || (f.letter == 'M' || f.letter == 'L') && f.count < 3
}

// Layout is a compiled date pattern. Names are English, and weeks start on Sunday.
type Layout struct {
	dialect Dialect
	fields  []field
}

// NewLayout compiles a pattern. An error quotes at most one letter of it.
func NewLayout(pattern string, dialect Dialect) (*Layout, error) {
	if len(pattern) > maxLayoutLength {
		return nil, fmt.Errorf("the date pattern is longer than %d bytes", maxLayoutLength)
	}
	l := &Layout{dialect: dialect}
	quoted, optional := false, false
	for rest := pattern; rest != ""; {
		c, size := rest[0], 1
		switch {
		case strings.HasPrefix(rest, "''"):
			l.addText("'")
			size = 2
		case c == '\'':
			quoted = !quoted
		case !quoted && c|0x20 >= 'a' && c|0x20 <= 'z':
			if strings.IndexByte(writable[dialect], c) < 0 {
				return nil, fmt.Errorf("the letter %c is not supported in a date pattern; put plain letters in quotes, as in ''T''", c)
			}
			size = len(rest) - len(strings.TrimLeft(rest, rest[:1]))
			l.fields = append(l.fields, field{letter: c, count: size})
		case !quoted && dialect == Strict && (c == '[' || c == ']'):
			if optional == (c == '[') {
				return nil, errors.New("the brackets of the date pattern are nested or not paired")
			}
			optional = !optional
			l.fields = append(l.fields, field{letter: c})
		default:
			l.addText(rest[:1])
		}
		rest = rest[size:]
	}
	if quoted {
		return nil, errors.New("the date pattern has a quote that is not closed")
	}
	return l, nil
}

func (l *Layout) addText(text string) {
	if last := len(l.fields) - 1; last >= 0 && l.fields[last].letter == 0 {
		l.fields[last].text += text
		return
	}
	l.fields = append(l.fields, field{text: text})
}

// Width is the length of the first run of a letter, and zero if there is none.
func (l *Layout) Width(letter byte) int {
	for _, f := range l.fields {
		if f.letter == letter {
			return f.count
		}
	}
	return 0
}

// CheckReadable fails if Parse cannot use the layout.
func (l *Layout) CheckReadable() error {
	for _, f := range l.fields {
		if f.count > 0 && (strings.IndexByte(readable, f.letter) < 0 || f.letter == 'u' && l.dialect == Lenient) {
			return fmt.Errorf("the letter %c is not supported in a pattern that reads dates; the year is yyyy and the day dd", f.letter)
		}
	}
	return nil
}
