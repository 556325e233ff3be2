// Package convert is the type map. It chooses a StarRocks type for a PostgreSQL
// type, and turns PostgreSQL's text into the JSON value that loads it.
//
// StarRocks alters many values without a word, even in strict mode: it rounds
// decimals, ignores eras and turns bad array elements into NULL. So an [Encoder]
// checks each value, and answers with a [Misfit] where the column would hold
// anything else.
//
// Start with [SinkType] for a new column and [New] for one that exists. Every
// function that this package returns is safe for concurrent use, appends to the
// caller's buffer, may use that buffer's spare capacity as scratch space, and
// keeps neither argument.
package convert
