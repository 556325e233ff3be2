package batch

import (
	"walrock/internal/change"
	"walrock/internal/state"
)

// candidate is an attnum that a Relation may have.
type candidate struct {
	before, now *change.Column // nil where the column did not exist
	slot        int
}

// resolve finds the slot in the flow's table of each column of a Relation, or -1 for one
// that has been dropped. It fails if that is in doubt.
//
// The stream gives neither attnums nor DDL, and a name proves nothing, since names
// can move. But columns come in attnum order, and the Relation is of some time
// between the flow's earlier shape and its present one. So it has every column of
// both, some of those dropped between, and the first few of those added. If just one
// such choice agrees with its types, that is the truth.
func resolve(relation *change.Relation, flow *state.Flow, commit change.LSN) (slots []int, ok bool) {
	earlier, now := flow.Table, flow.Table
	if flow.Earlier != nil && commit < flow.Since {
		earlier = flow.Earlier
	}
	var candidates []candidate
	for num := int16(1); num <= now.LastNum; num++ {
		c := candidate{before: earlier.Column(num), now: now.Column(num), slot: now.Slot(num)}
		if (c.before != nil || num > earlier.LastNum) && c.sentAtSomeTime() {
			candidates = append(candidates, c)
		}
	}
	r := resolver{columns: relation.Columns, candidates: candidates, exact: earlier == now, counts: map[[2]int]int{}}
	if r.ways(0, 0) != 1 {
		return nil, false
	}
	for column, next := 0, 0; column < len(r.columns); next++ {
		if r.fits(column, next) && r.ways(column+1, next+1) > 0 {
			c := candidates[next]
			// A value of the column's former type may mean nothing in its present one.
			if c.now != nil && c.now.TypeOID != r.columns[column].TypeOID && !readsAs(c.before.Type, c.now.Type) {
				return nil, false
			}
			slots = append(slots, c.slot)
			column++
		}
	}
	return slots, true
}

func readsAs(before, now change.Type) bool {
	integer := func(t change.Type) bool {
		return t.Kind == change.Int16 || t.Kind == change.Int32 || t.Kind == change.Int64
	}
	return before.Kind == now.Kind && before.Kind != change.Array || integer(before) && now.Kind == change.Int64
}

func sent(c *change.Column) bool { return c != nil && !c.Unsent }

func (c candidate) sentAtSomeTime() bool {
	return sent(c.before) || sent(c.now) || c.before == nil && c.now == nil
}

type resolver struct {
	columns    []change.RelationColumn
	candidates []candidate
	// exact means that only one shape is known, so the names must be its own.
	exact  bool
	counts map[[2]int]int
}

func (r *resolver) fits(column, next int) bool {
	got, c := r.columns[column], r.candidates[next]
	if r.exact {
		return got.TypeOID == c.now.TypeOID && got.Name == c.now.Name
	}
	return c.before == nil && c.now == nil || c.before != nil && c.before.TypeOID == got.TypeOID || c.now != nil && c.now.TypeOID == got.TypeOID
}

// ways counts, up to two, the ways to match the columns from one on to the candidates from one on.
func (r *resolver) ways(column, next int) int {
	if next == len(r.candidates) {
		if column == len(r.columns) {
			return 1
		}
		return 0
	}
	count, known := r.counts[[2]int{column, next}]
	if known {
		return count
	}
	if column < len(r.columns) && r.fits(column, next) {
		count = r.ways(column+1, next+1)
	}
	switch c := r.candidates[next]; {
	case sent(c.before) && sent(c.now):
	case c.before == nil && c.now != nil: // not yet added, and so neither is any later one
		if column == len(r.columns) {
			count++
		}
	default:
		count += r.ways(column, next+1)
	}
	r.counts[[2]int{column, next}] = min(count, 2)
	return min(count, 2)
}
