// Package config reads a Flink CDC pipeline file into typed, validated settings.
//
// Start with Load. It returns an *Error that lists every problem of the file.
// Each option is honoured, or listed in Config.Ignored with the reason that it
// means nothing here, or refused. A Config is read-only, so goroutines may share it.
//
// Projections and filters stay text, with their Position, for the layer that
// compiles them. No message repeats a line of the file or a URL, since either
// may hold a password.
package config
