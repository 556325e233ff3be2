package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"go.yaml.in/yaml/v3"
)

// maxFileSize is the most bytes of a pipeline file, also with its aliases and references filled in.
const maxFileSize = 1 << 20

// Load reads the pipeline file at path. Its error is always an *Error.
func Load(path string) (*Config, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, Position{File: path}.Errorf("cannot read the pipeline file: %v", err)
	}
	return Parse(path, data)
}

// readFile stops one byte past maxFileSize, so the caller can tell that there was more.
func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	return data, withoutPath(err)
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Parse reads a pipeline file's bytes. Messages call it file, and relative
// ${file:PATH} references start from its directory. The error is always an *Error.
func Parse(file string, data []byte) (*Config, error) {
	l := &loader{Config: defaults(), file: file, aliased: map[*yaml.Node]bool{}}
	if root := l.decode(data); root != nil {
		l.readBlock(topBlock, root, Position{File: file})
		if len(l.problems) > 0 {
			l.findTypingSlips(data, lookAlikeSlips)
		}
	}
	if len(l.problems) > 0 {
		return nil, &Error{Problems: byLine(l.problems)}
	}
	slices.SortStableFunc(l.Ignored, func(a, b Ignored) int { return cmp.Compare(a.Line, b.Line) })
	return l.Config, nil
}

// loader is a Config in the making.
type loader struct {
	*Config
	file     string
	problems []Problem
	regexes  compiler
	aliased  map[*yaml.Node]bool // the nodes that an alias points to
	filledIn int                 // bytes that references have brought in

	// What one option leaves for a later one.
	schemaChangesOff bool
	optionsDelimiter string
}

func (l *loader) report(at Position, suggestion, format string, args ...any) {
	l.problems = append(l.problems, Problem{Position: at, Message: fmt.Sprintf(format, args...), Suggestion: suggestion})
}

// readBlock reads a map's options in the order of the block's table, so that
// the file's order never matters and an option can rely on those before it.
func (l *loader) readBlock(b block, node *yaml.Node, at Position) {
	if node.Kind != yaml.MappingNode {
		l.report(at, "", "expected lines of `key: value`, such as `%s:`", options[b][0].key)
		return
	}
	fields, misspelt := l.collectFields(b, node)
	for i := range options[b] {
		o := &options[b][i]
		for _, f := range fields[o] {
			f.apply()
		}
		if o.required && len(fields[o]) == 0 && !misspelt[o.key] {
			l.report(Position{File: l.file, Line: at.Line, Key: b.qualify(o.key)}, "", "is required")
		}
	}
}

// collectFields sorts a map's entries by option. It also returns the keys that unknown ones were probably meant as.
func (l *loader) collectFields(b block, node *yaml.Node) (fields map[*option][]*field, misspelt map[string]bool) {
	fields, misspelt = map[*option][]*field{}, map[string]bool{}
	seen := map[string]*field{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := followAlias(pair[0]).Value, followAlias(pair[1])
		at := Position{File: l.file, Line: pair[0].Line}
		o, args := b.find(key)
		if o == nil {
			if node.Style&yaml.FlowStyle != 0 && isNull(value) {
				// In {password: a,b}, YAML takes b for a key.
				l.report(at, "", "a key has no value; inside {…}, quote any value that holds a comma")
				continue
			}
			misspelt[l.reportUnknownKey(b, key, value, at)] = true
			continue
		}
		at.Key = b.qualify(printableKey(key))
		f := &field{loader: l, option: o, node: value, at: at, args: args}
		if earlier := seen[key]; earlier != nil {
			f.replace(earlier, b)
			continue
		}
		seen[key] = f
		fields[o] = append(fields[o], f)
	}
	return fields, misspelt
}

// replace lets the last of two equal keys win, as in Flink, unless that would drop a rule about data.
func (f *field) replace(earlier *field, b block) {
	if f.option.once || b == topBlock || b == routeBlock || b == transformBlock {
		f.fail("is also on line %d, and only one could count; merge them", earlier.at.Line)
		return
	}
	earlier.ignore(fmt.Sprintf("line %d sets it again", f.at.Line))
	*earlier = *f
}

// readRules reads a list of routes or transforms, calling add before each.
func (f *field) readRules(b block, add func()) {
	if f.node.Kind != yaml.SequenceNode {
		f.fail("expected a list; start each rule with `- source-table:`")
		return
	}
	for _, item := range f.node.Content {
		add()
		f.readBlock(b, followAlias(item), Position{File: f.file, Line: item.Line, Key: string(b)})
	}
}
