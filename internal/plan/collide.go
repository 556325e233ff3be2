package plan

import (
	"slices"

	"walrock/internal/change"
	"walrock/internal/words"
)

// Colliding names the sources of one sink table whose rows could have the same key. The sink table may be nil.
func Colliding(sources []Source, sink *change.SinkTable) (names []string) {
	// Rows are told apart by the constants in their key, and within one key's table by the table itself.
	groups := map[string][]string{}
	for _, s := range sources {
		if s.Mapping == nil {
			continue
		}
		var constants string
		for _, name := range s.Mapping.Key {
			if o := s.Mapping.Output(name); len(o.Inputs) == 0 && (sink == nil || hasName(sink.Key, name)) {
				constants += o.Formula
			}
		}
		name := s.Table.RootName()
		if s.Table.LocalKey {
			name = s.Table.Name
		}
		groups[constants] = append(groups[constants], name.String())
	}
	for _, group := range groups {
		if slices.Sort(group); len(slices.Compact(slices.Clone(group))) > 1 {
			names = append(names, slices.Compact(group)...)
		}
	}
	slices.Sort(names)
	return names
}

// CollisionRisk is the warning for the sources that Colliding names.
func CollisionRisk(names []string) *change.Problem {
	return change.Problemf("rows of %s overwrite and delete each other if they have the same key", words.Some(names)).Fixf("%s", separate)
}
