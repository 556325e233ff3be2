package state

import (
	"maps"
	"slices"

	"walrock/internal/change"
)

// Lane is the record of one sink table.
type Lane struct {
	Name change.TableName `json:"name"`
	// Target is the table that loads go to, as last seen. While a new key is being
	// built it is another table than Name, and the two are swapped at the end.
	Target *change.SinkTable `json:"target,omitempty"`
	// Partitions are Target's, by name. A TRUNCATE gives them new ids.
	Partitions map[string]int64 `json:"partitions,omitempty"`
	// Flink means that Target was found filled, so its values keep Flink CDC's encodings.
	Flink bool `json:"flink,omitempty"`
	// Opening says how the flows of a new pipeline begin. It is cleared once they have.
	Opening Opening `json:"opening,omitempty"`
	// From is where the changes that are wanted begin, until the lane has passed it.
	From change.LSN `json:"from,omitempty"`

	Flows []*Flow `json:"flows,omitempty"`
	// Steps are the changes to the sink that are decided and not yet known to be done.
	Steps []Step `json:"steps,omitempty"`
	// Check is the comparison that follows the copies.
	Check Check `json:"check,omitempty"`
	// Prune lets that comparison remove History.
	Prune bool `json:"prune,omitempty"`
	// Forced lets the next plan do what otherwise waits for a resync.
	Forced bool `json:"forced,omitempty"`
	// CatchingUp means that the copies are done and the stream has yet to pass their end.
	CatchingUp bool `json:"catching_up,omitempty"`
	// Position is how far the table was loaded when this record was written.
	Position change.LSN `json:"position"`

	History History `json:"history,omitzero"`
	// Collisions counts the keys that several source rows shared, at the last comparison.
	Collisions int64 `json:"collisions,omitempty"`
	// Unfit has the rows that are set aside, by key.
	Unfit map[string]Unfit `json:"unfit,omitempty"`
	// Altered counts the values that were rounded, cut or made NULL by the user's choice.
	Altered int64 `json:"altered,omitempty"`

	// Problem stops the lane, and Waiting says what holds up its copy.
	Problem *change.Problem `json:"problem,omitempty"`
	Waiting string          `json:"waiting,omitempty"`
}

// Opening is how a flow begins. The zero Opening is a copy.
type Opening string

// The other openings.
const (
	Adopt      Opening = "adopt"       // compare a filled table instead
	StreamOnly Opening = "stream-only" // leave existing rows alone
)

// Check is a comparison of the sink table with its sources. A greater one includes the lesser.
type Check int

// The checks.
const (
	CheckNothing Check = iota
	CheckKeys
	CheckValues
)

// History is what the sink keeps although the source has lost it.
type History struct {
	// Sources are the dropped tables and partitions whose rows stay, each by its change.Table.Names.
	Sources [][]change.TableName `json:"sources,omitempty"`
	// Found means that the table had rows before walrock came, and Truncated that
	// a TRUNCATE was not followed.
	Found     bool `json:"found,omitempty"`
	Truncated bool `json:"truncated,omitempty"`
	// Rows counts the rows that the source lacked, at the last comparison.
	Rows int64 `json:"rows,omitempty"`
	// Columns are sink columns that no source feeds any more.
	Columns []string `json:"columns,omitempty"`
	// Tables are left over from a change of key.
	Tables []string `json:"tables,omitempty"`
}

// HasRows reports whether a row that the source lacks may be history.
func (h History) HasRows() bool { return h.Found || h.Truncated || len(h.Sources) > 0 }

// ForgetRows notes that no row is kept.
func (h *History) ForgetRows() { *h = History{Columns: h.Columns, Tables: h.Tables} }

// Unfit says why a row is set aside.
type Unfit struct {
	Source uint32 `json:"source"` // the flow's OID
	Column string `json:"column"`
	Reason string `json:"reason"`
	Fix    string `json:"fix,omitempty"`
}

// Step is one change to a sink table. Each can be told from the catalog to be done or not.
type Step struct {
	Kind StepKind `json:"kind"`
	// Column is as it will be. From is its name before a rename.
	Column change.SinkColumn `json:"column,omitzero"`
	From   string            `json:"from,omitempty"`
	// Keep means that the table that a swap replaces holds history.
	Keep bool `json:"keep,omitempty"`
}

// StepKind is what a Step does.
type StepKind string

// The kinds of step. Create makes the lane's Target, and Swap gives it the lane's Name.
const (
	Create       StepKind = "create"
	AddColumn    StepKind = "add"
	DropColumn   StepKind = "drop"
	ModifyColumn StepKind = "modify"
	RenameColumn StepKind = "rename"
	Swap         StepKind = "swap"
)

// Flow is the record of one source table going to one sink table. Its tables and
// outputs are replaced, never changed in place.
type Flow struct {
	Table *change.Table `json:"table"`
	// Earlier is the shape before Table, for as long as changes from before Since may come.
	Earlier *change.Table `json:"earlier,omitempty"`
	Since   change.LSN    `json:"since,omitempty"`

	Outputs []Output `json:"outputs,omitempty"`
	Key     []string `json:"key,omitempty"`
	// Rows is the fingerprint of the rules that choose rows.
	Rows string `json:"rows,omitempty"`

	Copy Copy `json:"copy,omitzero"`
	// Uncopied means that the start-up mode left the existing rows out.
	Uncopied bool `json:"uncopied,omitempty"`
	// GoneAt is past the last change of a table that was dropped, detached or renamed away.
	GoneAt change.LSN `json:"gone_at,omitempty"`
	// Stopped means that its changes are not being followed.
	Stopped *change.Problem `json:"stopped,omitempty"`
}

// Output is the fingerprint of one column of a flow's result.
type Output struct {
	Name string `json:"name"`
	// Origin is the attnum of the column that it repeats, or zero if it is computed.
	Origin  int16           `json:"origin,omitempty"`
	Formula string          `json:"formula"`
	Type    change.SinkType `json:"type"` // what a new table would have
	NotNull bool            `json:"not_null,omitempty"`
	// Encoding is how it is stored in the column that is there. It is empty if none can take it.
	Encoding string `json:"encoding,omitempty"`
}

// Copy is the progress of a flow's copy. The zero Copy means that none is due.
type Copy struct {
	Reason string `json:"reason"`
	// Measured means that Pages and Bytes are set. The pages before Next are loaded.
	Measured bool  `json:"measured,omitempty"`
	Pages    int64 `json:"pages,omitempty"`
	Bytes    int64 `json:"bytes,omitempty"`
	Next     int64 `json:"next,omitempty"`
	Rows     int64 `json:"rows,omitempty"`
}

// Due reports whether the flow is yet to be copied.
func (c Copy) Due() bool { return c.Reason != "" }

// Active reports whether the flow's table exists and is being followed.
func (f *Flow) Active() bool { return f.Stopped == nil && f.GoneAt == 0 }

// Stranded reports whether the flow is stopped and may have rows in the sink.
func (f *Flow) Stranded() bool { return f.Stopped != nil && len(f.Outputs) > 0 }

// Item is where the record is kept.
func (l *Lane) Item() Item { return hashedItem(laneKind, l.Name.Schema+"\x00"+l.Name.Name) }

// Flow finds a flow by its table's OID. It returns nil if there is none.
func (l *Lane) Flow(oid uint32) *Flow {
	if i := slices.IndexFunc(l.Flows, func(f *Flow) bool { return f.Table.OID == oid }); i >= 0 {
		return l.Flows[i]
	}
	return nil
}

// Building reports whether loads go to a table that readers do not see yet.
func (l *Lane) Building() bool { return l.Target != nil && l.Target.Name != l.Name }

// Copying reports whether anything stands between the table and being live.
func (l *Lane) Copying() bool {
	return l.Check != CheckNothing || l.CatchingUp || l.Building() || len(l.Steps) > 0 ||
		slices.ContainsFunc(l.Flows, func(f *Flow) bool { return f.Active() && f.Copy.Due() })
}

// Clone makes a copy that can be changed without changing l.
func (l *Lane) Clone() *Lane {
	c := *l
	c.Flows = make([]*Flow, len(l.Flows))
	for i, f := range l.Flows {
		flow := *f
		c.Flows[i] = &flow
	}
	c.Steps, c.Unfit = slices.Clone(l.Steps), maps.Clone(l.Unfit)
	h := &c.History
	h.Sources, h.Columns, h.Tables = slices.Clone(h.Sources), slices.Clone(h.Columns), slices.Clone(h.Tables)
	return &c
}
