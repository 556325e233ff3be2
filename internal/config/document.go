package config

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// maxDepth is far above the three levels that a pipeline file has.
const maxDepth = 32

// decode returns the root of the file's one YAML document, or reports why there is none.
func (l *loader) decode(data []byte) *yaml.Node {
	whole := Position{File: l.file}
	if len(data) > MaxFileSize {
		l.report(whole, "", "is larger than 1 MiB, the limit for a pipeline file")
		return nil
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return l.checkRoot(root)
		case err != nil:
			l.reportSyntax(data, err)
			return nil
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case root != nil:
			l.report(Position{File: l.file, Line: document.Line}, "", "a second YAML document starts here; a file holds one pipeline")
			return nil
		default:
			root = document.Content[0]
		}
	}
}

func (l *loader) checkRoot(root *yaml.Node) *yaml.Node {
	budget := MaxFileSize
	switch {
	case root == nil:
		l.report(Position{File: l.file}, "", "is empty; it needs `source` and `sink`")
	case !l.fits(root, maxDepth, &budget):
		l.report(Position{File: l.file}, "", "is larger than 1 MiB or deeper than %d levels once its YAML aliases are expanded", maxDepth)
	default:
		return root
	}
	return nil
}

// fits walks a node with its aliases expanded, and gives up once depth or budget is spent.
func (l *loader) fits(node *yaml.Node, depth int, budget *int) bool {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
		l.aliased[node] = true
	}
	*budget -= 1 + len(node.Value)
	if depth == 0 || *budget < 0 {
		return false
	}
	for _, child := range node.Content {
		if !l.fits(child, depth-1, budget) {
			return false
		}
	}
	return true
}

func followAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }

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
