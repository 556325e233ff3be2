// Package e2e tests the walrock binary from outside. Most tests are the SQL files in cases; README.md describes them.
package e2e
