package state

import (
	"reflect"
	"slices"

	"walrock/internal/change"
)

// Pipeline is the record of the pipeline as a whole.
type Pipeline struct {
	SystemID    string `json:"system_id"`
	Timeline    int    `json:"timeline"`
	Database    string `json:"database"`
	Publication string `json:"publication"`
	// StandbysFirst means that PostgreSQL's standbys had every change before walrock did.
	StandbysFirst bool `json:"standbys_first,omitempty"`

	// Reached is how far every lane is loaded, except those in Behind.
	Reached change.LSN `json:"reached"`
	// Behind has the other lanes' positions, by their Item.
	Behind map[Item]change.LSN `json:"behind,omitempty"`
	// LastCommit and LastXID are of the latest transaction that had a change. A
	// stream that passes the place without it is another history.
	LastCommit change.LSN `json:"last_commit,omitempty"`
	LastXID    uint32     `json:"last_xid,omitempty"`

	// Halt stops everything until a resync of all tables.
	Halt *change.Problem `json:"halt,omitempty"`
}

// Oldest is the position that every lane has reached. The slot is never acknowledged past it.
func (p *Pipeline) Oldest() change.LSN {
	oldest := p.Reached
	for _, position := range p.Behind {
		oldest = min(oldest, position)
	}
	return oldest
}

// Position is how far a lane is loaded.
func (p *Pipeline) Position(l *Lane) change.LSN {
	position, behind := p.Behind[l.Item()]
	if !behind {
		position = p.Reached
	}
	return max(position, l.Position)
}

// Implies reports whether a stored record, beside the positions that are saved from p on, says all that a lane's record does.
func (p *Pipeline) Implies(l, stored *Lane) bool {
	if stored == nil || l.Position < stored.Position || l.Position > max(stored.Position, p.Reached) {
		return false
	}
	same := l.Clone()
	same.Position = stored.Position
	return reflect.DeepEqual(same, stored.Clone())
}

// Owner is the record of a process that may have loads in flight. A process that
// ends with none removes its own; otherwise the next owner settles them.
type Owner struct {
	// Prefix starts each of its labels.
	Prefix string `json:"prefix"`
	// Counters has, for each database and each of its channels there, a number
	// that is not past that of the channel's next label.
	Counters map[string][]uint64 `json:"counters"`
}

// Item is where the record is kept.
func (o *Owner) Item() Item { return hashedItem(ownerKind, o.Prefix) }

// Request asks the running process, or the next one, for work on some tables.
type Request struct {
	ID string `json:"id"`
	// Tables are sink tables. None means all, and also lifts a halt.
	Tables []change.TableName `json:"tables,omitempty"`
	// Repair mends the rows that differ, in place of copying them all.
	Repair bool `json:"repair,omitempty"`
	// Prune also removes the rows that are kept as history.
	Prune bool `json:"prune,omitempty"`
}

// Item is where the record is kept.
func (r *Request) Item() Item { return hashedItem(requestKind, r.ID) }

// Names reports whether the request is for a sink table.
func (r *Request) Names(table change.TableName) bool {
	return len(r.Tables) == 0 || slices.Contains(r.Tables, table)
}

// LiftsHalt reports whether the request is a resync of everything.
func (r *Request) LiftsHalt() bool { return len(r.Tables) == 0 && !r.Repair }
