package pgtest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// Host is the only address that a server listens on.
	Host = "127.0.0.1"
	// Superuser logs in without a password.
	Superuser = "postgres"

	// patience is generous because it only bounds a failure.
	patience = 90 * time.Second
	poll     = 10 * time.Millisecond
)

// Options are a server's departures from the defaults.
type Options struct {
	// Settings go into postgresql.conf, over our own.
	Settings map[string]string
	// Fsync makes commits durable against a crash of the machine. Server.Crash does not need it.
	Fsync bool
	// TLS makes every role but the superuser connect by TLS. See Server.CertFile.
	TLS bool
}

// A Server is one PostgreSQL cluster. Do not call the methods that start and stop it concurrently.
type Server struct {
	// Port stays the same across restarts.
	Port int
	// Major is the version, such as 15.
	Major int

	options   Options
	home      *home
	process   *os.Process
	exited    chan struct{}
	databases atomic.Int64
}

// Start creates a cluster and starts it. The caller closes it.
func Start(options Options) (*Server, error) {
	return create(options, func(s *Server) error {
		return s.home.run("initdb", "-D", s.home.data(), "-U", Superuser, "-A", "trust", "-E", "UTF8", "--locale=C", "-N")
	})
}

// create starts a server on the data directory that fill makes.
func create(options Options, fill func(*Server) error) (*Server, error) {
	home, err := newHome()
	if err != nil {
		return nil, err
	}
	s := &Server{options: options, home: home}
	if err = fill(s); err == nil {
		err = s.configure()
	}
	if err == nil {
		err = s.startOnFreePort()
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Server) configure() error {
	version, err := os.ReadFile(s.home.data("PG_VERSION"))
	if err != nil {
		return err
	}
	if s.Major, err = strconv.Atoi(strings.TrimSpace(string(version))); err != nil {
		return fmt.Errorf("need PostgreSQL 10 or later: %w", err)
	}
	settings := map[string]string{
		"listen_addresses": Host, "unix_socket_directories": "", "max_connections": "300",
		"wal_level": "logical", "max_replication_slots": "64", "max_wal_senders": "64",
		"fsync": strconv.FormatBool(s.options.Fsync), "password_encryption": "scram-sha-256",
		"shared_buffers": "128MB", "timezone": "UTC", "log_line_prefix": "%m [%p] %d ",
		"dynamic_shared_memory_type": "mmap", // Keeps the segments in the directory that we remove.
	}
	link := "host"
	if s.options.TLS {
		settings["ssl"], link = "on", "hostssl"
		if err := s.writeCertificate(); err != nil {
			return err
		}
	}
	maps.Copy(settings, s.options.Settings)
	var conf strings.Builder
	for name, value := range settings {
		fmt.Fprintf(&conf, "%s = '%s'\n", name, strings.NewReplacer(`'`, `''`, `\`, `\\`).Replace(value))
	}
	// The md5 method also takes SCRAM passwords.
	hba := fmt.Sprintf("host all,replication %s %s/32 trust\n%s all,replication all %[2]s/32 md5\nlocal all %[1]s trust\n", Superuser, Host, link)
	return errors.Join(s.home.write("postgresql.conf", []byte(conf.String())), s.home.write("pg_hba.conf", []byte(hba)))
}

func (s *Server) startOnFreePort() (err error) {
	for range 3 { // Another process can take the port before the server does.
		if s.Port, err = FreePort(); err != nil {
			return err
		}
		if err = s.Start(); err == nil || !strings.Contains(err.Error(), "could not bind") {
			break
		}
	}
	return err
}

// Start starts a stopped server and waits until it takes queries.
func (s *Server) Start() error {
	if s.running() {
		return errors.New("PostgreSQL is already running")
	}
	log, err := os.OpenFile(s.logFile(), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := s.home.command(filepath.Join(s.home.bin, "postgres"), "-D", s.home.data(), "-p", strconv.Itoa(s.Port))
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	s.process, s.exited = cmd.Process, exited
	go func() {
		_ = cmd.Wait() // The log says why.
		close(exited)
	}()
	for deadline := time.Now().Add(patience); s.running() && time.Now().Before(deadline); time.Sleep(poll) {
		if s.ready() {
			return nil
		}
	}
	return fmt.Errorf("PostgreSQL did not start:\n%s", s.Log())
}

// ready reads the status line of the lock file, as pg_ctl does.
func (s *Server) ready() bool {
	lock, _ := os.ReadFile(s.home.data("postmaster.pid")) // Missing means not ready.
	lines := strings.Fields(string(lock))
	return len(lines) > 0 && lines[0] == strconv.Itoa(s.process.Pid) && lines[len(lines)-1] == "ready"
}

func (s *Server) running() bool {
	select {
	case <-s.exited:
		return false
	default:
		return s.process != nil
	}
}

func (s *Server) end(signal syscall.Signal) error {
	if !s.running() {
		return nil
	}
	if err := s.process.Signal(signal); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	select {
	case <-s.exited:
		return nil
	case <-time.After(patience):
		return fmt.Errorf("PostgreSQL did not stop within %s:\n%s", patience, s.Log())
	}
}

// Stop shuts the server down cleanly (fast mode). It fails if a replication client holds the shutdown up.
func (s *Server) Stop() error { return s.end(syscall.SIGINT) }

// Crash ends the server with no checkpoint (immediate mode), losing the WAL that is still in memory. Start recovers.
func (s *Server) Crash() error { return s.end(syscall.SIGQUIT) }

// Restart is Stop, then Start.
func (s *Server) Restart() error {
	if err := s.Stop(); err != nil {
		return err
	}
	return s.Start()
}

// Close ends the server and removes its files.
func (s *Server) Close() error { return errors.Join(s.Crash(), s.home.remove()) }

// Pid is the running postmaster's.
func (s *Server) Pid() int { return s.process.Pid }

// Addr returns host:port.
func (s *Server) Addr() string { return net.JoinHostPort(Host, strconv.Itoa(s.Port)) }

// URL returns the superuser's connection string for a database.
func (s *Server) URL(database string) string {
	u := url.URL{Scheme: "postgres", User: url.User(Superuser), Host: s.Addr(), Path: "/" + database, RawQuery: "sslmode=disable"}
	return u.String()
}

// Connect opens a superuser's connection.
func (s *Server) Connect(ctx context.Context, database string) (*pgx.Conn, error) {
	return pgx.Connect(ctx, s.URL(database))
}

// Exec runs SQL as the superuser on a new connection. Several statements in one call form one transaction.
func (s *Server) Exec(ctx context.Context, database, sql string) error {
	conn, err := s.Connect(ctx, database)
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, sql)
	return errors.Join(err, conn.Close(ctx))
}

// Log returns all that the server has logged.
func (s *Server) Log() string {
	log, err := os.ReadFile(s.logFile())
	if err != nil {
		return err.Error()
	}
	return string(log)
}

func (s *Server) logFile() string { return filepath.Join(s.home.dir, "log") }
