// Package state is what walrock saves, and its format.
//
// There is no local state. A pipeline's records are JSON documents in the table
// _walrock_state of a sink database, keyed by the slot's name. One load writes any
// number of them at once. docs/state.md describes the format, which every later
// release must read.
package state
