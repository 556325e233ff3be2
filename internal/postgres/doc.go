// Package postgres is everything that walrock says to PostgreSQL 10 and later:
// the catalog, the publication, the slot, the stream, and reads of table data.
//
// Open gives a Source, which is safe for concurrent use. Every connection pins
// the settings that shape text output, so a value has one form whether it was
// copied, streamed or read back. It needs only REPLICATION and SELECT.
//
// A fault that a person must mend comes back as a *change.Problem.
package postgres
