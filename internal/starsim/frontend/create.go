package frontend

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"walrock/internal/starsim/cluster"
	"walrock/internal/starsim/engine"
	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/store"
	"walrock/internal/starsim/syntax"
	"walrock/internal/starsim/value"
)

const maxColumns = 10000

func (s *Session) createTable(st *syntax.CreateTable) error {
	db, err := s.findDatabase(st.Table.DB)
	if err != nil {
		return err
	}
	if err := checkTableName(st.Table.Table); err != nil {
		return err
	}
	exists := db.Tables[st.Table.Table] != nil
	if exists && !st.IfNotExists {
		return tableExists(st.Table.Table)
	}
	t := &cluster.Table{DB: db, Name: st.Table.Table}
	if st.Like != nil {
		if st, err = s.definitionOf(*st.Like); err != nil {
			return err
		}
	}
	schema, err := analyzeColumns(st)
	if err != nil {
		return err
	}
	if t.Layout, err = analyzeLayout(st, schema); err != nil {
		return err
	}
	if s.need("CREATE TABLE", db.Object()) != nil || exists {
		return s.denied
	}
	if t.Properties, err = s.tableProperties(t, st.Properties); err != nil {
		return err
	}
	t.Comment = st.Comment
	s.cluster.AddTable(t, schema)
	return nil
}

func tableExists(name string) error {
	return sqlerr.Analysis("Table '%s' already exists", name).Numbered(1050, "42S01")
}

// definitionOf parses a table's own DDL, as CREATE TABLE LIKE does, with the same failures.
func (s *Session) definitionOf(name syntax.TableName) (*syntax.CreateTable, error) {
	t, err := s.findBaseTable(name, "SELECT")
	if err != nil {
		return nil, err
	}
	statements, err := syntax.Parse(createTableSQL(t))
	if err != nil {
		return nil, err
	}
	return statements[0].(*syntax.CreateTable), nil
}

func isKeyType(kind value.Kind) bool {
	return kind == value.Boolean || kind.IsInteger() || kind == value.Varchar || kind.IsDate()
}

func analyzeColumns(st *syntax.CreateTable) (*store.Schema, error) {
	if len(st.Columns) > maxColumns {
		return nil, sqlerr.Analysis("The number of columns in a table must be less than or equal to %d, Please decrease the number of columns "+
			"or increase frontend config 'max_column_number_per_table'.", maxColumns).Numbered(1117, "HY000")
	}
	schema := &store.Schema{Keys: max(len(st.Key), 1), Unique: st.Model == "PRIMARY" || st.Model == "UNIQUE"}
	for i, def := range st.Columns {
		c, err := declare(def)
		switch {
		case err != nil:
			return nil, err
		case c.Type.Innermost().Kind == value.Time:
			return nil, sqlerr.Analysis("Type:%s of column:%s does not support", c.Type, c.Name)
		case schema.Index(c.Name) >= 0:
			return nil, sqlerr.Analysis("Duplicate column name '%s'", c.Name).Numbered(1060, "42S21")
		}
		if err := checkDefault(def, c.Type); err != nil {
			return nil, sqlerr.Analysis("%s", err)
		}
		schema.Insert(i, c, value.Cell{})
	}
	return schema, analyzeKey(st, schema)
}

func analyzeKey(st *syntax.CreateTable, schema *store.Schema) error {
	for i, name := range st.Key {
		switch index := schema.Index(name); {
		case index < 0:
			return sqlerr.Analysis("Key column(%s) doesn't exist.", name)
		case index != i:
			return sqlerr.Analysis("Key columns must be the first few columns of the schema and the order  of the key columns must be consistent with the order of the schema")
		case st.Model != "PRIMARY":
			continue
		case st.Columns[i].Null:
			return sqlerr.Analysis("primary key column[%s] cannot be nullable", name)
		case !isKeyType(schema.Columns[i].Type.Kind):
			return sqlerr.Analysis("primary key column[%s] type not supported: %s", name, schema.Columns[i].Type.SQL())
		}
		schema.Columns[i].Nullable = false
	}
	return nil
}

// analyzeLayout relies on each column of a new table having its index as its slot.
func analyzeLayout(st *syntax.CreateTable, schema *store.Schema) (cluster.Layout, error) {
	layout := cluster.Layout{Model: cmp.Or(st.Model, "DUPLICATE"), Buckets: st.Buckets, PartitionUnit: strings.ToLower(st.Partition.Unit)}
	for _, name := range st.OrderBy {
		index := schema.Index(name)
		if index < 0 || schema.Columns[index].Name != name {
			return layout, sqlerr.Analysis("Unknown column '%s' does not exist", name)
		}
		if t := schema.Columns[index].Type; !isKeyType(t.Kind) {
			return layout, sqlerr.Analysis("sort key column[%s] type not supported: %s", name, t.SQL())
		}
		layout.OrderBy = append(layout.OrderBy, index)
	}
	for _, name := range st.Partition.Columns {
		index := schema.Index(name)
		if err := checkPartitionColumn(st.Partition, schema, index); err != nil {
			return layout, err
		}
		layout.PartitionBy = append(layout.PartitionBy, index)
	}
	hash := st.Hash
	if st.Random && schema.Unique {
		return layout, sqlerr.AnalysisAt(st.HashSpan, "%s KEY must use hash distribution", st.Model)
	} else if hash == nil && schema.Unique {
		hash = st.Key
	}
	for _, name := range hash {
		index := schema.Index(name)
		if index < 0 {
			return layout, sqlerr.Analysis("Distribution column(%s) doesn't exist.", name)
		} else if schema.Unique && index >= schema.Keys {
			return layout, sqlerr.Plain("Distribution column[%s] is not key column", name)
		}
		layout.Hash = append(layout.Hash, index)
	}
	return layout, nil
}

func checkPartitionColumn(by syntax.Partitioning, schema *store.Schema, index int) error {
	if index < 0 {
		return sqlerr.Analysis("Partition column[%s] does not exist in column list.", strings.Join(by.Columns, ", "))
	}
	c := schema.Columns[index]
	switch {
	case by.Unit != "" && !c.Type.Kind.IsDate():
		return sqlerr.AnalysisAt(by.Span, "Unsupported partition type %s for function date_trunc('%s', `%s`)", c.Type, by.Unit, c.Name)
	case by.Unit != "" && !cluster.IsPartitionUnit(strings.ToLower(by.Unit)):
		return sqlerr.AnalysisAt(by.Span, "Unsupported date_trunc format %s", by.Unit)
	case schema.Unique && index >= schema.Keys:
		return sqlerr.Analysis("The partition column could not be aggregated column and unique table's partition column must be key column")
	}
	return nil
}

var otherProperties = []string{"bloom_filter_columns", "colocate_with", "partition_live_number", "storage_medium", "write_quorum"}

// tableProperties checks the given properties and adds those that the server fills in.
func (s *Session) tableProperties(t *cluster.Table, given map[string]string) (map[string]string, error) {
	properties := map[string]string{"compression": "LZ4", "fast_schema_evolution": "true", "replicated_storage": "true", "replication_num": "3"}
	if t.Model == "PRIMARY" {
		properties["enable_persistent_index"] = "true"
	}
	var unknown []string
	for _, key := range slices.Sorted(maps.Keys(given)) {
		name := choose(key == "light_schema_change", "fast_schema_evolution", key)
		if properties[name] == "" && !slices.Contains(otherProperties, name) {
			unknown = append(unknown, key+"="+given[key])
		}
		properties[name] = given[key]
	}
	var backends []string
	for i := range s.cluster.Backends {
		backends = append(backends, strconv.Itoa(10001+i))
	}
	const advice = "You can change this default by setting the replication_num table properties."
	switch replicas, _ := strconv.Atoi(properties["replication_num"]); {
	case replicas <= 0:
		return nil, sqlerr.Analysis("Replication num should larger than 0")
	case replicas > len(backends) && given["replication_num"] != "":
		return nil, sqlerr.Analysis("Table replication num should be less than of equal to the number of available BE nodes. %s Current alive backend is [%s].",
			advice, strings.Join(backends, ","))
	case replicas > len(backends):
		return nil, sqlerr.Plain("Table replication num should be less than or equal to the number of available backends. %s Current available backends: [%s], "+
			"table=%s, replication_num=3, default_replication_num=3", advice, strings.Join(backends, ","), t.Name)
	case strings.EqualFold(properties["enable_persistent_index"], "false"):
		return nil, sqlerr.Plain("In-Memory index is not supported, please create table with persistent index")
	case unknown != nil:
		return nil, sqlerr.Plain("Unknown properties: {%s}", strings.Join(unknown, ", "))
	}
	return properties, nil
}

func (s *Session) createView(st *syntax.CreateView) error {
	db, err := s.findDatabase(st.View.DB)
	if err != nil {
		return err
	}
	if db.Tables[st.View.Table] != nil {
		return tableExists(st.View.Table)
	}
	plan, err := engine.Compile(st.Query, catalog{Session: s})
	if err != nil {
		return err
	}
	if s.need("CREATE VIEW", db.Object()) == nil {
		s.cluster.AddTable(&cluster.Table{DB: db, Name: st.View.Table, View: st.Query}, schemaOf(plan.Columns))
	}
	return s.denied
}
