package frontend

import (
	"cmp"
	"encoding/json"
	"strings"

	"walrock/internal/starsim/cluster"
	"walrock/internal/starsim/store"
	"walrock/internal/starsim/value"
)

// tableViews are the views of information_schema that have rows for each visible table.
var tableViews = map[string]struct {
	columns string
	add     func(*listing, *cluster.Table)
}{
	"tables": {`TABLE_CATALOG TABLE_SCHEMA TABLE_NAME TABLE_TYPE ENGINE VERSION:bigint ROW_FORMAT TABLE_ROWS:bigint
		AVG_ROW_LENGTH:bigint DATA_LENGTH:bigint MAX_DATA_LENGTH:bigint INDEX_LENGTH:bigint DATA_FREE:bigint AUTO_INCREMENT:bigint
		CREATE_TIME:datetime UPDATE_TIME:datetime CHECK_TIME:datetime TABLE_COLLATION CHECKSUM:bigint CREATE_OPTIONS TABLE_COMMENT`, addTable},
	"tables_config": {`TABLE_SCHEMA TABLE_NAME TABLE_ENGINE TABLE_MODEL PRIMARY_KEY PARTITION_KEY DISTRIBUTE_KEY DISTRIBUTE_TYPE
		DISTRIBUTE_BUCKET:int SORT_KEY PROPERTIES TABLE_ID:bigint`, addTableConfig},
	"columns": {`TABLE_CATALOG TABLE_SCHEMA TABLE_NAME COLUMN_NAME ORDINAL_POSITION:bigint COLUMN_DEFAULT IS_NULLABLE DATA_TYPE
		CHARACTER_MAXIMUM_LENGTH:bigint CHARACTER_OCTET_LENGTH:bigint NUMERIC_PRECISION:bigint NUMERIC_SCALE:bigint
		DATETIME_PRECISION:bigint CHARACTER_SET_NAME COLLATION_NAME COLUMN_TYPE COLUMN_KEY EXTRA PRIVILEGES COLUMN_COMMENT
		COLUMN_SIZE:bigint DECIMAL_DIGITS:bigint GENERATION_EXPRESSION SRS_ID:bigint`, addColumns},
	"materialized_views": {`TABLE_SCHEMA TABLE_NAME IS_ACTIVE INACTIVE_REASON`, func(*listing, *cluster.Table) {}},
}

func (s *Session) informationSchema(name string) (*store.Rows, error) {
	if strings.EqualFold(name, "schemata") {
		list := newListing("CATALOG_NAME SCHEMA_NAME DEFAULT_CHARACTER_SET_NAME DEFAULT_COLLATION_NAME SQL_PATH")
		for _, db := range s.visibleDatabases() {
			list.add("def", db, "utf8", "utf8_general_ci")
		}
		return list.table()
	}
	view, known := tableViews[strings.ToLower(name)]
	if !known {
		return nil, unknownQualified(informationSchema, name)
	}
	list := newListing(view.columns)
	for _, db := range sortedValues(s.cluster.Databases) {
		for _, t := range s.visibleTables(db) {
			view.add(list, t)
		}
	}
	return list.table()
}

func tableType(t *cluster.Table) string { return choose(t.View == nil, "BASE TABLE", "VIEW") }

// addTable reports no rows: the real figure is cached, and a client must not take it for a count.
func addTable(l *listing, t *cluster.Table) {
	l.add("def", t.DB.Name, t.Name, tableType(t), "StarRocks", nil, "", 0, 0, 0, nil, nil, nil, nil,
		t.Created, t.Created, nil, "utf8_general_ci", nil, "", t.Comment)
}

func addTableConfig(l *listing, t *cluster.Table) {
	if t.View != nil {
		l.add(t.DB.Name, t.Name, "VIEW", "", "", "", "", "", 0, "", "{}", t.ID)
		return
	}
	schema, key := t.Schema(), backticked(keyNames(t))
	properties, _ := json.Marshal(t.Properties) // a map of strings always encodes
	l.add(t.DB.Name, t.Name, "OLAP", choose(t.Model == "DUPLICATE", "DUP", t.Model)+"_KEYS", choose(schema.Unique, key, ""),
		backticked(schema.Names(t.PartitionBy)), backticked(schema.Names(t.Hash)), choose(t.Hash == nil, "RANDOM", "HASH"), t.Buckets,
		cmp.Or(backticked(schema.Names(t.OrderBy)), key), string(properties), t.ID)
}

func addColumns(l *listing, t *cluster.Table) {
	for i, c := range t.Schema().Columns {
		dataType, columnType := c.Type.Catalog()
		kind, key := c.Type.Kind, ""
		if i < t.Schema().Keys {
			key = t.Model[:3]
		}
		length, digits := nullIf(!kind.IsString(), c.Type.Length), nullIf(c.Type.Digits() == 0, c.Type.Digits())
		scale := nullIf(!kind.IsNumber() || kind == value.LargeInt, c.Type.Scale)
		if kind.IsFloat() {
			scale = digits
		}
		l.add(nil, t.DB.Name, t.Name, c.Name, i+1, shownDefault(c), choose(c.Nullable, "YES", "NO"), dataType,
			length, nullIf(length == nil, 3*c.Type.Length), digits, scale, nil, nil, nil, columnType, key, "", "", c.Comment,
			cmp.Or(length, digits), scale, "")
	}
}
