package config

import (
	"net"
	"strconv"
	"time"

	"walrock/internal/change"
)

// Source is the PostgreSQL side.
type Source struct {
	Host           string
	Port           int
	User           string
	Password       Secret
	Database       string
	TLS            TLS
	ConnectTimeout time.Duration

	Slot        string
	Shard       Shard
	Publication string // as pg_publication spells it
	// ManagePublication lets walrock create the publication and add tables to it.
	ManagePublication bool
	Startup           StartupMode
	// MaxBlockedWAL is the most bytes of WAL that one blocked table may hold before it is stopped.
	MaxBlockedWAL int64

	Partitions      PartitionMode // empty unless the file states it, which merges them
	IncludeDatabase bool          // routes and transforms see database.schema.table
	Metadata        []string      // of op_ts, table_name, schema_name and database_name
	Skip            Skipped
	Handling        Handling

	tables, excluded selection
	columnRules      []columnRule
}

// StartupMode says what a pipeline with no saved state does first.
type StartupMode string

// The start-up modes.
const (
	StartInitial         StartupMode = "initial"
	StartLatestOffset    StartupMode = "latest-offset"
	StartCommittedOffset StartupMode = "committed-offset"
	StartSnapshot        StartupMode = "snapshot"
)

// PartitionMode says whether routes know a partition by its root's name or, as in Flink, by its own.
type PartitionMode string

// The partition modes.
const (
	PartitionsMerged   PartitionMode = "merged"
	PartitionsSeparate PartitionMode = "separate"
)

// Skipped says which streamed changes are dropped. A key change counts as a delete and an insert.
// A skipped TRUNCATE is in SchemaPolicy.Exclude.
type Skipped struct{ Insert, Update, Delete bool }

// Handling holds Debezium's choices of encoding. A mode is empty unless the file states it.
type Handling struct {
	Decimal       DecimalMode
	Binary        BinaryMode
	Interval      IntervalMode
	TimePrecision TimePrecisionMode
	MoneyDigits   *int
}

type (
	// DecimalMode is how numeric and money are written.
	DecimalMode string
	// BinaryMode is how bytea is written.
	BinaryMode string
	// IntervalMode is how interval is written.
	IntervalMode string
	// TimePrecisionMode is how much of a second times and timestamps keep.
	TimePrecisionMode string
)

// The handling modes.
const (
	DecimalPrecise DecimalMode = "precise"
	DecimalDouble  DecimalMode = "double"
	DecimalString  DecimalMode = "string"

	BinaryBytes  BinaryMode = "bytes"
	BinaryBase64 BinaryMode = "base64"
	BinaryHex    BinaryMode = "hex"

	IntervalNumeric IntervalMode = "numeric"
	IntervalString  IntervalMode = "string"

	TimeAdaptive             TimePrecisionMode = "adaptive"
	TimeAdaptiveMicroseconds TimePrecisionMode = "adaptive_time_microseconds"
	TimeConnect              TimePrecisionMode = "connect" // cut to milliseconds
)

// Address is host:port.
func (s *Source) Address() string { return net.JoinHostPort(s.Host, strconv.Itoa(s.Port)) }

// Selects reports whether a table is in `tables` and not in `tables.exclude`.
func (s *Source) Selects(table change.TableName) bool {
	return s.tables.matches(table) && !s.Excludes(table)
}

// Excludes reports whether `tables.exclude` names a table, such as one partition of a selected root.
func (s *Source) Excludes(table change.TableName) bool { return s.excluded.matches(table) }
