package starrocks

import (
	"regexp"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"walrock/internal/change"
)

// longestName is in UTF-16 units, as the front end counts.
const longestName = 1024

var (
	databaseName = regexp.MustCompile(`^([a-zA-Z]|_[a-zA-Z0-9])[-\w~!@#$%^&<>=+]*$`)
	labelName    = regexp.MustCompile(`^[-\w]{1,128}$`)
)

// CheckDatabaseName says why StarRocks would refuse a database's name.
func CheckDatabaseName(name string) error {
	if !databaseName.MatchString(name) || len(name) > 256 {
		return badName("database", name, "must start with an ASCII letter, go on with ASCII letters, digits, _ or -, and have at most 256 characters")
	}
	return nil
}

// CheckTableName says why StarRocks would refuse or silently change a table's name.
func CheckTableName(name string) error { return checkIdentifier("table", name) }

// CheckColumnName says why StarRocks would refuse or silently change a column's name.
func CheckColumnName(name string) error {
	lower := strings.ToLower(name)
	switch {
	case strings.ContainsAny(name, "=<>!*"):
		return badName("column", name, "may not hold any of = < > ! *")
	case lower == opColumn, lower == "__row",
		strings.HasPrefix(lower, "__starrocks_shadow_"), strings.HasPrefix(lower, "__generated_partition_column_"):
		return badName("column", name, "is reserved")
	}
	return checkIdentifier("column", name)
}

// checkIdentifier refuses what QuoteName cannot carry.
func checkIdentifier(kind, name string) error {
	switch {
	case name == "":
		return badName(kind, name, "is empty")
	case strings.Contains(name, "`"):
		return badName(kind, name, "would lose its backtick")
	case strings.Contains(name, "\x00") || !utf8.ValidString(name):
		return badName(kind, name, "must be UTF-8 without NUL")
	case len(name) > longestName && len(utf16.Encode([]rune(name))) > longestName:
		return badName(kind, name, "may have at most 1024 characters")
	}
	return nil
}

func badName(kind, name, reason string) error {
	return failure(Invalid, "in StarRocks the %s name %.80q %s", kind, name, reason).withFix("give it another name")
}

func checkTable(name change.TableName) error {
	if err := checkIdentifier("database", name.Schema); err != nil {
		return err
	}
	return CheckTableName(name.Name)
}

func checkLabel(label string) error {
	if !labelName.MatchString(label) {
		return failure(Invalid, "the label %.140q is not 1 to 128 ASCII letters, digits, _ or -", label)
	}
	return nil
}

// QuoteName quotes a name for SQL. A backtick in it cannot escape, but StarRocks
// drops it, so check the name first.
func QuoteName(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

func quoteTable(name change.TableName) string {
	return QuoteName(name.Schema) + "." + QuoteName(name.Name)
}

// textEscaper never doubles a quote, which StarRocks misreads next to a backslash.
var textEscaper = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\x00", `\0`, "\n", `\n`, "\r", `\r`, "\x1a", `\Z`)

func quoteText(text string) string { return "'" + textEscaper.Replace(text) + "'" }

// list quotes each item and joins them with commas.
func list(items []string, quote func(string) string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = quote(item)
	}
	return strings.Join(quoted, ", ")
}
