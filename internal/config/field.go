package config

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// field is one `key: value` of the file. Its readers report a bad value and
// return zero. They do not repeat the value, in case a password strayed into it.
type field struct {
	*loader
	option *option
	node   *yaml.Node
	at     Position
	args   []string // what stood for each <part> of the option's key
	text   string   // a scalar's text, with references filled in
	filled bool     // text came partly from a reference
}

func (f *field) fail(format string, args ...any) { f.report(f.at, "", format, args...) }

func (f *field) refuse(reason string) { f.fail("is refused: %s", reason) }

func (f *field) ignore(reason string) {
	f.Ignored = append(f.Ignored, Ignored{Position: f.at, Reason: reason})
}

func (f *field) apply() {
	o := f.option
	switch {
	case f.isAbsent():
		if o.required {
			f.fail("has no value; quote one that starts with # or &, and write \"\" for an empty password")
		}
	case o.refused != "":
		f.refuse(o.refused)
	case o.form != nested && f.node.Kind != yaml.ScalarNode:
		f.fail("takes one value, not a list or a map; quote a value that starts with [ or {")
	case o.inert != "":
		f.ignore(o.inert)
	case o.form == nested || f.readScalar():
		o.read(f)
	}
}

func (f *field) isAbsent() bool {
	switch {
	case f.node.Kind != yaml.ScalarNode || f.node.Style&yaml.TaggedStyle != 0:
		return false
	case f.option.form == secret || f.option.form == verbatim:
		return isNull(f.node) && f.node.Value == ""
	}
	return isNull(f.node) || strings.TrimSpace(f.node.Value) == ""
}

var curlyQuoted = regexp.MustCompile(`^[“‘].*[”’]$`)

// readScalar sets text, and reports whether it is fit to use.
func (f *field) readScalar() bool {
	before := len(f.problems)
	if f.node.Style&yaml.TaggedStyle != 0 && f.node.Tag != "!!str" {
		f.fail("starts with !, which YAML reads as a tag; put the value in quotes")
		return false
	}
	if f.option.form == secret && f.node.Anchor != "" && !f.aliased[f.node] {
		f.fail("starts with &, which YAML reads as an anchor; put the value in quotes")
	}
	if f.node.Style == 0 && f.option.form != free && curlyQuoted.MatchString(f.node.Value) {
		f.fail("is in curly quotes; use straight ones")
	}
	f.checkPlaceholders()
	f.text = f.fillReferences(f.node.Value)
	if f.option.form != secret && f.option.form != verbatim {
		if f.text = strings.TrimSpace(f.text); f.text == "" && len(f.problems) == before {
			f.fail("is empty once filled in")
		}
	}
	if strings.ContainsRune(f.text, 0) {
		f.fail("holds a NUL character")
	}
	return len(f.problems) == before
}

const unquotable = "an entry"

// quote shows a part of the value, unless it may be a secret or a neighbouring line that ran into this one.
func (f *field) quote(part string) string {
	if f.filled || strings.ContainsAny(part, " \t\r\n@") || len(part) > 200 {
		return unquotable
	}
	return "`" + part + "`"
}

// list splits the value and drops empty entries.
func (f *field) list(separators string) []string {
	return trimAll(strings.FieldsFunc(f.text, func(r rune) bool { return strings.ContainsRune(separators, r) }))
}

func trimAll(entries []string) []string {
	for i := range entries {
		entries[i] = strings.TrimSpace(entries[i])
	}
	return slices.DeleteFunc(entries, func(entry string) bool { return entry == "" })
}

func (f *field) integer(least, most int) int {
	n, err := strconv.Atoi(f.text)
	if err != nil || n < least || n > most {
		f.fail("must be a whole number from %d to %d", least, most)
		return 0
	}
	return n
}

func (f *field) boolean() bool { return oneOf(f, "true", "false") == "true" }

// oneOf reads a word of a fixed set, in any case.
func oneOf[T ~string](f *field, valid ...T) T { return pick(f, f.text, valid...) }

func pick[T ~string](f *field, word string, valid ...T) T {
	words := make([]string, len(valid))
	for i, v := range valid {
		if words[i] = string(v); strings.EqualFold(word, words[i]) {
			return v
		}
	}
	f.report(f.at, f.nearest(word, words), "must be one of: %s", strings.Join(words, ", "))
	return ""
}

// pickFrom is pick for words that stand for something.
func pickFrom[T any](f *field, word string, meanings map[string]T) T {
	return meanings[pick(f, word, slices.Sorted(maps.Keys(meanings))...)]
}

// events reads a YAML list of schema-change tags.
func (f *field) events() []Event {
	if f.node.Kind != yaml.SequenceNode {
		f.fail("must be a YAML list, such as [drop.column, truncate.table]; Flink reads anything else as an empty list")
		return nil
	}
	var events []Event
	for _, node := range f.node.Content {
		item := *f
		item.at.Line = node.Line
		events = append(events, pickFrom(&item, followAlias(node).Value, eventTags)...)
	}
	slices.Sort(events)
	return slices.Compact(events)
}

// splitOutsideBrackets splits on the commas that no bracket encloses and no backslash escapes.
func splitOutsideBrackets(text string) []string {
	var entries []string
	depth, start := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(depth-1, 0)
		case ',':
			if depth == 0 {
				entries, start = append(entries, text[start:i]), i+1
			}
		}
	}
	return trimAll(append(entries, text[start:]))
}
