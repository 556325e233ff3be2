package pattern

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Matcher reports whether a whole text matches.
type Matcher func(text []byte) bool

var (
	errEscapeLength = errors.New("ESCAPE takes one character")
	errLoneEscape   = errors.New("the pattern ends with its ESCAPE character")
)

// symbol is a character of a pattern.
type symbol struct {
	char    rune
	escaped bool
}

func symbols(text, escape string) ([]symbol, error) {
	switch {
	case len(text) > maxLength:
		return nil, errTooLong
	case utf8.RuneCountInString(escape) > 1:
		return nil, errEscapeLength
	}
	var all []symbol
	escaped := false
	for _, r := range text {
		if !escaped && string(r) == escape {
			escaped = true
			continue
		}
		all, escaped = append(all, symbol{r, escaped}), false
	}
	if escaped {
		return nil, errLoneEscape
	}
	return all, nil
}

// Like compiles an SQL LIKE pattern. An empty escape is none.
func Like(text, escape string) (Matcher, error) {
	all, err := symbols(text, escape)
	if err != nil {
		return nil, err
	}
	pieces := [][]byte{nil} // the plain text between one % and the next
	for _, s := range all {
		switch s {
		case symbol{char: '_'}:
			return translate(all, "")
		case symbol{char: '%'}:
			pieces = append(pieces, nil)
		default:
			pieces[len(pieces)-1] = utf8.AppendRune(pieces[len(pieces)-1], s.char)
		}
	}
	return func(text []byte) bool { return hasPieces(text, pieces) }, nil
}

func hasPieces(text []byte, pieces [][]byte) bool {
	if len(pieces) == 1 {
		return bytes.Equal(text, pieces[0])
	}
	text, ok := bytes.CutPrefix(text, pieces[0])
	for _, piece := range pieces[1 : len(pieces)-1] {
		if ok {
			_, text, ok = bytes.Cut(text, piece)
		}
	}
	return ok && bytes.HasSuffix(text, pieces[len(pieces)-1])
}

// Similar compiles an SQL SIMILAR TO pattern. An empty escape is none.
func Similar(text, escape string) (Matcher, error) {
	all, err := symbols(text, escape)
	if err != nil {
		return nil, err
	}
	return translate(all, "|*+?{}()[],")
}

// translate makes a regular expression in which only %, _ and the given operators have a meaning.
func translate(all []symbol, operators string) (Matcher, error) {
	var out strings.Builder
	classes := 0 // open brackets: two within [[:alpha:]]
	for _, s := range all {
		operator := !s.escaped && strings.ContainsRune(operators, s.char)
		switch {
		case operator || classes > 0 && !s.escaped && s.char != '\\':
			if s.char == '[' {
				classes++
			} else if s.char == ']' && classes > 0 {
				classes--
			}
			out.WriteRune(s.char)
		case s == symbol{char: '%'}:
			out.WriteString("(?:.*)")
		case s == symbol{char: '_'}:
			out.WriteString(".")
		case s.char == '-':
			out.WriteString(`\-`)
		default:
			out.WriteString(regexp.QuoteMeta(string(s.char)))
		}
	}
	// Alone first, so that a stray ) cannot close the group put around it.
	if _, err := compile(out.String()); err != nil {
		return nil, err
	}
	re, err := compile(`(?s)\A(?:` + out.String() + `)\z`)
	if err != nil {
		return nil, err
	}
	return re.Match, nil
}
