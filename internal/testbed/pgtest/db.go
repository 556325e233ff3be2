package pgtest

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

var shared = sync.OnceValues(func() (*Server, error) { return Start(Options{}) })

// Shared returns the server that all tests in this process share. Do not stop it or change its settings.
func Shared(t testing.TB) *Server {
	t.Helper()
	s, err := shared()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// New starts a server that lasts as long as the test.
func New(t testing.TB, options Options) *Server {
	t.Helper()
	s, err := Start(options)
	return Keep(t, s, err)
}

// Keep takes what Start, Clone or Standby returned, and closes the server when the test ends.
func Keep(t testing.TB, s *Server, err error) *Server {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// A DB is one test's database.
type DB struct {
	Server *Server
	// Name is unique on the server, and is also valid as the name of a role or a slot.
	Name string
}

// NewDB creates an empty database on the shared server.
func NewDB(t testing.TB) *DB {
	t.Helper()
	return Shared(t).NewDB(t)
}

// NewDB creates an empty database. When the test ends, its connections are closed and its slots dropped.
func (s *Server) NewDB(t testing.TB) *DB {
	t.Helper()
	db := &DB{Server: s, Name: fmt.Sprintf("test_%d", s.databases.Add(1))}
	if err := s.Exec(t.Context(), "postgres", "CREATE DATABASE "+db.Name+" TEMPLATE template0"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.release(); err != nil {
			t.Errorf("release database %s: %v", db.Name, err)
		}
	})
	return db
}

// release frees what the server has few of. The files stay, since DROP DATABASE forces a checkpoint on the other tests.
func (db *DB) release() (err error) {
	sql := fmt.Sprintf(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '%s';
		SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database = '%[1]s'`, db.Name)
	for deadline := time.Now().Add(patience); db.Server.running() && time.Now().Before(deadline); time.Sleep(poll) {
		if err = db.Server.Exec(context.Background(), "postgres", sql); err == nil {
			break
		}
	}
	return err
}

// URL returns the superuser's connection string.
func (db *DB) URL() string { return db.Server.URL(db.Name) }

// Conn opens a superuser's connection that lasts as long as the test.
func (db *DB) Conn(t testing.TB) *pgx.Conn {
	t.Helper()
	conn, err := db.Server.Connect(t.Context(), db.Name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

// Exec runs SQL as Server.Exec does, and fails the test on an error.
func (db *DB) Exec(t testing.TB, sql string) {
	t.Helper()
	if err := db.Server.Exec(t.Context(), db.Name, sql); err != nil {
		t.Fatalf("%v\nin: %s", err, sql)
	}
}

// Value returns the first column of a query's first row, asked as the superuser on a new connection.
func Value[T any](t testing.TB, db *DB, sql string, args ...any) (value T) {
	t.Helper()
	conn, err := db.Server.Connect(t.Context(), db.Name)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	if err := conn.QueryRow(t.Context(), sql, args...).Scan(&value); err != nil {
		t.Fatalf("%v\nin: %s", err, sql)
	}
	return value
}
