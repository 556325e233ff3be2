package starrocks

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"walrock/internal/change"
)

// CreateStatement is the CREATE TABLE for a primary-key table, key columns first.
// The layout's sort key wins over the table's.
func CreateStatement(table change.SinkTable, layout change.Layout) (string, error) {
	if err := checkTable(table.Name); err != nil {
		return "", err
	}
	if len(table.Key) == 0 {
		return "", failure(Invalid, "the table has no primary key")
	}
	key, err := ownSpelling(&table, "primary key", table.Key)
	if err != nil {
		return "", err
	}
	definitions, err := columnDefinitions(&table, key)
	if err != nil {
		return "", err
	}
	lines := []string{
		"CREATE TABLE IF NOT EXISTS " + quoteTable(table.Name) + " (\n  " + strings.Join(definitions, ",\n  ") + "\n)",
		"PRIMARY KEY (" + list(key, QuoteName) + ")",
	}
	if len(layout.PartitionBy) > 0 {
		partition, err := partitionExpression(&table, key, layout.PartitionBy)
		if err != nil {
			return "", err
		}
		lines = append(lines, "PARTITION BY "+partition)
	}
	distribution := "DISTRIBUTED BY HASH (" + list(key, QuoteName) + ")"
	if layout.Buckets > 0 {
		distribution += fmt.Sprintf(" BUCKETS %d", layout.Buckets)
	}
	lines = append(lines, distribution)

	if len(layout.SortKey) == 0 {
		layout.SortKey = table.SortKey
	}
	sortKey, err := ownSpelling(&table, "sort key", layout.SortKey)
	if err != nil {
		return "", err
	}
	if len(sortKey) > 0 && !slices.Equal(sortKey, key) {
		lines = append(lines, "ORDER BY ("+list(sortKey, QuoteName)+")")
	}
	if len(layout.Properties) > 0 {
		property := func(name string) string { return quoteText(name) + " = " + quoteText(layout.Properties[name]) }
		lines = append(lines, "PROPERTIES ("+list(slices.Sorted(maps.Keys(layout.Properties)), property)+")")
	}
	return strings.Join(lines, "\n"), nil
}

// ownSpelling spells names as the table does, since ORDER BY alone minds their case.
func ownSpelling(table *change.SinkTable, role string, names []string) ([]string, error) {
	spelled := make([]string, len(names))
	for i, name := range names {
		column := table.Column(name)
		if column == nil {
			return nil, failure(Invalid, "the %s names %q, which is not a column of the table", role, name)
		}
		if slices.Contains(spelled, column.Name) {
			return nil, failure(Invalid, "the %s names %q twice", role, name)
		}
		spelled[i] = column.Name
	}
	return spelled, nil
}

func columnDefinitions(table *change.SinkTable, key []string) ([]string, error) {
	definitions := make([]string, len(key), max(len(key), len(table.Columns)))
	seen := map[string]string{}
	for _, column := range table.Columns {
		if err := checkNewColumn(column); err != nil {
			return nil, err
		}
		folded := strings.ToLower(column.Name)
		if twin, ok := seen[folded]; ok {
			return nil, failure(Invalid, "to StarRocks the columns %q and %q are the same", twin, column.Name).withFix("give one another name")
		}
		seen[folded] = column.Name
		if at := slices.Index(key, column.Name); at >= 0 {
			column.NotNull = true
			definitions[at] = newColumnDefinition(column)
		} else {
			definitions = append(definitions, newColumnDefinition(column))
		}
	}
	return definitions, nil
}

func checkNewColumn(column change.SinkColumn) error {
	if column.Generated {
		return failure(Invalid, "the column %q is generated, and walrock does not know from what", column.Name)
	}
	if err := CheckColumnName(column.Name); err != nil {
		return err
	}
	return checkType(column.Type)
}

// newColumnDefinition keeps " out of the comment, where it would break SHOW CREATE TABLE.
func newColumnDefinition(column change.SinkColumn) string {
	column.Comment = strings.ReplaceAll(column.Comment, `"`, "'")
	return columnDefinition(column)
}

func defaultsToNow(column change.SinkColumn) bool {
	return column.Type.Kind == change.SinkDatetime && column.Default != nil && *column.Default == "CURRENT_TIMESTAMP"
}

func columnDefinition(column change.SinkColumn) string {
	text := QuoteName(column.Name) + " " + column.Type.String()
	if column.NotNull {
		text += " NOT"
	}
	text += " NULL"
	switch {
	case column.Default == nil:
	case defaultsToNow(column):
		text += " DEFAULT CURRENT_TIMESTAMP"
	default:
		text += " DEFAULT " + quoteText(*column.Default)
	}
	if column.Comment != "" {
		text += " COMMENT " + quoteText(column.Comment)
	}
	return text
}

var dateTrunc = regexp.MustCompile(`(?i)^\s*date_trunc\s*\(\s*['"](hour|day|week|month|year)['"]\s*,` + "\\s*(`[^`]+`|[\\pL\\pN_$]+)\\s*" + `\)\s*$`)

// partitionExpression writes the expression anew from its parts.
func partitionExpression(table *change.SinkTable, key, by []string) (string, error) {
	opening, names := "(", by
	if len(by) == 1 && table.Column(by[0]) == nil {
		m := dateTrunc.FindStringSubmatch(by[0])
		if m == nil {
			return "", failure(Invalid, "cannot partition by %q", by[0]).
				withFix("use key columns, or date_trunc('day', column) with hour, day, week, month or year")
		}
		opening, names = "date_trunc('"+strings.ToLower(m[1])+"', ", []string{strings.Trim(m[2], "`")}
	}
	names, err := ownSpelling(table, "partition key", names)
	if err != nil {
		return "", err
	}
	for _, name := range names {
		if !slices.Contains(key, name) {
			return "", failure(Invalid, "the partition column %q is not in the primary key", name).withFix("add it to the key")
		}
	}
	return opening + list(names, QuoteName) + ")", nil
}
