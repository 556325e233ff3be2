package mapping

import (
	"slices"
	"strings"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/postgres"
)

// chooseKey takes the transform's key, or else the table's, and adds the partition keys.
func (m *Mapping) chooseKey(transform *config.Transform) error {
	t := m.Table
	for _, list := range []config.Columns{transform.PrimaryKeys, transform.PartitionKeys, transform.SortKey} {
		for _, name := range list.Names {
			if m.Output(name) == nil {
				return list.Position.Errorf("for %s: the result has no column %s; it has %s", t.Name, name, strings.Join(m.names(), ", "))
			}
		}
	}
	names := transform.PrimaryKeys.Names
	if len(names) == 0 && len(t.Key) == 0 {
		return change.Problemf("%s has no primary key", t.Name).
			Fixf("ALTER TABLE %s ADD PRIMARY KEY (...); or set REPLICA IDENTITY FULL and name unique columns in a transform's primary-keys", postgres.QuoteTable(t.Name))
	}
	if len(names) == 0 {
		for _, num := range t.Key {
			column := t.Column(num).Name
			o := m.Output(column)
			if i := slices.IndexFunc(m.Outputs, func(o Output) bool { return o.Origin == num }); i >= 0 && (o == nil || o.Origin != num) {
				o = &m.Outputs[i]
			}
			if o == nil {
				return change.Problemf("the rules for %s leave out its key column %s", t.Name, column).Fixf("keep the column, or name another key in the transform's primary-keys")
			}
			names = append(names, o.Name)
		}
	}
	m.Unique = names
	names = slices.Concat(names, transform.PartitionKeys.Names)
	if t.LocalKey && len(transform.PrimaryKeys.Names) == 0 && m.config.Source.Partitions != config.PartitionsSeparate {
		names = append(names, m.partitionName())
	}
	for _, name := range names {
		if name = m.Output(name).Name; !slices.Contains(m.Key, name) {
			m.Key = append(m.Key, name)
		}
	}
	if problem := m.CheckKey(m.Key); problem != nil {
		return problem
	}
	return nil
}

// partitionName names an output that tells the table from the other partitions, which it adds if the rules have not.
func (m *Mapping) partitionName() string {
	if m.Output(tableNameColumn) == nil {
		o := m.slots[slices.IndexFunc(m.slots, func(s slot) bool { return s.Name == tableNameColumn })].Output
		o.Implied = true
		m.Outputs = append(m.Outputs, o)
	}
	return m.Output(tableNameColumn).Name
}

func (m *Mapping) names() (names []string) {
	for _, o := range m.Outputs {
		names = append(names, o.Name)
	}
	return names
}

// CheckKey says why rows could not be addressed by these outputs. It is nil if they can.
func (m *Mapping) CheckKey(key []string) *change.Problem {
	t := m.Table
	var needed []int
	for _, name := range key {
		o := m.Output(name)
		switch {
		case o == nil:
			return change.Problemf("the sink's key has column %s, and %s has none", name, t.Name).Fixf("add it in a transform's projection")
		case o.Fleeting:
			return change.Problemf("key column %s of %s can differ each time, so no later change could find the row", name, t.Name).Fixf("name other columns in primary-keys")
		case strings.HasPrefix(o.Formula, "mask") || strings.HasPrefix(o.Formula, "first"):
			return change.Problemf("key column %s of %s is masked or truncated, which would merge rows", name, t.Name).Fixf("hash it instead, with debezium.column.mask.hash")
		}
		needed = union(needed, o.Inputs)
	}
	if len(needed) == 0 {
		return change.Problemf("the key of %s reads no column, so all its rows would be one", t.Name).Fixf("name other columns in primary-keys")
	}
	for _, o := range m.Outputs {
		if m.SoftDelete && o.Stamp {
			needed = union(needed, o.Inputs)
		}
	}
	for _, slot := range needed {
		c := t.Columns[slot]
		if c.Unsent {
			return change.Problemf("the key of %s reads generated column %s, which the stream does not carry", t.Name, c.Name).
				Fixf("set REPLICA IDENTITY FULL, and compute the column in a transform's projection or name others in its primary-keys")
		}
		// A partitioned table's own identity means nothing: each partition has its own.
		if !t.FullIdentity && !t.Partitioned && !slices.Contains(t.Identity, c.Num) {
			return change.Problemf("a delete from %s does not say the old value of %s, which the sink's row is found by", t.Name, c.Name).
				Fixf("ALTER TABLE %s REPLICA IDENTITY FULL;", postgres.QuoteTable(t.Name))
		}
	}
	if !t.FullIdentity && !t.Partitioned && len(t.Identity) == 0 {
		return change.Problemf("%s has no replica identity", t.Name).Fixf("ALTER TABLE %s REPLICA IDENTITY FULL;", postgres.QuoteTable(t.Name))
	}
	return nil
}
