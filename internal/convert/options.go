package convert

import "time"

// Options are a table's settings that bear on values. The zero value is the default.
type Options struct {
	// Zone is where instants become wall-clock times. Nil is UTC.
	Zone *time.Location

	// The user's choices for a value that does not fit. None applies to a key.
	Null     bool // write NULL when nothing else helps; clear it for a NOT NULL column
	Round    bool // round a number to the digits that the column keeps
	Truncate bool // cut text to the column's length, and a timestamp to its date

	// Flink says that Flink CDC filled the table, so its encodings are kept.
	Flink bool

	Decimal  DecimalMode
	Binary   BinaryMode
	Interval IntervalMode
	Time     TimeMode
	// MoneyDigits, if set, makes money a DECIMAL with this scale.
	MoneyDigits *int
}

// DecimalMode is debezium.decimal.handling.mode. It covers numeric and money.
type DecimalMode uint8

// The decimal modes.
const (
	DecimalPrecise DecimalMode = iota
	DecimalDouble
	DecimalString
)

// BinaryMode is debezium.binary.handling.mode.
type BinaryMode uint8

// The binary modes. A JSON load cannot carry raw bytes, so "bytes" is base64 too.
const (
	BinaryBase64 BinaryMode = iota
	BinaryHex
)

// IntervalMode is debezium.interval.handling.mode.
type IntervalMode uint8

// The interval modes.
const (
	IntervalText   IntervalMode = iota // the option is not set
	IntervalMicros                     // "numeric"
	IntervalISO                        // "string"
)

// TimeMode is debezium.time.precision.mode.
type TimeMode uint8

// The time modes.
const (
	TimeMicros TimeMode = iota // both adaptive modes
	TimeMillis                 // "connect"
)

func (o Options) zone() *time.Location {
	if o.Zone == nil {
		return time.UTC
	}
	return o.Zone
}
