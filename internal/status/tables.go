package status

import (
	"slices"

	"walrock/internal/plan"
	"walrock/internal/words"
)

// Gone is shown in place of stopped for a table whose source was dropped. That needs nobody's attention.
const Gone plan.State = "gone"

// States are all that a table can be shown in.
var States = []plan.State{plan.Live, plan.Copying, plan.Differs, plan.Stopped, Gone}

// StateOf is the state that a table is shown in.
func StateOf(t plan.TableStatus) plan.State {
	if t.Gone {
		return Gone
	}
	return t.State
}

// Counts counts the tables by the state that they are shown in.
func Counts(tables []plan.TableStatus) map[plan.State]int {
	counts := map[plan.State]int{}
	for _, t := range tables {
		counts[StateOf(t)]++
	}
	return counts
}

// Notes are a table's own, and one for its altered values.
func Notes(t plan.TableStatus) []string {
	notes := slices.Clone(t.Notes)
	if t.Altered > 0 {
		notes = append(notes, words.Plural(t.Altered, "value")+" rounded, cut or made NULL, as the file allows")
	}
	return notes
}
