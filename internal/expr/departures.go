package expr

import "slices"

// The ways in which a result can differ from one that Flink CDC 3.6 gives.
const (
	departsCastOverflow = "A value that does not fit the integer type of a CAST is an error; Flink gives another number."
	departsPlainDecimal = "A CAST to DECIMAL with no size holds 19 digits; Flink gives NULL above 10."
	departsBytesText    = "Bytes as text are hexadecimal, as in PostgreSQL; Flink does not give their contents."
)

func (c *compiler) depart(sentence string) {
	if !slices.Contains(c.departures, sentence) {
		c.departures = append(c.departures, sentence)
	}
}
