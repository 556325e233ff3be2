package config

import (
	"regexp"
	"slices"
	"strings"

	"walrock/internal/change"
)

// Route sends the tables that it matches to a sink table.
type Route struct {
	// Source has each entry of source-table, or all as one if a group spans them.
	Source        []Pattern
	SinkTable     Text
	ReplaceSymbol string

	joined   Pattern
	template string // sink-table for Regexp.Expand, with a separator between its parts
}

func routeOptions() []option {
	route := func(f *field) *Route { return &f.Routes[len(f.Routes)-1] }
	return []option{
		{key: "source-table", required: true, read: func(f *field) { route(f).readSource(f) }},
		{key: "replace-symbol", form: verbatim, read: func(f *field) { route(f).ReplaceSymbol = f.text }},
		{key: "sink-table", form: free, required: true, read: func(f *field) { route(f).readSink(f) }},
		{key: "description", form: free, read: onlyALabel},
	}
}

func (r *Route) readSource(f *field) {
	entries := f.list(",")
	if len(entries) == 0 {
		f.fail("names no table")
		return
	}
	joined, err := f.regexes.routePattern(strings.Join(entries, "|"), &f.Source)
	if err != nil {
		f.failPattern(f.text, err)
		return
	}
	joined.Text, joined.Position = f.text, f.at
	r.joined = joined
	for _, entry := range entries {
		p, err := f.regexes.routePattern(entry, &f.Source)
		if err != nil {
			r.Source = []Pattern{joined}
			return
		}
		p.Position = f.at
		r.Source = append(r.Source, p)
	}
}

var unreplaced = regexp.MustCompile(`<[^<>]*>`)

func (r *Route) readSink(f *field) {
	r.SinkTable = Text{Value: f.text, Position: f.at}
	var err error
	sample := r.replaceSymbol("t")
	if r.ReplaceSymbol == "" && r.joined.whole != nil {
		r.template, err = expandTemplate(f.text, r.joined.whole)
	}
	switch symbol := unreplaced.FindString(sample); {
	case err != nil:
		f.fail("%v", err)
	case symbol != "":
		f.fail("holds the unfilled placeholder %s; fill it in, or name it in replace-symbol to mean the source table's name", f.quote(symbol))
	case r.ReplaceSymbol != "" || !strings.Contains(f.text, "$"): // otherwise a group may bring dots of its own
		if _, ok := sinkName(sample); !ok {
			f.fail("must be database.table")
		}
	}
}

// replaceSymbol returns sink-table, with separators, for a source table of this name.
func (r *Route) replaceSymbol(name string) string {
	pieces := []string{r.SinkTable.Value}
	if r.ReplaceSymbol != "" {
		pieces = strings.Split(r.SinkTable.Value, r.ReplaceSymbol)
	}
	for i := range pieces {
		pieces[i] = strings.ReplaceAll(pieces[i], ".", separator)
	}
	return strings.Join(pieces, name)
}

// sinkName takes the last two of two or three parts.
func sinkName(separated string) (change.TableName, bool) {
	parts := strings.Split(separated, separator)
	if len(parts) == 3 {
		parts = parts[1:]
	}
	if len(parts) != 2 || slices.Contains(parts, "") {
		return change.TableName{}, false
	}
	return change.TableName{Schema: parts[0], Name: parts[1]}, true
}

// target is where the route sends a table that it matches.
func (r *Route) target(table change.TableName) (change.TableName, error) {
	separated := r.replaceSymbol(table.Name)
	if r.ReplaceSymbol == "" {
		re, id := r.joined.whole, strings.Join(r.joined.view.id(table), separator)
		// Groups line up with the real parts, if they can, before a dot inside a name is taken for a separator.
		groups := re.FindStringSubmatchIndex(strings.NewReplacer(".", "\x01", separator, ".").Replace(id))
		if groups == nil {
			groups = re.FindStringSubmatchIndex(strings.ReplaceAll(id, separator, "."))
		}
		separated = string(re.ExpandString(nil, r.template, id, groups))
	}
	name, ok := sinkName(separated)
	if !ok {
		return name, r.SinkTable.Position.Errorf("sends %s to %q, which is not database.table", table, strings.ReplaceAll(separated, separator, "."))
	}
	return name, nil
}

// Targets returns the sink tables of a source table, in the order of the routes and
// each once. A partition has several names, root first and leaf last: a route uses the
// first that it matches. With no matching route, the target is the first name.
// If partitions are kept separate, only the leaf's name counts.
func (c *Config) Targets(names ...change.TableName) ([]change.TableName, error) {
	if c.Source.Partitions == PartitionsSeparate && len(names) > 1 {
		names = names[len(names)-1:]
	}
	var targets []change.TableName
	for i := range c.Routes {
		route := &c.Routes[i]
		matched := slices.IndexFunc(names, route.joined.Matches)
		if matched < 0 {
			continue
		}
		target, err := route.target(names[matched])
		if err != nil {
			return nil, err
		}
		if !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
		if c.Pipeline.FirstRouteOnly {
			break
		}
	}
	if len(targets) == 0 && len(names) > 0 {
		targets = append(targets, names[0])
	}
	return targets, nil
}
