package frontend

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"walrock/internal/starsim/cluster"
	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/store"
	"walrock/internal/starsim/syntax"
	"walrock/internal/starsim/value"
)

func (s *Session) showTable(st *syntax.Show) (*listing, error) {
	name, missing := st.Name, notFound
	switch st.What {
	case "DESC":
		name, missing = s.inAnyCase(name), unknownTable
	case "COLUMNS", "FULL COLUMNS":
		missing = unknownQualified
	}
	t, err := s.findTable(name, cluster.Any, missing)
	switch {
	case err != nil:
		return nil, err
	case t.View != nil && (st.What == "PARTITIONS" || st.What == "CREATE TABLE"):
		return nil, sqlerr.NotSimulated("SHOW " + st.What + " on a view")
	case st.What == "PARTITIONS":
		return showPartitions(t), nil
	case st.What == "CREATE TABLE":
		list := newListing("Table Create~Table")
		list.add(t.Name, createTableSQL(t))
		return list, nil
	}
	return showColumns(t, st.What), nil
}

// inAnyCase is why DESC is no test of whether a table exists.
func (s *Session) inAnyCase(name syntax.TableName) syntax.TableName {
	if db, err := s.findDatabase(name.DB); err == nil && db.Tables[name.Table] == nil {
		for _, t := range sortedValues(db.Tables) {
			if strings.EqualFold(t.Name, name.Table) {
				name.Table = t.Name
			}
		}
	}
	return name
}

func showColumns(t *cluster.Table, form string) *listing {
	full := form == "FULL COLUMNS"
	list := newListing(choose(full, "Field Type Collation Null Key Default Extra Privileges Comment", "Field Type Null Key Default Extra"))
	for i, c := range t.Schema().Columns {
		null, isKey := choose(c.Nullable, "YES", "NO"), i < t.Schema().Keys
		switch {
		case full:
			list.add(c.Name, c.Type.Described(), "", null, choose(isKey, "YES", "NO"), shownDefault(c), "", "", value.Escape(c.Comment))
		case form == "DESC":
			list.add(c.Name, c.Type.Described(), null, isKey, shownDefault(c), choose(c.Default == syntax.CurrentTimestamp || c.Default.Kind == syntax.DefaultUUID, "DEFAULT_GENERATED", ""))
		default:
			list.add(c.Name, c.Type.Described(), null, choose(isKey, "YES", "NO"), shownDefault(c), "")
		}
	}
	return list
}

func showPartitions(t *cluster.Table) *listing {
	list := newListing(`PartitionId:bigint PartitionName VisibleVersion VisibleVersionTime VisibleVersionHash State PartitionKey Range
		DistributionKey Buckets ReplicationNum StorageMedium CooldownTime LastConsistencyCheckTime DataSize StorageSize IsInMemory RowCount
		DataVersion VersionEpoch VersionTxnType`)
	for _, name := range slices.Sorted(maps.Keys(t.Data.Partitions)) {
		p := t.Data.Partitions[name]
		list.add(p.ID, cmp.Or(name, t.Name), p.Version, p.Changed, 0, "NORMAL", strings.Join(t.Schema().Names(t.PartitionBy), ", "), "",
			strings.Join(t.Schema().Names(t.Hash), ", "), cmp.Or(t.Buckets, 16), t.Properties["replication_num"], "HDD", "9999-12-31 15:59:59",
			nil, "0B", "0B", false, 0, p.Version, p.ID, "TXN_NORMAL")
	}
	return list
}

func createTableSQL(t *cluster.Table) string {
	schema := t.Schema()
	var columns, properties []string
	for _, c := range schema.Columns {
		columns = append(columns, "  "+columnSQL(c))
	}
	sql := fmt.Sprintf("CREATE TABLE `%s` (\n%s\n) ENGINE=OLAP \n%s KEY(%s)", t.Name, strings.Join(columns, ",\n"), t.Model, backticked(keyNames(t)))
	if t.Comment != "" {
		sql += "\nCOMMENT \"" + value.Escape(t.Comment) + `"`
	}
	if by := backticked(schema.Names(t.PartitionBy)); by != "" {
		sql += "\nPARTITION BY " + choose(t.PartitionUnit == "", "(", "date_trunc('"+t.PartitionUnit+"', ") + by + ")"
	}
	sql += "\nDISTRIBUTED BY " + choose(t.Hash == nil, "RANDOM", "HASH("+backticked(schema.Names(t.Hash))+")")
	if t.Buckets > 0 {
		sql += fmt.Sprintf(" BUCKETS %d ", t.Buckets)
	}
	if t.OrderBy != nil {
		sql += "\nORDER BY(" + backticked(schema.Names(t.OrderBy)) + ")"
	}
	for _, key := range slices.Sorted(maps.Keys(t.Properties)) {
		properties = append(properties, `"`+key+`" = "`+t.Properties[key]+`"`)
	}
	return sql + "\nPROPERTIES (\n" + strings.Join(properties, ",\n") + "\n);"
}

func shownDefault(c store.Column) value.Cell {
	return value.Cell{Text: c.Default.Text, Valid: c.Default.Kind != syntax.NoDefault}
}

// columnSQL leaves the comment unescaped, as StarRocks does.
func columnSQL(c store.Column) string {
	sql := "`" + c.Name + "` " + c.Type.SQL() + choose(c.Nullable, " NULL", " NOT NULL")
	switch c.Default.Kind {
	case syntax.DefaultText:
		sql += ` DEFAULT "` + value.Escape(c.Default.Text) + `"`
	case syntax.DefaultNow:
		sql += " DEFAULT CURRENT_TIMESTAMP"
	case syntax.DefaultUUID:
		sql += " DEFAULT (uuid())"
	default:
	}
	return sql + ` COMMENT "` + c.Comment + `"`
}
