package postgres

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"walrock/internal/change"
)

// Server versions that change what walrock may ask, as server_version_num.
const (
	v11 = 110000
	v12 = 120000
	v13 = 130000
	v14 = 140000
	v15 = 150000
	v17 = 170000
	v18 = 180000
)

// queryTimeout bounds every small query, so that a link that has gone silent is noticed.
const queryTimeout = 30 * time.Second

// Options say how to reach a database.
type Options struct {
	Host           string
	Port           int
	User, Password string
	Database       string
	// The TLS settings, by libpq's names. Empty ones keep libpq's defaults.
	SSLMode, SSLRootCert, SSLCert, SSLKey, SSLPassword string
	ConnectTimeout                                     time.Duration

	Slot, Publication string
	// Family is the name that the slots of all of the pipeline's shards start with.
	Family string
	Shards int
	// Readers is the most Readers that are open at once.
	Readers int
}

// Source is one PostgreSQL database.
type Source struct {
	options Options
	// Readers have a pool of their own, since one may wait on a control query. So has
	// the question of who holds the slot, since every load waits on that.
	control, readers, watch *pgxpool.Pool

	version                     int
	pageSize                    int64
	walPageSize, walSegmentSize change.LSN
	flushes                     flushLedger
	types                       typeCache
}

// Open connects and learns what kind of server it is.
func Open(ctx context.Context, options Options) (*Source, error) {
	config, err := poolConfig(options)
	if err != nil {
		return nil, err
	}
	s := &Source{options: options}
	if err := s.probe(ctx, config.ConnConfig); err != nil {
		return nil, s.explain(err)
	}
	readers := config.Copy()
	readers.MaxConns = int32(max(options.Readers, 1))
	readers.ConnConfig.RuntimeParams["enable_seqscan"] = "off" // a range of pages must never cost the whole table
	readers.ConnConfig.RuntimeParams["lock_timeout"] = "1s"
	readers.ConnConfig.DialFunc = dialBulk(config.ConnConfig.DialFunc, func(*bulkSocket) {})
	watch := config.Copy()
	watch.MaxConns = 1
	for pool, config := range map[**pgxpool.Pool]*pgxpool.Config{&s.control: config, &s.readers: readers, &s.watch: watch} {
		if *pool, err = pgxpool.NewWithConfig(ctx, config); err != nil { // only for a size below one
			return nil, err
		}
	}
	return s, nil
}

// Close ends every connection but a Stream's.
func (s *Source) Close() {
	s.readers.Close()
	s.control.Close()
	s.watch.Close()
}

// Version is the server's server_version_num.
func (s *Source) Version() int { return s.version }

func poolConfig(o Options) (*pgxpool.Config, error) {
	var dsn strings.Builder
	escape := strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	for key, value := range map[string]string{
		"host": o.Host, "port": strconv.Itoa(o.Port), "user": o.User, "dbname": o.Database,
		"sslmode": o.SSLMode, "sslrootcert": o.SSLRootCert, "sslcert": o.SSLCert, "sslkey": o.SSLKey,
	} {
		if value != "" {
			fmt.Fprintf(&dsn, "%s='%s' ", key, escape.Replace(value))
		}
	}
	// Secrets stay out of the string, which a parse error quotes.
	var secrets pgx.ParseConfigOptions
	secrets.GetSSLPassword = func(context.Context) string { return o.SSLPassword }
	conn, err := pgx.ParseConfigWithOptions(dsn.String(), secrets)
	if err != nil {
		return nil, change.Problemf("the PostgreSQL settings cannot be used: %v", err).Fixf("check the source's debezium.database.ssl* options")
	}
	conn.Password = o.Password
	conn.ConnectTimeout = o.ConnectTimeout
	conn.RuntimeParams = map[string]string{
		"application_name":            "walrock",
		"client_encoding":             "UTF8",
		"DateStyle":                   "ISO, YMD",
		"TimeZone":                    "UTC",
		"IntervalStyle":               "postgres",
		"bytea_output":                "hex",
		"extra_float_digits":          "3",
		"standard_conforming_strings": "on",
		// Row security would hide rows from a copy without a word. Off makes that an error.
		"row_security":                        "off",
		"statement_timeout":                   "0",
		"lock_timeout":                        "0",
		"idle_in_transaction_session_timeout": "0",
		"default_transaction_isolation":       "read committed",
		// Nothing that walrock commits is worth waiting on a standby for.
		"synchronous_commit": "local",
	}
	config, err := pgxpool.ParseConfig("sslmode=disable")
	if err != nil {
		return nil, err
	}
	config.ConnConfig = conn
	config.MaxConns = 3
	config.MaxConnLifetime = time.Minute // so that a smart shutdown is not held up for long
	config.MaxConnIdleTime = 20 * time.Second
	config.HealthCheckPeriod = 20 * time.Second
	return config, nil
}

// probe reads the server's fixed facts, and completes the settings that depend on them.
func (s *Source) probe(ctx context.Context, config *pgx.ConnConfig) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout+config.ConnectTimeout)
	defer cancel()
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	err = conn.QueryRow(ctx, `SELECT current_setting('server_version_num')::int, current_setting('block_size')::int8,
		current_setting('wal_block_size')::int8, pg_size_bytes(current_setting('wal_segment_size'))`,
	).Scan(&s.version, &s.pageSize, (*uint64)(&s.walPageSize), (*uint64)(&s.walSegmentSize))
	if err != nil {
		return err
	}
	if s.version < 100000 {
		return change.Problemf("PostgreSQL %s has no pgoutput", conn.PgConn().ParameterStatus("server_version")).Fixf("upgrade to 10 or later")
	}
	// Such a database may hold bytes that are no UTF-8. Asking for UTF-8 would end the
	// stream at that row for ever; read raw, the row alone is set aside.
	if conn.PgConn().ParameterStatus("server_encoding") == "SQL_ASCII" {
		config.RuntimeParams["client_encoding"] = "SQL_ASCII"
	}
	for setting, since := range map[string]int{"jit": v11, "idle_session_timeout": v14, "transaction_timeout": v17} {
		if s.version >= since {
			config.RuntimeParams[setting] = "0"
		}
	}
	return nil
}

// hangUp ends a connection, in whatever state it is.
func hangUp(conn *pgconn.PgConn) {
	ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	_ = conn.Close(ctx) // the server ends the session either way
}

// queryRow runs a small query for one row.
func (s *Source) queryRow(ctx context.Context, sql string, args []any, into ...any) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	return s.explain(s.control.QueryRow(ctx, sql, args...).Scan(into...))
}

type querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
}

// eachRow runs a small query, and calls each after scanning every row into the same variables.
func eachRow(ctx context.Context, q querier, sql string, args []any, into []any, each func()) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	rows, err := q.Query(ctx, sql, args...)
	if err != nil {
		return err
	}
	_, err = pgx.ForEachRow(rows, into, func() error { each(); return nil })
	return err
}

// since picks a piece of SQL by the server's version.
func (s *Source) since(version int, sql, before string) string {
	if s.version >= version {
		return sql
	}
	return before
}

// Quote spells an identifier for SQL.
func Quote(name string) string { return pgx.Identifier{name}.Sanitize() }

// QuoteTable spells a table's name for SQL.
func QuoteTable(t change.TableName) string { return pgx.Identifier{t.Schema, t.Name}.Sanitize() }

// literal spells a string for SQL, given standard_conforming_strings.
func literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
