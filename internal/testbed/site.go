package testbed

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"net"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"walrock/examples"
	"walrock/internal/testbed/pgtest"
)

// Passwords are the tutorial's, which walrock must never print.
var Passwords = []string{"source-secret", "sink-secret"}

// Names are what differs from the tutorial when several pipelines share servers.
type Names struct {
	Database, User, Slot   string // In PostgreSQL.
	SinkDatabase, SinkUser string
}

// TutorialNames are the ones in the tutorial's files.
var TutorialNames = Names{Database: "shop", User: "flink_cdc", Slot: "flink_starrocks", SinkDatabase: "shop", SinkUser: "flink_sink"}

// UniqueNames are for a source database whose name is unique on its server. No two are alike, so that a mix-up shows.
func UniqueNames(database string) Names {
	sink := "walrock_test_" + strings.ToLower(rand.Text()[:8])
	return Names{Database: database, User: database + "_user", Slot: database + "_slot", SinkDatabase: sink, SinkUser: sink + "_user"}
}

// Expand replaces ${db}, ${user}, ${slot}, ${sink} and ${sink_user}.
func (n Names) Expand(text string) string {
	return strings.NewReplacer("${db}", n.Database, "${user}", n.User, "${slot}", n.Slot,
		"${sink}", n.SinkDatabase, "${sink_user}", n.SinkUser).Replace(text)
}

// A Site is what administrators set up for one pipeline: a database and an account on each side.
type Site struct {
	Names
	Postgres *pgtest.Server
	Sink     *Sink
	// SinkDB is an administrator's connection to the sink database.
	SinkDB *sql.DB
	// SourceAddr, QueryAddr and LoadAddr go into the pipeline file. They start as the servers' own.
	SourceAddr, QueryAddr, LoadAddr string

	undo []string
}

// NewSite runs the tutorial's StarRocks script. The source database is the caller's to create.
func NewSite(ctx context.Context, postgres *pgtest.Server, sink *Sink, names Names) (*Site, error) {
	db, err := sink.open(names.SinkDatabase)
	if err != nil {
		return nil, err
	}
	s := &Site{
		Names: names, Postgres: postgres, Sink: sink, SinkDB: db,
		SourceAddr: postgres.Addr(), QueryAddr: sink.QueryAddr, LoadAddr: sink.LoadAddr,
	}
	script := strings.NewReplacer(TutorialNames.SinkDatabase, names.SinkDatabase, TutorialNames.SinkUser, names.SinkUser).
		Replace(examples.TutorialStarRocks)
	for _, statement := range Statements(script) {
		if err := execSink(ctx, sink.Admin, statement); err != nil {
			return nil, errors.Join(err, s.Close())
		}
		// On a real cluster, drop only what we have created.
		if words := strings.Fields(statement); words[0] == "CREATE" && sink.Simulator == nil {
			s.undo = append(s.undo, "DROP "+words[1]+" "+words[2])
		}
	}
	return s, nil
}

// Close removes the site from a real StarRocks.
func (s *Site) Close() error {
	return errors.Join(s.SinkDB.Close(), execSink(context.Background(), s.Sink.Admin, s.undo...))
}

// Connect opens a superuser's connection to the source database.
func (s *Site) Connect(ctx context.Context) (*pgx.Conn, error) {
	return s.Postgres.Connect(ctx, s.Database)
}

// CreateRole runs the tutorial's CREATE ROLE.
func (s *Site) CreateRole(ctx context.Context) error { return s.runTutorial(ctx, "CREATE ROLE") }

// Publish runs the tutorial's GRANTs and, unless the publication exists, creates it for the tables in schema public.
// It leaves out those with no replica identity, since publishing one would make its updates fail.
func (s *Site) Publish(ctx context.Context) error {
	if err := s.runTutorial(ctx, "GRANT"); err != nil {
		return err
	}
	return s.Postgres.Exec(ctx, s.Database, `DO $$ BEGIN
		IF NOT EXISTS (SELECT FROM pg_publication WHERE pubname = 'flink_pub') THEN
			EXECUTE (SELECT concat('CREATE PUBLICATION flink_pub', ' FOR TABLE ' || string_agg('ONLY ' || c.oid::regclass, ', '))
				FROM pg_class c WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' AND relpersistence = 'p'
				AND (relreplident = 'f' OR EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid
					AND (indisreplident OR indisprimary AND indimmediate AND relreplident = 'd'))));
		END IF;
	END $$`)
}

func (s *Site) runTutorial(ctx context.Context, prefix string) error {
	script := strings.NewReplacer(TutorialNames.Database, s.Database, TutorialNames.User, s.User).Replace(examples.TutorialPostgres)
	statements := slices.DeleteFunc(Statements(script), func(statement string) bool { return !strings.HasPrefix(statement, prefix) })
	return s.Postgres.Exec(ctx, s.Database, strings.Join(statements, "\n"))
}

// TutorialFile returns the tutorial's pipeline file with only the addresses changed.
func (s *Site) TutorialFile() string {
	_, port, _ := net.SplitHostPort(s.SourceAddr)
	return strings.NewReplacer("port: 5432", "port: "+port, "127.0.0.1:9030", s.QueryAddr, "127.0.0.1:8030", s.LoadAddr).
		Replace(examples.TutorialPipeline)
}
