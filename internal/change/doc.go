// Package change is walrock's vocabulary: tables, columns, types, rows and
// positions, on the PostgreSQL side and on the StarRocks side. It has no
// behaviour beyond naming and comparing them.
//
// The JSON tags here are part of the saved state's format.
package change
