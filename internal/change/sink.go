package change

import (
	"fmt"
	"strings"
)

// SinkKind is the name of a StarRocks type, as DDL spells it. A table made by
// hand may have kinds beyond those below.
type SinkKind string

// The StarRocks types that walrock can write.
const (
	SinkBoolean   SinkKind = "BOOLEAN"
	SinkTinyInt   SinkKind = "TINYINT"
	SinkSmallInt  SinkKind = "SMALLINT"
	SinkInt       SinkKind = "INT"
	SinkBigInt    SinkKind = "BIGINT"
	SinkLargeInt  SinkKind = "LARGEINT"
	SinkFloat     SinkKind = "FLOAT"
	SinkDouble    SinkKind = "DOUBLE"
	SinkDecimal   SinkKind = "DECIMAL"
	SinkChar      SinkKind = "CHAR"
	SinkVarchar   SinkKind = "VARCHAR"
	SinkVarbinary SinkKind = "VARBINARY"
	SinkDate      SinkKind = "DATE"
	SinkDatetime  SinkKind = "DATETIME"
	SinkJSON      SinkKind = "JSON"
	SinkArray     SinkKind = "ARRAY"
)

// SinkType is the type of a StarRocks column.
type SinkType struct {
	Kind      SinkKind  `json:"kind"`
	Length    int       `json:"length,omitempty"` // in bytes; zero for a VARBINARY with no length
	Precision int       `json:"precision,omitempty"`
	Scale     int       `json:"scale,omitempty"`
	Elem      *SinkType `json:"elem,omitempty"`
}

// String spells the type as DDL does.
func (t SinkType) String() string {
	switch {
	case t.Elem != nil:
		return fmt.Sprintf("%s<%s>", t.Kind, t.Elem)
	case t.Kind == SinkDecimal:
		return fmt.Sprintf("%s(%d,%d)", t.Kind, t.Precision, t.Scale)
	case t.Length > 0:
		return fmt.Sprintf("%s(%d)", t.Kind, t.Length)
	}
	return string(t.Kind)
}

// Equal reports whether two types are the same in every respect.
func (t SinkType) Equal(other SinkType) bool { return t == other || t.String() == other.String() }

// SinkColumn is a column of a StarRocks table.
type SinkColumn struct {
	Name      string   `json:"name"`
	Type      SinkType `json:"type"`
	NotNull   bool     `json:"not_null,omitempty"`
	Default   *string  `json:"default,omitempty"` // as the catalog spells it, unquoted
	Comment   string   `json:"comment,omitempty"`
	Generated bool     `json:"generated,omitempty"` // StarRocks computes it, so no load may name it
}

// SinkTable is the shape of a StarRocks table.
type SinkTable struct {
	Name TableName `json:"name"`
	// ID is StarRocks' own. It outlives a rename, and moves with the data in a SWAP.
	ID int64 `json:"id"`
	// Model is PRIMARY_KEYS for every table that walrock can use.
	Model   string       `json:"model"`
	Columns []SinkColumn `json:"columns"`
	Key     []string     `json:"key"`
	SortKey []string     `json:"sort_key,omitempty"`
}

// PrimaryKeyModel is the Model of a primary-key table.
const PrimaryKeyModel = "PRIMARY_KEYS"

// Column finds a column as StarRocks does, ignoring case. It returns nil if there is none.
func (t *SinkTable) Column(name string) *SinkColumn {
	for i := range t.Columns {
		if strings.EqualFold(t.Columns[i].Name, name) {
			return &t.Columns[i]
		}
	}
	return nil
}

// Layout is how a new StarRocks table is laid out, beyond its columns and key.
type Layout struct {
	Buckets     int      // zero leaves the number to StarRocks
	PartitionBy []string // key columns, or one expression such as date_trunc('day', c)
	SortKey     []string
	Properties  map[string]string
}
