package frontend

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"walrock/internal/starsim/cluster"
	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/syntax"
	"walrock/internal/starsim/value"
)

func (s *Session) show(st *syntax.Show) (Result, error) {
	list, err := s.listFor(st)
	if err != nil {
		return Result{}, err
	}
	result, err := s.present(list, st)
	if st.What != "TABLE STATUS" {
		result.Columns = slices.Clone(result.Columns) // the plan reads its own
		for i := range result.Columns {
			result.Columns[i].Type = value.Text // numbers were typed only to be sorted
		}
	}
	return result, err
}

func (s *Session) listFor(st *syntax.Show) (*listing, error) {
	switch st.What {
	case "DESC", "COLUMNS", "FULL COLUMNS", "CREATE TABLE", "PARTITIONS":
		return s.showTable(st)
	case "GRANTS":
		return s.showGrants(st.Name.Table)
	case "WARNINGS":
		return newListing("Level Code Message"), nil
	case "DATABASES":
		list := newListing("Database")
		for _, name := range s.visibleDatabases() {
			list.add(name)
		}
		return list, nil
	case "VARIABLES":
		list := newListing("Variable_name Value")
		for _, name := range slices.Sorted(maps.Keys(s.variables)) {
			list.add(name, s.variables[name].Value)
		}
		return list, nil
	case "BACKENDS", "FRONTENDS", "COMPUTE NODES", "PROC", "FRONTEND CONFIG":
		if !s.identity.May("OPERATE", system) {
			return nil, s.need(choose(strings.HasSuffix(st.What, "S"), "OPERATE OR NODE", "OPERATE"), system)
		}
		return nil, sqlerr.NotSimulated("SHOW " + st.What)
	}
	db, err := s.findDatabase(st.Name.DB)
	if err != nil {
		return nil, err
	}
	return s.showDatabase(st, db)
}

func (s *Session) showDatabase(st *syntax.Show, db *cluster.Database) (*listing, error) {
	switch st.What {
	case "CREATE DATABASE":
		list := newListing("Database Create~Database")
		list.add(db.Name, "CREATE DATABASE `"+db.Name+"`")
		return list, nil
	case "ALTER TABLE COLUMN":
		return showJobs(db, st.Where)
	case "STREAM LOAD", "ALL STREAM LOAD":
		return showLoads(db, st.What == "ALL STREAM LOAD"), nil
	case "TABLE STATUS":
		list := newListing(`Name Engine Version:bigint Row_format Rows:bigint Avg_row_length:bigint Data_length:bigint Max_data_length:bigint
			Index_length:bigint Data_free:bigint Auto_increment:bigint Create_time:datetime Update_time:datetime Check_time:datetime Collation
			Checksum:bigint Create_options Comment`)
		for _, t := range s.visibleTables(db) {
			list.add(t.Name, "StarRocks", nil, "", 0, 0, 0, nil, nil, nil, nil, t.Created, t.Created, nil, "utf8_general_ci", nil, "", t.Comment)
		}
		return list, nil
	}
	list := newListing(choose(st.What == "TABLES", "Name", "Name Table_type"))
	list.columns[0].Name = "Tables_in_" + db.Name
	for _, t := range s.visibleTables(db) {
		list.add([]any{t.Name, tableType(t)}[:len(list.columns)]...)
	}
	return list, nil
}

func showJobs(db *cluster.Database, where *syntax.Expr) (*listing, error) {
	if where != nil && !filtersJobs(where) {
		return nil, sqlerr.Analysis("The columns of TableName/CreateTime/FinishTime/State are supported.").Numbered(5064, "42000")
	}
	list := newListing("JobId:bigint TableName CreateTime FinishTime IndexName IndexId OriginIndexId SchemaVersion TransactionId State Msg Progress Timeout")
	for _, job := range db.Jobs {
		list.add(job.ID, job.TableName, job.Created, nullIf(job.Finished == "", job.Finished), job.TableName, job.ID, job.TableID, "1:0",
			job.Watershed, job.State, job.Message, nil, choose(job.Immediate, "1", "86400"))
	}
	return list, nil
}

func filtersJobs(e *syntax.Expr) bool {
	if e.Kind != syntax.Operator {
		return false
	}
	if e.Name == "AND" {
		return !slices.ContainsFunc(e.Args, func(arg *syntax.Expr) bool { return !filtersJobs(arg) })
	}
	column := strings.ToLower(e.Args[0].Name)
	return column == "createtime" || column == "finishtime" || e.Name == "=" && (column == "tablename" || column == "state")
}

var loadStates = map[cluster.State]string{
	cluster.Prepare: "BEFORE_LOAD", cluster.Prepared: "PREPARED", cluster.Visible: "FINISHED", cluster.Aborted: "CANCELLED",
	cluster.Committed: "COMMITED", //nolint:misspell // as StarRocks spells it
}

func showLoads(db *cluster.Database, all bool) *listing {
	list := newListing(`Label Id LoadId TxnId DbName TableName State ErrorMsg TrackingURL ChannelNum PreparedChannelNum NumRowsNormal
		NumRowsAbNormal NumRowsUnselected NumLoadBytes TimeoutSecond CreateTimeMs BeforeLoadTimeMs StartLoadingTimeMs StartPreparingTimeMs
		FinishPreparingTimeMs EndTimeMs ChannelState Type TrackingSQL`)
	for _, t := range slices.SortedFunc(maps.Values(db.Labels), func(a, b *cluster.Txn) int { return cmp.Compare(a.ID, b.ID) }) {
		ended := t.State == cluster.Visible || t.State == cluster.Aborted
		if !t.Stream || ended && !all {
			continue
		}
		rows, others, bytes := -1, -1, -1
		if t.State == cluster.Visible {
			rows, others, bytes = t.Rows, 0, t.Bytes
		}
		began, state := value.FormatTime(value.DateTime, t.Began.UTC().Truncate(time.Second)), loadStates[t.State]
		list.add(t.Label, t.ID, t.ID, t.ID, db.Name, t.Table.Name, state, t.Reason, "", 1, 0, rows, others, others, bytes, int(t.Timeout.Seconds()),
			began, began, nil, nil, nil, nullIf(!ended, value.FormatTime(value.DateTime, t.Ended.UTC().Truncate(time.Second))), state, "STREAM_LOAD", "")
	}
	return list
}
