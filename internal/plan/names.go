package plan

import (
	"errors"
	"slices"
	"strings"

	"walrock/internal/change"
	"walrock/internal/mapping"
	"walrock/internal/starrocks"
	"walrock/internal/state"
)

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return fold(other) == fold(name) })
}

func hasNames(names, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(name string) bool { return !hasName(names, name) })
}

func sameNames(a, b []string) bool { return len(a) == len(b) && hasNames(a, b) }

// fold gives the spelling under which StarRocks compares column names.
func fold(name string) string { return strings.ToLower(name) }

func checkSinkName(name change.TableName) *change.Problem {
	err := errors.Join(starrocks.CheckDatabaseName(name.Schema), starrocks.CheckTableName(name.Name))
	if err == nil && name.Name == state.TableName {
		err = errors.New("walrock keeps its state under that name")
	}
	if err != nil {
		return change.Problemf("%s cannot be a sink table: %s", name, causeOf(err)).Fixf("add a route that gives it another name")
	}
	return nil
}

func checkColumnNames(m *mapping.Mapping) *change.Problem {
	seen := map[string]string{}
	for _, o := range m.Outputs {
		if err := starrocks.CheckColumnName(o.Name); err != nil {
			return change.Problemf("column %q of %s: %s", o.Name, m.Table.Name, causeOf(err)).Fixf("list the columns in a transform's projection, and give this one an alias")
		}
		if other, taken := seen[fold(o.Name)]; taken {
			return change.Problemf("columns %q and %q of %s would be one, since StarRocks ignores case", other, o.Name, m.Table.Name).
				Fixf("list the columns in a transform's projection, and give one of these an alias")
		}
		seen[fold(o.Name)] = o.Name
	}
	return nil
}

func causeOf(err error) string {
	if known, ok := errors.AsType[*starrocks.Error](err); ok {
		return known.Cause
	}
	return err.Error()
}
