package config

import (
	"errors"
	"regexp"
	"strings"

	"walrock/internal/change"
)

// separator holds a dot's place while other dots mean something else. No name or value has a NUL.
const separator = "\x00"

// Pattern is one entry of `tables`, `tables.exclude` or a rule's `source-table`.
type Pattern struct {
	Text     string
	Position Position

	view  *Source          // says how a table's id is made
	parts []*regexp.Regexp // a selector: one for each part of the name
	whole *regexp.Regexp   // a route's pattern: one for the dotted id
}

// Matches reports whether the entry names a table.
func (p Pattern) Matches(table change.TableName) bool {
	id := p.view.id(table)
	if p.whole != nil {
		return p.whole.MatchString(strings.Join(id, "."))
	}
	// Parts line up from the right, and a database that the id lacks is not looked at.
	extra := len(p.parts) - len(id)
	if extra < 0 {
		return false
	}
	for i, name := range id {
		if !p.parts[extra+i].MatchString(name) {
			return false
		}
	}
	return true
}

// selectorParts splits on bare dots, and turns each \. into "any character".
func selectorParts(entry string) []string {
	parts := strings.Split(strings.ReplaceAll(entry, `\.`, separator), ".")
	for i := range parts {
		parts[i] = strings.ReplaceAll(parts[i], separator, ".")
	}
	return parts
}

func (c *compiler) selector(entry string, view *Source) (Pattern, error) {
	p := Pattern{Text: entry, view: view}
	parts := selectorParts(entry)
	if len(parts) > 3 && strings.ContainsAny(entry, "，；; ") {
		return p, errors.New("entries are parted by ASCII commas, not by full-width commas, semicolons or spaces")
	}
	if len(parts) > 3 {
		return p, errors.New(`it has more parts than database.schema.table; a bare dot parts names, and \. is any character`)
	}
	for _, part := range parts {
		re, err := c.compile(part, true)
		if err != nil {
			return p, err
		}
		p.parts = append(p.parts, re)
	}
	return p, nil
}

// routeDots swaps the two dots: in a route, \. is any character and a bare one is itself.
var routeDots = strings.NewReplacer(`\.`, ".", ".", `\.`)

func (c *compiler) routePattern(text string, view *Source) (Pattern, error) {
	re, err := c.compile(routeDots.Replace(text), false)
	return Pattern{Text: text, view: view, whole: re}, err
}

// selectors reads a comma list of selectors.
func (f *field) selectors(view *Source) (list selection) {
	entries := f.list(",")
	if len(entries) == 0 {
		f.fail("names no table")
	}
	for _, entry := range entries {
		p, err := f.regexes.selector(entry, view)
		if err != nil {
			if f.failPattern(entry, err); errors.Is(err, errTooLarge) {
				break
			}
			continue
		}
		p.Position = f.at
		list.add(p)
	}
	return list
}

func (f *field) failPattern(entry string, err error) {
	suggestion := ""
	if meant := withWildcards(entry); meant != entry && f.quote(entry) != unquotable {
		suggestion = meant
	}
	f.report(f.at, suggestion, "%s is not a valid pattern: %v", f.quote(entry), err)
}

// withWildcards rewrites a part that is the * of a shell, or the .* of other regular expressions, as \.*
func withWildcards(entry string) string {
	parts := strings.Split(strings.NewReplacer(`\.`, separator, "..*", ".*").Replace(entry), ".")
	for i, part := range parts {
		if part == "*" {
			parts[i] = `\.*`
		}
	}
	// A star after database.schema.table was meant to lengthen the table's name.
	if len(parts) == 4 && parts[3] == `\.*` {
		parts = append(parts[:2], parts[2]+parts[3])
	}
	return strings.ReplaceAll(strings.Join(parts, "."), separator, `\.`)
}

// id is the name that patterns see: schema and table, after the database if the file asks for it.
func (s *Source) id(table change.TableName) []string {
	if s.IncludeDatabase {
		return []string{s.Database, table.Schema, table.Name}
	}
	return []string{table.Schema, table.Name}
}

// Commas, spaces and backslashes mean something around an entry, so they go by their codes.
var byCode = strings.NewReplacer(`\\`, `\x5c`, ",", `\x2c`, " ", `\x20`)

// Literal writes a name as a pattern that matches just that.
func Literal(name string) string { return byCode.Replace(regexp.QuoteMeta(name)) }
