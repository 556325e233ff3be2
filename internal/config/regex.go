package config

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

const (
	// maxProgramSize bounds the memory of a file's patterns, since x{999} is a thousand steps.
	maxProgramSize = 2 * maxFileSize
	// programOverhead is what even an empty expression costs, in steps.
	programOverhead = 50
)

var (
	errTooLarge = errors.New("the file's patterns are too large")
	// javaToken is a quotation, an escape, a repeat count, && or one character.
	javaToken  = regexp.MustCompile(`(?s)\\Q.*?(?:\\E|$)|\\[pPx]\{\w*\}|\\.|\{\d+(?:,\d*)?\}|&&|.`)
	lookAround = regexp.MustCompile(`\(\?<?[=!]`)
)

// compiler turns Java regular expressions into Go's, which match in linear time.
type compiler struct {
	spent int
	known map[string]*regexp.Regexp // a long list repeats its database and schema in every entry
}

// compile returns an expression that matches whole names. With fold, it ignores ASCII case.
func (c *compiler) compile(java string, fold bool) (*regexp.Regexp, error) {
	if c.spent > maxProgramSize {
		return nil, errTooLarge
	}
	expr, err := fromJava(java)
	if err != nil {
		return nil, err
	}
	anchored := "(?s)^(?:" + expr + ")$"
	if fold {
		anchored = "(?i)" + anchored
	}
	if re := c.known[anchored]; re != nil {
		return re, nil
	}
	// Parsed alone first, so that "a)|(b" cannot break out of the anchors.
	tree, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		return nil, describeRegexError(java, err)
	}
	if c.spent += programOverhead + programSize(tree); c.spent > maxProgramSize {
		return nil, errTooLarge
	}
	re, err := regexp.Compile(anchored)
	if err != nil {
		return nil, describeRegexError(java, err)
	}
	if c.known == nil {
		c.known = map[string]*regexp.Regexp{}
	}
	c.known[anchored] = re
	return re, nil
}

func programSize(tree *syntax.Regexp) int {
	size := 1 + len(tree.Rune)
	for _, sub := range tree.Sub {
		size += programSize(sub)
	}
	return size * max(1, tree.Min, tree.Max)
}

// fromJava refuses what Go would read otherwise than Java, and keeps letters beyond ASCII from folding.
func fromJava(java string) (string, error) {
	var expr strings.Builder
	inClass := false
	for _, token := range javaToken.FindAllString(java, -1) {
		switch {
		case inClass && (token == "[" || token == "&&"):
			return "", errors.New("a [class] inside a class, or && in one, is not supported")
		case token == "[" || token == "]":
			inClass = token == "["
		case inClass:
		case token == "{":
			return "", errors.New("{ starts no count such as {3}; a comma, as in {1,3}, parts two table patterns")
		case token[0] >= utf8.RuneSelf:
			token = "(?-i:" + token + ")"
		}
		expr.WriteString(token)
	}
	return expr.String(), nil
}

// describeRegexError leaves out the text, which the library's message repeats.
func describeRegexError(java string, err error) error {
	if lookAround.MatchString(java) {
		return errors.New("look-ahead and look-behind are not supported; leave names out with an exclude list, or with an earlier rule")
	}
	if syntaxErr, ok := errors.AsType[*syntax.Error](err); ok {
		return errors.New(string(syntaxErr.Code))
	}
	return errors.New("not a regular expression")
}
