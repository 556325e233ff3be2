package testbed

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"os"

	"github.com/go-sql-driver/mysql"

	"walrock/internal/starsim"
)

// starRocksVariable names the environment variable that points the tests at a real StarRocks. The account in it
// creates and drops a database and a user for each test.
const starRocksVariable = "WALROCK_STARROCKS"

const starRocksForm = "mysql://USER[:PASSWORD]@HOST:9030?http=HOST:8030"

// A Sink is a StarRocks, simulated or real, with an administrator's connection.
type Sink struct {
	// QueryAddr and LoadAddr are the front end's host:port for SQL and for HTTP.
	QueryAddr, LoadAddr string
	// Admin has no default database.
	Admin *sql.DB
	// Simulator is nil for a real StarRocks.
	Simulator *starsim.Simulator

	login *url.Userinfo
}

// realSinkNamed reports whether the environment asks for a real StarRocks.
func realSinkNamed() bool { return os.Getenv(starRocksVariable) != "" }

func realSink() (*Sink, error) {
	u, err := url.Parse(os.Getenv(starRocksVariable))
	if err != nil || u.Port() == "" || u.User == nil || u.Query().Get("http") == "" {
		return nil, fmt.Errorf("%s must have the form %s", starRocksVariable, starRocksForm) // The cause may quote a password.
	}
	sink := &Sink{QueryAddr: u.Host, LoadAddr: u.Query().Get("http"), login: u.User}
	sink.Admin, err = sink.open("")
	return sink, err
}

// open returns an administrator's connection pool with a default database.
func (s *Sink) open(database string) (*sql.DB, error) {
	config := mysql.NewConfig()
	config.Addr, config.DBName, config.User = s.QueryAddr, database, s.login.Username()
	config.Passwd, _ = s.login.Password()
	config.InterpolateParams = true
	config.Logger = &mysql.NopLogger{} // Tests break connections on purpose.
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector), nil
}

func execSink(ctx context.Context, db *sql.DB, statements ...string) error {
	for _, statement := range statements {
		if _, err := db.ExecContext(ctx, statement); err != nil {
			return fmt.Errorf("StarRocks: %w\nin: %s", err, statement)
		}
	}
	return nil
}

// Close ends the connections, and the simulator if there is one.
func (s *Sink) Close() {
	s.Admin.Close()
	if s.Simulator != nil {
		s.Simulator.Close()
	}
}
