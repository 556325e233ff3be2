package config

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

var syntaxError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?([^']*(?:'.'[^']*)*)`)

// reportSyntax adds our own account of any slip, since the parser often blames a neighbouring line.
func (l *loader) reportSyntax(data []byte, err error) {
	// The parser quotes single characters that it expected, and the name of an unknown
	// alias, which is a password that starts with *.
	parts := syntaxError.FindStringSubmatch(err.Error())
	message := strings.TrimSpace(parts[2])
	if strings.HasPrefix(message, "unknown anchor") {
		message = "unknown alias"
		l.findTypingSlips(data, []slip{slipLike(linePrefix+`: +\*\w`, "has a value that starts with *; unless it is an alias, put it in quotes")})
	}
	if strings.Contains(message, "UTF-8") {
		l.findTypingSlips(data, []slip{{func(line []byte) bool { return !utf8.Valid(line) }, "is not UTF-8; save the file as UTF-8"}})
	}
	l.findTypingSlips(data, lookAlikeSlips)
	l.findTypingSlips(data, syntaxSlips)
	line, _ := strconv.Atoi(parts[1]) // zero when the parser names none
	l.report(Position{File: l.file, Line: line}, "", "not valid YAML: %s", message)
}

// slip is a common way to mistype a line of YAML.
type slip struct {
	found   func(line []byte) bool
	message string
}

const linePrefix = `^[ \t]*(?:- +)?[\w.-]+`

func slipLike(pattern, message string) slip { return slip{regexp.MustCompile(pattern).Match, message} }

// slipAfterKey looks only after a real option, so that a line of a long expression is not blamed.
func slipAfterKey(pattern, message string) slip {
	re := regexp.MustCompile(`^[ \t]*(?:- +)?([\w.-]+)` + pattern)
	return slip{func(line []byte) bool {
		parts := re.FindSubmatch(line)
		return parts != nil && slices.ContainsFunc(blocks, func(b block) bool {
			o, _ := b.find(string(parts[1]))
			return o != nil
		})
	}, message}
}

// lookAlikeSlips may leave valid YAML that means something else.
var lookAlikeSlips = []slip{
	slipLike(linePrefix+` *：`, "has a full-width colon (：); type an ASCII colon and a space"),
	slipLike(`^(?: *|`+linePrefix+`:)[\x{a0}\x{3000}]`, "has a no-break or full-width space; type ordinary spaces"),
}

var syntaxSlips = []slip{
	slipLike(`^ *\t`, "is indented with a tab; YAML needs spaces"),
	slipLike("^```", "is a Markdown fence; remove it"),
	slipAfterKey(`:[^\s\x{a0}\x{3000}]`, "needs a space after the colon"),
	slipAfterKey(` *=`, "has = after its key; YAML needs `key: value`"),
	slipLike(linePrefix+": +[@%`]", "has a value that starts with @, % or a backtick; put the value in quotes"),
	slipLike(`^[ \t]*(?:- +)?projection: +\*(?:[\s,]|$)`, `has a value that starts with *; write \* or put the value in quotes`),
	slipLike(linePrefix+`: +[^'"#{\[\s][^#]*: `, "has a value that holds a colon and a space; put the value in quotes"),
	slipLike(linePrefix+`: +"[^"\\]*\\[.*d]`, "has a backslash inside double quotes; use single quotes or none"),
}

func (l *loader) findTypingSlips(data []byte, slips []slip) {
	number := 0
	for line := range bytes.Lines(bytes.TrimPrefix(data, []byte("\ufeff"))) {
		number++
		for _, s := range slips {
			if s.found(line) {
				l.report(Position{File: l.file, Line: number}, "", "the line %s", s.message)
			}
		}
	}
}
