// Package pattern turns the three kinds of text pattern (Java's regular
// expressions, LIKE and SIMILAR TO) into Go's, which match in linear time.
// Its errors do not quote the pattern, which may have come from a row.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
)

// maxLength bounds the time and memory that compiling takes.
const maxLength = 64 << 10

// sets are the classes that Java names and Go lacks, or fills differently.
var sets = map[string]string{
	`\s`:         `\t-\r `,
	`\S`:         `\x00-\x08\x0E-\x1F!-\x{10FFFF}`,
	`\v`:         `\n-\r\x{85}\x{2028}\x{2029}`,
	`\h`:         ` \t\x{A0}\x{1680}\x{180E}\x{2000}-\x{200A}\x{202F}\x{205F}\x{3000}`,
	`\e`:         `\x1B`,
	`\p{Lower}`:  `[:lower:]`,
	`\p{Upper}`:  `[:upper:]`,
	`\p{ASCII}`:  `[:ascii:]`,
	`\p{Alpha}`:  `[:alpha:]`,
	`\p{Digit}`:  `[:digit:]`,
	`\p{Alnum}`:  `[:alnum:]`,
	`\p{Punct}`:  `[:punct:]`,
	`\p{Graph}`:  `[:graph:]`,
	`\p{Print}`:  `[:print:]`,
	`\p{Blank}`:  `[:blank:]`,
	`\p{Cntrl}`:  `[:cntrl:]`,
	`\p{XDigit}`: `[:xdigit:]`,
	`\p{Space}`:  `[:space:]`,
}

// javaToken is quoted text, an escape, the start of a class, or one character.
var javaToken = regexp.MustCompile(`(?s)\\Q.*?(?:\\E|$)|\\u[0-9a-fA-F]{4}|\\[pP]\{\w*\}|\\.|\[\^?\]?|&&|.`)

var dotAllFlag = regexp.MustCompile(`\(\?[a-zA-Z]*s`)

// Java compiles a Java regular expression. What Go cannot match in the same way is an error.
func Java(text string) (*regexp.Regexp, error) {
	if len(text) > maxLength {
		return nil, errTooLong
	}
	var out strings.Builder
	inClass, dotAll := false, dotAllFlag.MatchString(text)
	for _, token := range javaToken.FindAllString(text, -1) {
		set, isSet := sets[token]
		if name, negated := strings.CutPrefix(token, `\P`); negated {
			set, isSet = sets[`\p`+name]
			set = strings.Replace(set, "[:", "[:^", 1)
		}
		switch {
		case isSet && inClass:
			token = set
		case isSet:
			token = "[" + set + "]"
		case strings.HasPrefix(token, `\u`) && len(token) > len(`\u`):
			token = `\x{` + token[len(`\u`):] + `}`
		case strings.HasPrefix(token, `\p{Is`) || strings.HasPrefix(token, `\P{Is`):
			token = strings.Replace(token, "{Is", "{", 1)
		case len(token) == 2 && token[0] == '\\' && token[1] >= '1' && token[1] <= '9':
			return nil, errors.New("the regular expression has a back-reference, which is not supported")
		case inClass && (token[0] == '[' || token == "&&"):
			return nil, errors.New(`the regular expression has [ or && inside [...], which is not supported; write \[ for a bracket`)
		case token == "." && !inClass && !dotAll:
			token = `[^\n\r\x{85}\x{2028}\x{2029}]` // Go's dot stops only at \n
		case token[0] == '[':
			inClass = true
		case token == "]":
			inClass = false
		}
		out.WriteString(token)
	}
	return compile(out.String())
}

var errTooLong = fmt.Errorf("the pattern is longer than %d KiB", maxLength>>10)

func compile(text string) (*regexp.Regexp, error) {
	re, err := regexp.Compile(text)
	if err != nil {
		return nil, describe(err)
	}
	return re, nil
}

func describe(err error) error {
	cause := "it is not valid"
	if problem, ok := errors.AsType[*syntax.Error](err); ok {
		cause = problem.Code.String()
	}
	return fmt.Errorf("the pattern cannot be used (%s); look-around, possessive quantifiers and counts above 1000 are not supported", cause)
}

// CanDiffer reports whether Java may match otherwise: at a $, or where a match is empty.
func CanDiffer(re *regexp.Regexp) bool {
	return strings.Contains(re.String(), "$") || re.MatchString("")
}
