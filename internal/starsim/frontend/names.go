package frontend

import (
	"regexp"
	"strings"
	"unicode/utf16"

	"walrock/internal/starsim/cluster"
	"walrock/internal/starsim/sqlerr"
)

const maxNameLength = 1024

var databaseName = regexp.MustCompile(`^([a-zA-Z]|_[a-zA-Z0-9])[-\w~!@#$%^&<>=+]{0,255}$`)

// javaLength counts UTF-16 units.
func javaLength(s string) int { return len(utf16.Encode([]rune(s))) }

func checkTableName(name string) error {
	switch {
	case name == "":
		return sqlerr.Analysis("Table name is null")
	case javaLength(name) > maxNameLength || strings.Contains(name, "\x00"):
		return sqlerr.Analysis("Incorrect table name '%s'", name).Numbered(1104, "42000")
	}
	return nil
}

func checkColumnName(name string) error {
	const generated = "__generated_partition_column_"
	switch {
	case name == "" || javaLength(name) > maxNameLength || strings.ContainsAny(name, "\x00=<>!*") || strings.HasPrefix(name, "__starrocks_shadow_"):
		return sqlerr.Analysis("Incorrect column name '%s'", name).Numbered(1166, "42000")
	case strings.EqualFold(name, "__op") || strings.EqualFold(name, "__row"):
		return sqlerr.Analysis("Column name [%s] is a system reserved name. Please choose a different one.", name)
	case strings.HasPrefix(name, generated):
		return sqlerr.Analysis("Column name [%s] starts with %s is a system reserved name. Please choose a different one.", name, generated)
	}
	return nil
}

func userIdentity(user *cluster.Account) string { return "'" + user.Name + "'@'%'" }

func backticked(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "`" + strings.Join(names, "`, `") + "`"
}

func keyNames(t *cluster.Table) []string {
	var names []string
	for _, c := range t.Schema().Columns[:t.Schema().Keys] {
		names = append(names, c.Name)
	}
	return names
}
