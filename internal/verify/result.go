package verify

import (
	"slices"

	"walrock/internal/change"
	"walrock/internal/scan"
)

// Outcome is how a table's comparison ended.
type Outcome string

// The outcomes.
const (
	Equal      Outcome = "equal"
	Differs    Outcome = "differs"
	Unverified Outcome = "unverified"
)

// Report is the answer of walrock verify. Its JSON form is a contract.
type Report struct {
	Tables []*Table `json:"tables"`
	// Running is false if some slot had no process, so that the changes since it stopped count as differences.
	Running bool `json:"running"`
	// Repair means that the tables are as a repair left them.
	Repair bool `json:"repair,omitempty"`
}

// Table is the result for one sink table.
type Table struct {
	Sink    string  `json:"sink"`
	Outcome Outcome `json:"outcome"`
	// Reason says why it is unverified, or what status already knows of its differences.
	Reason     string `json:"reason,omitempty"`
	SourceRows int64  `json:"source_rows"`
	SinkRows   int64  `json:"sink_rows"`

	Missing   Keys `json:"missing"`
	Extra     Keys `json:"extra"`
	Different Keys `json:"different"`
	Shared    Keys `json:"shared"`
	// Kept counts the rows that only the sink has because the file keeps deleted rows.
	Kept int64 `json:"kept_rows,omitempty"`
	// Changing counts the keys that were being rewritten on both sides for as long as they were watched.
	Changing int64 `json:"changing_keys,omitempty"`
	// Uncompared are the columns whose value depends on the clock, on chance or on the kind of change, or that StarRocks computes.
	Uncompared []string `json:"uncompared_columns,omitempty"`
	// Absent are the columns that the sink lacks, or has with a type that cannot take them.
	Absent []string `json:"absent_columns,omitempty"`
	// Repaired counts the differences that were there before a repair and not after it.
	Repaired int64 `json:"repaired,omitempty"`

	name change.TableName
}

// Keys counts the keys that differ in one way, and lists some.
type Keys struct {
	Count int64    `json:"count"`
	Keys  []string `json:"keys,omitempty"`
}

// Kinds are the ways in which a key can differ.
var Kinds = []scan.Kind{scan.Missing, scan.Extra, scan.Different, scan.Shared}

// Of gives the keys of one kind.
func (t *Table) Of(kind scan.Kind) *Keys {
	return map[scan.Kind]*Keys{scan.Missing: &t.Missing, scan.Extra: &t.Extra, scan.Different: &t.Different, scan.Shared: &t.Shared}[kind]
}

// differences counts the keys of all kinds.
func (t *Table) differences() int64 {
	return t.Missing.Count + t.Extra.Count + t.Different.Count + t.Shared.Count
}

// Fine reports whether every table is equal.
func (r *Report) Fine() bool {
	return !slices.ContainsFunc(r.Tables, func(t *Table) bool { return t.Outcome != Equal })
}
