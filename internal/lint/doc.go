// Package lint holds, as tests, the house rules that no linter knows.
package lint
