package change

import "slices"

// Column is a column of a source table.
type Column struct {
	Num     int16  `json:"num"` // attnum: the one thing that a rename keeps
	Name    string `json:"name"`
	Type    Type   `json:"type"`
	TypeOID uint32 `json:"type_oid"`
	SQLType string `json:"sql_type"` // as format_type spells it
	NotNull bool   `json:"not_null,omitempty"`
	// Unsent marks a generated column that the stream leaves out.
	Unsent bool `json:"unsent,omitempty"`
	// Missing is what rows older than the column read in it. Nil is NULL.
	Missing *string `json:"missing,omitempty"`
	// Version changes with every ALTER of the column.
	Version uint32 `json:"version"`
	// Meaning has a token for each catalog entry that decides how stored values
	// print, such as an enum's labels. Values have changed if a token has gone.
	Meaning []string `json:"meaning,omitempty"`
}

// Table is the shape of a source table.
type Table struct {
	OID  uint32    `json:"oid"`
	Name TableName `json:"name"`
	// Ancestors are the partitioned tables above a partition, root first.
	Ancestors []TableName `json:"ancestors,omitempty"`
	RootOID   uint32      `json:"root_oid,omitempty"`
	// SentAs is the partitioned table under whose name the stream carries this one's changes, if any.
	SentAs TableName `json:"sent_as,omitzero"`
	// Partitioned tables hold no rows, but the stream may carry their partitions' under their name.
	Partitioned bool     `json:"partitioned,omitempty"`
	FileNode    uint32   `json:"file_node"`
	Columns     []Column `json:"columns"`
	// LastNum is the highest attnum ever given, dropped columns included.
	LastNum int16 `json:"last_num"`
	// Key tells rows apart. It is empty if nothing does.
	Key []int16 `json:"key,omitempty"`
	// KeyOID is the constraint or index that enforces Key.
	KeyOID uint32 `json:"key_oid,omitempty"`
	// LocalKey means that another partition may have a row with the same Key.
	LocalKey bool `json:"local_key,omitempty"`
	// Deferrable means that two rows may share a Key inside a transaction.
	Deferrable bool `json:"deferrable,omitempty"`
	// Identity is what the stream sends of an old row, unless FullIdentity is set.
	Identity     []int16 `json:"identity,omitempty"`
	FullIdentity bool    `json:"full_identity,omitempty"`
	// Membership is empty for a table outside the publication. It changes whenever
	// the table may have been outside it for a time.
	Membership string `json:"membership,omitempty"`
	// Tracked means that the stream shows every way in which rows can leave the table.
	Tracked bool `json:"tracked,omitempty"`
}

// Names are the names by which rules find the table: its root's first, its own last.
func (t *Table) Names() []TableName { return append(slices.Clone(t.Ancestors), t.Name) }

// Root is the table at the top of a partition's tree. Any other table is its own.
func (t *Table) Root() (oid uint32, name TableName) {
	if len(t.Ancestors) > 0 {
		return t.RootOID, t.Ancestors[0]
	}
	return t.OID, t.Name
}

// RootName is the name of Root.
func (t *Table) RootName() TableName {
	_, name := t.Root()
	return name
}

// Slot is the place in a Row of the column with this attnum, or -1.
func (t *Table) Slot(num int16) int {
	slot, found := slices.BinarySearchFunc(t.Columns, num, func(c Column, num int16) int { return int(c.Num - num) })
	if !found {
		return -1
	}
	return slot
}

// Column finds a column by its attnum. It returns nil if there is none.
func (t *Table) Column(num int16) *Column {
	if slot := t.Slot(num); slot >= 0 {
		return &t.Columns[slot]
	}
	return nil
}

// Relation is a table's shape as the stream states it. It holds for the table's
// changes until the next Relation.
type Relation struct {
	OID     uint32
	Name    TableName
	Columns []RelationColumn
	// Partition is the table whose changes are about to come under a partitioned table's name.
	// For any other table it means nothing.
	Partition uint32
}

// RelationColumn is a column of a Relation. The stream does not give its attnum.
type RelationColumn struct {
	Name     string
	TypeOID  uint32
	Identity bool // old rows carry it
}

// Op is a kind of change, by its letter in pgoutput.
type Op byte

// The kinds of change.
const (
	Insert   Op = 'I'
	Update   Op = 'U'
	Delete   Op = 'D'
	Truncate Op = 'T'
)
