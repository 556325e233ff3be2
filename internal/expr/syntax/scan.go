package syntax

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind int

const (
	endToken tokenKind = iota
	wordToken
	quotedToken // a name in backticks
	stringToken
	numberToken
	symbolToken
)

type token struct {
	kind       tokenKind
	text       string // without quotes
	key        string // what a keyword or symbol is matched by; empty for other tokens
	start, end int
}

var (
	numberPattern = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)
	symbols       = strings.Fields("<> != <= >= || = < > + - * / % ( ) [ ] ,")
)

// errorAt places a message by the character, not the byte, as an editor counts.
func errorAt(text string, offset int, message string) error {
	if offset == len(text) {
		return fmt.Errorf("at the end: %s", message)
	}
	return fmt.Errorf("at character %d (%s): %s", utf8.RuneCountInString(text[:offset])+1, excerpt(text[offset:]), message)
}

func scan(text string) ([]token, error) {
	var tokens []token
	for at := 0; at < len(text); {
		rest := text[at:]
		if skip := blankLength(rest); skip > 0 {
			at += skip
			continue
		}
		t, problem := scanToken(rest)
		if problem != "" {
			return nil, errorAt(text, at, problem)
		}
		t.start, t.end = at, at+t.end
		tokens = append(tokens, t)
		at = t.end
	}
	return append(tokens, token{start: len(text), end: len(text)}), nil
}

// blankLength measures the space or comment that text starts with.
func blankLength(text string) int {
	if r, size := utf8.DecodeRuneInString(text); unicode.IsSpace(r) {
		return size
	}
	if strings.HasPrefix(text, "--") {
		line, _, _ := strings.Cut(text, "\n")
		return len(line)
	}
	if body, ok := strings.CutPrefix(text, "/*"); ok {
		if end := strings.Index(body, "*/"); end >= 0 {
			return end + len("/**/")
		}
	}
	return 0
}

func inWord(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func scanToken(text string) (t token, problem string) {
	first, _ := utf8.DecodeRuneInString(text)
	if number := numberPattern.FindString(text); number != "" {
		if next, _ := utf8.DecodeRuneInString(text[len(number):]); inWord(next) {
			return t, "a number runs into a word; put a name that starts with a digit in backticks"
		}
		return token{kind: numberToken, text: strings.ToUpper(number), end: len(number)}, ""
	}
	switch {
	case first == '\'':
		return scanQuoted(text, stringToken)
	case first == '`':
		return scanQuoted(text, quotedToken)
	case inWord(first):
		word := text[:len(text)-len(strings.TrimLeftFunc(text, inWord))]
		return token{kind: wordToken, text: word, key: strings.ToUpper(word), end: len(word)}, ""
	case strings.HasPrefix(text, "/*"):
		return t, "the comment has no closing */"
	case strings.HasPrefix(text, "=="):
		return t, "write = to compare"
	}
	for _, symbol := range symbols {
		if strings.HasPrefix(text, symbol) {
			return token{kind: symbolToken, text: symbol, key: symbol, end: len(symbol)}, ""
		}
	}
	return t, strayCharacter(first)
}

func scanQuoted(text string, kind tokenKind) (t token, problem string) {
	quote := text[:1]
	for at := 1; ; at++ {
		next := strings.Index(text[at:], quote)
		if next < 0 {
			return t, "there is no closing " + quote
		}
		at += next + 1
		if strings.HasPrefix(text[at:], quote) {
			continue
		}
		if kind == quotedToken && at == len("``") {
			return t, "a name cannot be empty"
		}
		return token{kind: kind, text: strings.ReplaceAll(text[1:at-1], quote+quote, quote), end: at}, ""
	}
}

func strayCharacter(r rune) string {
	const firstWide, lastWide = '！', '～'
	switch {
	case strings.ContainsRune("\"“”‘’", r):
		return "write text in plain single quotes ('text') and names in backticks (`name`)"
	case r == ':':
		return "write CAST(x AS type) to convert a value"
	case r == '.':
		return "name a column alone, without its table; put a name that has a dot in backticks"
	case r == '&':
		return "write AND to join conditions"
	case r >= firstWide && r <= lastWide:
		return fmt.Sprintf("%q is a full-width character; write %q", r, r-firstWide+'!')
	}
	return fmt.Sprintf("%q has no meaning here", r)
}
