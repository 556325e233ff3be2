package config

import (
	"slices"
	"strings"

	"walrock/internal/change"
)

// Unmatched returns each entry of `tables`, `tables.exclude`, a route or a transform
// that matches none of the database's tables, with a spelling that would match one.
func (c *Config) Unmatched(tables []change.TableName) []Problem {
	var problems []Problem
	check := func(patterns []Pattern, threeParts bool) {
		for _, p := range patterns {
			if !slices.ContainsFunc(tables, p.Matches) {
				problems = append(problems, Problem{p.Position, "`" + p.Text + "` matches no table", c.respell(p, threeParts, tables)})
			}
		}
	}
	check(c.Source.tables.all, true)
	check(c.Source.excluded.all, true)
	for _, route := range c.Routes {
		check(route.Source, c.Source.IncludeDatabase)
	}
	for _, transform := range c.Transforms {
		check(transform.source.all, c.Source.IncludeDatabase)
	}
	return byLine(problems)
}

// respell tries the usual mistakes, which are the wrong number of parts and a bare *, and then the nearest table.
func (c *Config) respell(p Pattern, threeParts bool, tables []change.TableName) string {
	prefix := ""
	if threeParts {
		prefix = c.Source.Database + "."
	}
	text := withWildcards(p.Text)
	switch parts := selectorParts(text); len(parts) {
	case 1:
		text = "public." + text
	case 3:
		_, text, _ = strings.Cut(strings.ReplaceAll(text, `\.`, separator), ".")
		text = strings.ReplaceAll(text, separator, `\.`)
	}
	compile := new(compiler).selector
	if p.whole != nil {
		compile = new(compiler).routePattern
	}
	if retry, err := compile(prefix+text, p.view); err == nil && slices.ContainsFunc(tables, retry.Matches) {
		return prefix + text
	}
	spellings := make([]string, len(tables))
	for i, table := range tables {
		spellings[i] = Literal(table.Schema) + "." + Literal(table.Name)
	}
	if near := nearest(text, spellings); near != "" {
		return prefix + near
	}
	return ""
}

// HasColumnRules reports whether the file excludes, includes or disguises any column.
func (c *Config) HasColumnRules() bool { return len(c.Source.columnRules) > 0 }

// UnmatchedColumns returns each entry of a debezium.column option that matches none of
// these columns. A mask that misses its column lets the values through.
func (c *Config) UnmatchedColumns(columns map[change.TableName][]string) []Problem {
	var ids []string
	for table, names := range columns {
		for _, name := range names {
			ids = append(ids, columnID(table, name))
		}
	}
	slices.Sort(ids)
	var problems []Problem
	for _, rule := range c.Source.columnRules {
		for _, entry := range rule.entries {
			if !slices.ContainsFunc(ids, entry.re.MatchString) {
				meant := strings.TrimPrefix(strings.ReplaceAll(entry.text, `\.`, "."), c.Source.Database+".")
				problems = append(problems, Problem{rule.Position, "`" + entry.text + "` matches no schema.table.column", nearest(meant, ids)})
			}
		}
	}
	return byLine(problems)
}
