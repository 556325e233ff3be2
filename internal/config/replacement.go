package config

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// replacementToken is an escape, a group by name or number, or a character that needs care.
var replacementToken = regexp.MustCompile(`(?s)\\.?|\$\{\w+\}|\$\d*|\.`)

// expandTemplate translates a Java replacement text, where $1_x is group 1 and "_x", into Go's.
func expandTemplate(java string, re *regexp.Regexp) (template string, err error) {
	literal := strings.NewReplacer("$", "$$", ".", separator)
	template = replacementToken.ReplaceAllStringFunc(java, func(token string) string {
		if token == `\` || token == "$" {
			err = errors.New(`has a lone $ or \; write a group as $1 or ${name}, and a dollar sign as \$`)
			return ""
		}
		if token[0] != '$' {
			return literal.Replace(strings.TrimPrefix(token, `\`))
		}
		group, rest := findGroup(token[1:], re)
		if group < 0 {
			err = fmt.Errorf("uses a group that source-table, with %d, does not have", re.NumSubexp())
		}
		return "${" + strconv.Itoa(group) + "}" + rest
	})
	return template, err
}

// findGroup reads {name}, or as many digits as still make a group's number. It returns -1 if there is none.
func findGroup(text string, re *regexp.Regexp) (group int, rest string) {
	if text[0] == '{' {
		return re.SubexpIndex(strings.Trim(text, "{}")), ""
	}
	group = -1
	for ; text != ""; text = text[1:] {
		longer := max(group, 0)*10 + int(text[0]-'0')
		if longer > re.NumSubexp() {
			break
		}
		group = longer
	}
	return group, text
}
