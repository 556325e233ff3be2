package lane

import (
	"slices"
	"sync"
	"weak"

	"walrock/internal/change"
	"walrock/internal/keys"
)

// Origin is the change that a Version comes from.
type Origin struct {
	Commit change.LSN
	Micros int64
	Place  Place
	// Source is the caller's note of how to read the change.
	Source int32
}

// Version is what one change made of one key. It has no pointer, so the collector never reads it.
type Version struct {
	Origin
	// Op is Delete also for the old key of an update that changed the key.
	Op change.Op
	// Arrived means that the row came to this key here, by an insert or a key change.
	Arrived bool
	// Overwrites means that the batch had an earlier version under this key.
	Overwrites bool

	// The same row's version before this one, and the same key's, each plus one.
	previous, earlier int32
}

// Merge keeps the last version of each key. The zero Merge is empty.
type Merge struct {
	index    keys.Index
	latest   []int32 // for each key, its last version plus one
	versions []Version
}

// Reset empties it.
func (m *Merge) Reset() {
	m.index.Reset()
	m.latest, m.versions = m.latest[:0], m.versions[:0]
}

// spares are the merges that are not in use, until the collector takes them. Each is as large
// as its largest batch, and a sync.Pool would keep one for every core.
var spares struct {
	sync.Mutex
	merges []weak.Pointer[Merge]
}

// NewMerge returns an empty Merge with room for so many changes.
func NewMerge(changes int) (m *Merge) {
	spares.Lock()
	for last := len(spares.merges) - 1; last >= 0 && m == nil; last-- {
		m, spares.merges = spares.merges[last].Value(), spares.merges[:last]
	}
	spares.Unlock()
	if m == nil {
		m = &Merge{}
	}
	if changes > cap(m.versions) {
		changes += changes / 8 // the next batch is seldom much larger
		m.latest, m.versions = make([]int32, 0, changes), make([]Version, 0, changes)
	}
	return m
}

// Free gives the memory back. The Merge must not be used again.
func (m *Merge) Free() {
	m.Reset()
	spares.Lock()
	defer spares.Unlock()
	spares.merges = append(spares.merges, weak.Make(m))
}

// Add makes a change, taken as op, the key's last version. Unless that is an insert, it follows the one before.
func (m *Merge) Add(key []byte, op change.Op, c *Origin) {
	id, added := m.index.Add(key)
	var earlier, previous int32
	if added {
		m.latest = append(m.latest, 0)
	} else if earlier = m.latest[id]; op != change.Insert && m.versions[earlier-1].Op != change.Delete {
		previous = earlier
	}
	// It is filled in place, since this runs for every change.
	m.versions = slices.Grow(m.versions, 1)[:len(m.versions)+1]
	v := &m.versions[len(m.versions)-1]
	v.Origin = *c
	v.Op, v.Arrived, v.Overwrites = op, op == change.Insert, !added
	v.previous, v.earlier = previous, earlier
	m.latest[id] = int32(len(m.versions))
}

// Move records an update that changed the key: a delete of the old key, and a
// version under the new one that follows the row's last under the old.
func (m *Merge) Move(from, to []byte, c *Origin) {
	m.Add(from, change.Delete, c)
	m.Add(to, change.Update, c)
	left, arrived := &m.versions[len(m.versions)-2], &m.versions[len(m.versions)-1]
	arrived.Arrived, arrived.previous = true, left.previous
}

// Keys lends the index of an empty Merge to a caller that keeps no versions.
func (m *Merge) Keys() *keys.Index { return &m.index }

// Len is the number of keys.
func (m *Merge) Len() int { return len(m.latest) }

// At returns the i-th key and its last version.
func (m *Merge) At(i int) ([]byte, *Version) { return m.index.Key(i), &m.versions[m.latest[i]-1] }

// Arrivals are the rows that came to v's key earlier in v's transaction. If a key is
// unique only at the commit, one of them may still be there after v has deleted it.
func (m *Merge) Arrivals(v *Version) (arrivals []*Version) {
	for at := v.earlier; at > 0 && m.versions[at-1].Commit == v.Commit; at = m.versions[at-1].earlier {
		if m.versions[at-1].Arrived {
			arrivals = append(arrivals, &m.versions[at-1])
		}
	}
	return arrivals
}

// Previous is the version of the same row before v, if the batch has it. A value
// that v leaves unchanged is to be found there.
func (m *Merge) Previous(v *Version) *Version {
	if v.previous == 0 {
		return nil
	}
	return &m.versions[v.previous-1]
}
