package config

import (
	"crypto"

	"walrock/internal/change"
)

type Pattern struct {
	Text     string
	Position Position
}
type Route struct{ Source Pattern }
type Transform struct {
	Source                              Pattern
	Projection, Filter                  Text
	PrimaryKeys, PartitionKeys, SortKey Columns
	PartitionUnit                       string
	Buckets                             int
	TableOptions                        map[string]string
	SoftDelete                          bool
}
type Columns struct {
	Names    []string
	Position Position
}
type ColumnAction int

const (
	ColumnKeep ColumnAction = iota
	ColumnTruncate
	ColumnHash
	ColumnMask
	ColumnExclude
)

type ColumnRule struct {
	Action    ColumnAction
	Length    int
	Algorithm crypto.Hash
	Salt      Secret
	Version   int
	Position  Position
}
type columnRule struct{}

func (Pattern) Matches(change.TableName) bool         { panic("not written yet") }
func Load(path string) (*Config, error)               { panic("not written yet") }
func Parse(file string, data []byte) (*Config, error) { panic("not written yet") }
func (c *Config) Targets(names ...change.TableName) ([]change.TableName, error) {
	panic("not written yet")
}
func (c *Config) TransformFor(names ...change.TableName) *Transform { panic("not written yet") }
func (c *Config) Layout(t *Transform) change.Layout                 { panic("not written yet") }
func (c *Config) Unmatched(tables []change.TableName) []Problem     { panic("not written yet") }
func (c *Config) UnmatchedColumns(columns map[change.TableName][]string) []Problem {
	panic("not written yet")
}
func (c *Config) ColumnRule(table change.TableName, column string, otherNames ...change.TableName) ColumnRule {
	panic("not written yet")
}
