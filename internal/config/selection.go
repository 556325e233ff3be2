package config

import (
	"regexp"
	"slices"
	"strings"

	"walrock/internal/change"
)

// selection is a list of selectors. A file may list thousands of tables, and each look at
// the catalog asks about every table, so the entries that are plain names are looked up.
type selection struct {
	all    []Pattern
	byName map[change.TableName][]Pattern // in lower case
	others []Pattern
}

func (s *selection) add(p Pattern) {
	s.all = append(s.all, p)
	parts := selectorParts(p.Text)
	last := len(parts) - 1
	if last == 0 || !isPlainName(parts[last-1]) || !isPlainName(parts[last]) {
		s.others = append(s.others, p)
		return
	}
	if s.byName == nil {
		s.byName = map[change.TableName][]Pattern{}
	}
	name := foldedName(parts[last-1], parts[last])
	s.byName[name] = append(s.byName[name], p)
}

func (s *selection) matches(table change.TableName) bool {
	matches := func(p Pattern) bool { return p.Matches(table) }
	return slices.ContainsFunc(s.byName[foldedName(table.Schema, table.Name)], matches) || slices.ContainsFunc(s.others, matches)
}

func isPlainName(part string) bool { return regexp.QuoteMeta(part) == part }

func foldedName(schema, name string) change.TableName {
	return change.TableName{Schema: strings.Map(lowerASCII, schema), Name: strings.Map(lowerASCII, name)}
}
