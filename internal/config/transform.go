package config

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"walrock/internal/change"
)

// Transform reshapes the tables that it matches.
type Transform struct {
	source selection

	Projection Text
	Filter     Text
	SoftDelete bool

	// These name columns of the projection.
	PrimaryKeys   Columns
	PartitionKeys Columns
	SortKey       Columns
	// PartitionUnit is the unit of a date_trunc around the one partition key, or empty.
	PartitionUnit string

	Buckets      int               // zero when unset
	TableOptions map[string]string // StarRocks properties, by lower-case name
}

// Columns is a list of column names, without backticks. An absent one has no Names.
type Columns struct {
	Names    []string
	Position Position
}

// TransformFor returns the first rule that matches any of a table's names, or nil.
func (c *Config) TransformFor(names ...change.TableName) *Transform {
	for i := range c.Transforms {
		t := &c.Transforms[i]
		if slices.ContainsFunc(names, t.source.matches) {
			return t
		}
	}
	return nil
}

// Layout lays a transform's settings for a new table over the sink's. The transform may be nil.
func (c *Config) Layout(t *Transform) change.Layout {
	layout := change.Layout{Buckets: c.Sink.Buckets, Properties: maps.Clone(c.Sink.TableProperties)}
	if t == nil {
		return layout
	}
	maps.Copy(layout.Properties, t.TableOptions)
	layout.Buckets = cmp.Or(t.Buckets, layout.Buckets)
	layout.SortKey = slices.Clone(t.SortKey.Names)
	layout.PartitionBy = slices.Clone(t.PartitionKeys.Names)
	if t.PartitionUnit != "" {
		layout.PartitionBy[0] = "date_trunc('" + t.PartitionUnit + "', `" + layout.PartitionBy[0] + "`)"
	}
	return layout
}

func transformOptions() []option {
	rule := func(f *field) *Transform { return &f.Transforms[len(f.Transforms)-1] }
	return []option{
		{key: "source-table", required: true, read: func(f *field) { rule(f).source = f.selectors(&f.Source) }},
		{key: "projection", form: free, read: func(f *field) { rule(f).Projection = Text{f.text, f.at} }},
		{key: "filter", form: free, read: func(f *field) { rule(f).Filter = Text{f.text, f.at} }},
		{key: "primary-keys", read: func(f *field) { rule(f).PrimaryKeys = f.columns(f.text) }},
		{key: "partition-keys", read: func(f *field) { rule(f).readPartitionKeys(f) }},
		{key: "walrock.sort-key", read: func(f *field) { rule(f).SortKey = f.columns(f.text) }},
		{key: "table-options.delimiter", form: verbatim, read: func(f *field) { f.optionsDelimiter = cmp.Or(f.text, ",") }},
		{key: "table-options", form: free, read: func(f *field) { rule(f).readTableOptions(f) }},
		{key: "converter-after-transform", read: func(f *field) { rule(f).SoftDelete = oneOf(f, "SOFT_DELETE") != "" }},
		{key: "description", form: free, read: onlyALabel},
	}
}

var (
	columnName = regexp.MustCompile("^\\s*(?:`([^`]+)`|([^`,()'\"，]*[^`,()'\"，\\s]))\\s*(?:,|$)")
	dateTrunc  = regexp.MustCompile(`(?is)^date_trunc\s*\(\s*['"](\w*)['"]\s*,(.*)\)$`)
)

func (f *field) columns(text string) Columns {
	columns := Columns{Position: f.at}
	seen := map[string]bool{}
	for len(columns.Names) == 0 || strings.TrimSpace(text) != "" {
		parts := columnName.FindStringSubmatch(text)
		if parts == nil {
			f.fail("must be column names with ASCII commas between; put an unusual name in backticks")
			break
		}
		name := parts[1] + parts[2]
		if seen[name] {
			f.fail("names %s twice", f.quote(name))
		}
		seen[name] = true
		columns.Names, text = append(columns.Names, name), text[len(parts[0]):]
	}
	return columns
}

func (t *Transform) readPartitionKeys(f *field) {
	parts := dateTrunc.FindStringSubmatch(f.text)
	switch {
	case parts != nil:
		t.PartitionUnit = pick(f, parts[1], "hour", "day", "week", "month", "year")
		if t.PartitionKeys = f.columns(parts[2]); len(t.PartitionKeys.Names) > 1 {
			f.fail("date_trunc takes one column")
		}
	case strings.HasSuffix(f.text, ")"):
		f.fail("must be column names, or one expression like date_trunc('day', created_at)")
	default:
		t.PartitionKeys = f.columns(f.text)
	}
}

func (t *Transform) readTableOptions(f *field) {
	t.TableOptions = map[string]string{}
	for i, entry := range trimAll(strings.Split(f.text, f.optionsDelimiter)) {
		name, value, found := strings.Cut(entry, "=")
		item := *f
		name, item.text = strings.TrimSpace(name), strings.TrimSpace(value)
		switch {
		case !found:
			f.fail("entry %d must be name=value; if a value holds commas, set table-options.delimiter", i+1)
		case name == "comment":
			f.ignore("comment is not a property of a StarRocks table")
		case name == bucketsKey:
			t.Buckets = item.integer(1, maxInt)
		default:
			f.setProperty(t.TableOptions, strings.TrimPrefix(name, propertyPrefix), item.text)
		}
	}
}
