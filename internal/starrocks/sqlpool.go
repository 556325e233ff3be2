package starrocks

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"math"
	"net"
	"strconv"
	"strings"

	"github.com/go-sql-driver/mysql"
)

const (
	// sqlConnections bounds the calls at once, however many tables there are.
	sqlConnections = 16
	// scanPatience is how many request timeouts a scan may stay silent for.
	scanPatience = 5
)

// sqlPool keeps connections to each front end's query port.
type sqlPool struct {
	rota[sqlServer]
	options *Options
	turns   chan struct{}
}

type sqlServer struct {
	address string
	db      *sql.DB
}

func newSQLPool(o *Options) (*sqlPool, error) {
	connectors := make([]driver.Connector, len(o.QueryAddresses))
	for i, address := range o.QueryAddresses {
		if _, _, err := net.SplitHostPort(address); err != nil || strings.ContainsAny(address, "@/") {
			return nil, failure(Invalid, "query address %d is not an address", i+1).withFix("write host:port")
		}
		// No database is named: StarRocks hangs up without a word if it is not granted.
		config := mysql.NewConfig()
		config.Net, config.Addr, config.DialFunc = "tcp", address, dial
		config.User, config.Passwd = o.User, o.Password
		config.TLS, config.AllowFallbackToPlaintext = o.TLS, o.TLSPreferred
		config.AllowCleartextPasswords = o.TLS != nil && !o.TLSPreferred // for LDAP accounts
		config.ReadTimeout, config.WriteTimeout = scanPatience*o.RequestTimeout, o.RequestTimeout
		// A cluster-wide limit would silently cut short a scan or the catalog.
		config.Params = map[string]string{"sql_select_limit": strconv.FormatInt(math.MaxInt64, 10)}
		config.Logger = &mysql.NopLogger{}
		err := config.Apply(mysql.TinyInt1IsBool(false))
		if err == nil {
			connectors[i], err = mysql.NewConnector(config)
		}
		if err != nil {
			return nil, failure(Invalid, "query address %s: %v", address, err)
		}
	}
	pool := &sqlPool{options: o, turns: make(chan struct{}, sqlConnections)}
	for i, connector := range connectors {
		db := sql.OpenDB(connector)
		db.SetMaxIdleConns(sqlConnections)
		db.SetConnMaxIdleTime(idleLimit)
		pool.servers = append(pool.servers, sqlServer{o.QueryAddresses[i], db})
	}
	return pool, nil
}

func (p *sqlPool) close() {
	for _, server := range p.servers {
		_ = server.db.Close() // it fails only to say goodbye on a connection that is dead already
	}
}

// run gives work a connection that has seen everything committed so far: without
// SYNC a follower may answer from the past. Front ends are tried in turn up to
// that point, and work runs at most once.
func (p *sqlPool) run(ctx context.Context, work func(*session) error) error {
	select {
	case p.turns <- struct{}{}:
		defer func() { <-p.turns }()
	case <-ctx.Done():
		return interrupted(ctx)
	}
	return p.try(func(server sqlServer) (repeatable bool, err error) {
		defer func() {
			if err != nil && ClassOf(err) == Unreachable { // its idle connections are as dead
				server.db.SetMaxIdleConns(0)
				server.db.SetMaxIdleConns(sqlConnections)
			}
		}()
		connecting, cancel := context.WithTimeout(ctx, p.options.ConnectTimeout)
		defer cancel()
		conn, err := server.db.Conn(connecting)
		if err != nil {
			return true, notReady(sqlError(ctx, server.address, err, false))
		}
		defer conn.Close()
		s := &session{server, conn, p.options.RequestTimeout}
		if err := s.exec(ctx, "SYNC"); err != nil {
			return true, notReady(err)
		}
		return false, work(s)
	})
}

// notReady takes a front end that fails for no known reason before any work, as
// one without a leader or a free connection does, for one that is down.
func notReady(err error) error {
	e := asError(err)
	if e.Class == Unknown {
		e.Class = Unreachable
	}
	return e
}

func (p *sqlPool) exec(ctx context.Context, statement string) error {
	return p.run(ctx, func(s *session) error { return s.exec(ctx, statement) })
}

func (p *sqlPool) query(ctx context.Context, statement string) (records []record, err error) {
	err = p.run(ctx, func(s *session) error {
		records, err = s.query(ctx, statement)
		return err
	})
	return records, err
}
