package frontend

import (
	"strings"

	"walrock/internal/starsim/cluster"
	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/syntax"
)

func (s *Session) command(st *syntax.Command) error {
	switch st.Verb {
	case "SYNC":
		return nil
	case "BEGIN", "START TRANSACTION", "COMMIT", "ROLLBACK":
		s.inTxn = st.Verb == "BEGIN" || st.Verb == "START TRANSACTION"
		return nil
	case "USE":
		return s.use(st.Name.DB)
	case "CREATE DATABASE":
		return s.createDatabase(st)
	case "DROP DATABASE":
		return s.dropDatabase(st)
	case "DROP TABLE", "DROP VIEW":
		return s.dropTable(st)
	case "TRUNCATE TABLE":
		return s.truncate(st.Name)
	case "CANCEL ALTER TABLE COLUMN FROM":
		return s.cancelJob(st.Name)
	}
	return s.manageAccount(st)
}

func (s *Session) use(name string) error {
	db := s.cluster.Databases[name]
	switch {
	case strings.EqualFold(name, informationSchema):
	case db == nil:
		return unknownDatabase(name)
	case !s.identity.Sees(db):
		return s.need(cluster.Any, db.Object())
	}
	s.database = name
	return nil
}

func (s *Session) createDatabase(st *syntax.Command) error {
	name := st.Name.DB
	if !databaseName.MatchString(name) {
		return sqlerr.Analysis("Incorrect database name '%s'", name).Numbered(1102, "42000")
	}
	switch exists := s.cluster.Databases[name] != nil || strings.EqualFold(name, informationSchema); {
	case s.need("CREATE DATABASE", cluster.Object{Kind: "CATALOG"}) != nil:
		return s.denied
	case !exists:
		s.cluster.AddDatabase(name)
	case !st.Conditional:
		return sqlerr.Plain("Can't create database '%s'; database exists", name).Numbered(1007, "HY000")
	}
	return nil
}

func (s *Session) dropDatabase(st *syntax.Command) error {
	switch db := s.cluster.Databases[st.Name.DB]; {
	case db == nil && !st.Conditional:
		return sqlerr.Plain("Can't drop database '%s'; database doesn't exist", st.Name.DB).Numbered(1008, "HY000")
	case db != nil && s.need("DROP", db.Object()) == nil:
		delete(s.cluster.Databases, db.Name)
	}
	return s.denied
}

func (s *Session) dropTable(st *syntax.Command) error {
	missing := unknownTable
	if st.Conditional {
		missing = func(_, _ string) error { return nil }
	}
	t, err := s.findTable(st.Name, "DROP", missing)
	if t == nil {
		return err
	}
	if s.denied == nil {
		if delete(t.DB.Tables, t.Name); t.Job != nil {
			t.CancelJob("table does not exist")
		}
	}
	return s.denied
}

func (s *Session) truncate(name syntax.TableName) error {
	if name.DB != "" && s.cluster.Databases[name.DB] == nil {
		return unknownDatabase(name.DB)
	}
	t, err := s.findBaseTable(name, "DELETE")
	if err != nil {
		return err
	}
	if err := s.mayChange(t); err != nil {
		return err
	}
	s.cluster.Truncate(t)
	return nil
}

// mayChange refuses a statement that lacks a privilege or meets a schema change.
func (s *Session) mayChange(t *cluster.Table) error {
	if s.denied != nil || t.Job == nil {
		return s.denied
	}
	return sqlerr.Plain("A schema change operation is in progress on the table \"%s\". Please wait until the current operation completes.\n"+
		"To check the status of the operation, see https://docs.starrocks.io/docs/sql-reference/sql-statements/data-manipulation/SHOW_ALTER", t.Name)
}

func (s *Session) cancelJob(name syntax.TableName) error {
	t, err := s.findBaseTable(name, "ALTER")
	switch {
	case err != nil:
		return err
	case s.denied != nil:
		return s.denied
	case t.Job == nil:
		return sqlerr.Plain("Table[%s] is not under SCHEMA_CHANGE/WAITING_STABLE.", t.Name)
	}
	t.CancelJob("user cancelled")
	return nil
}
