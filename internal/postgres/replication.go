package postgres

import (
	"context"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"walrock/internal/change"
)

// Cluster identifies a PostgreSQL cluster and the history that it is on.
type Cluster struct {
	SystemID string
	Timeline int
	// Position is how far its WAL goes.
	Position change.LSN
	// Forks says where this history left each earlier timeline.
	Forks map[int]change.LSN
}

// Replication is a replication connection that is not yet streaming.
type Replication struct {
	Cluster Cluster
	source  *Source
	conn    *pgconn.PgConn
	socket  *bulkSocket
}

// Replicate opens a replication connection and identifies the cluster.
func (s *Source) Replicate(ctx context.Context) (*Replication, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout+s.options.ConnectTimeout)
	defer cancel()
	config := s.control.Config().ConnConfig.Config
	config.RuntimeParams["replication"] = "database"
	if s.version >= v12 {
		// We report every second, so a longer silence is a dead host, whose standby should not wait a minute.
		config.RuntimeParams["wal_sender_timeout"] = "8s"
	}
	r := &Replication{source: s}
	config.DialFunc = dialBulk(config.DialFunc, func(socket *bulkSocket) {
		if r.conn == nil { // a later one only carries a request to cancel
			r.socket = socket
		}
	})
	var err error
	if r.conn, err = pgconn.ConnectConfig(ctx, &config); err != nil {
		return nil, s.explain(err)
	}
	if err := r.identify(ctx); err != nil {
		r.Close()
		return nil, s.explain(err)
	}
	return r, nil
}

// Cluster identifies the cluster.
func (s *Source) Cluster(ctx context.Context) (Cluster, error) {
	r, err := s.Replicate(ctx)
	if err != nil {
		return Cluster{}, err
	}
	r.Close()
	return r.Cluster, nil
}

// Close ends the connection, unless Start has taken it over.
func (r *Replication) Close() { hangUp(r.conn) }

func (r *Replication) command(ctx context.Context, command string, columns int) ([][]byte, error) {
	results, err := r.conn.Exec(ctx, command).ReadAll()
	if err != nil {
		return nil, err
	}
	if len(results) != 1 || len(results[0].Rows) != 1 || len(results[0].Rows[0]) < columns {
		return nil, fmt.Errorf("%s: %w", command, ErrMalformed)
	}
	return results[0].Rows[0], nil
}

func (r *Replication) identify(ctx context.Context) error {
	row, err := r.command(ctx, "IDENTIFY_SYSTEM", 3)
	if code(err) == "42601" { // a syntax error: the replication flag never arrived
		return change.Problemf("the server does not take replication commands, as happens behind a connection pooler").Fixf("give PostgreSQL's own address")
	}
	if err != nil {
		return err
	}
	c := &r.Cluster
	c.SystemID, c.Forks = string(row[0]), map[int]change.LSN{}
	if c.Timeline, err = strconv.Atoi(string(row[1])); err != nil {
		return err
	}
	if c.Position, err = change.ParseLSN(string(row[2])); err != nil || c.Timeline == 1 {
		return err
	}
	row, err = r.command(ctx, fmt.Sprint("TIMELINE_HISTORY ", c.Timeline), 2)
	if code(err) == "58P01" { // the file is gone, so no fork can be vouched for
		return nil
	}
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(row[1])) {
		var timeline int
		var fork string
		if n, _ := fmt.Sscan(line, &timeline, &fork); n == 2 {
			if c.Forks[timeline], err = change.ParseLSN(fork); err != nil {
				return err
			}
		}
	}
	return nil
}

// fitBuffer gives the socket the receive buffer that the pacer needs.
func (r *Replication) fitBuffer(ctx context.Context) error {
	roundTrip := time.Hour
	for range 4 {
		began := time.Now()
		if _, err := r.command(ctx, "SHOW wal_level", 1); err != nil {
			return err
		}
		roundTrip = min(roundTrip, time.Since(began))
	}
	socket, isTCP := r.socket.Conn.(*net.TCPConn)
	if size, ok := receiveBuffer(roundTrip); ok && isTCP {
		return socket.SetReadBuffer(size)
	}
	return nil
}

// Start takes the slot and streams from its confirmed position. It returns
// ErrSlotActive if the slot is held, and ErrShortcutEnded if the shortcut cannot be taken.
func (r *Replication) Start(ctx context.Context, plan Shortcut) (*Stream, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	o := r.source.options
	// A slot that was taken over or copied is not yet one that standbys keep.
	if slot, err := r.source.Slot(ctx); err != nil {
		return nil, err
	} else if slot.lacksFailover && slot.HolderPID != 0 { // if only for a moment
		return nil, ErrSlotActive
	} else if slot.lacksFailover {
		if err := r.conn.Exec(ctx, "ALTER_REPLICATION_SLOT "+Quote(o.Slot)+" (FAILOVER true)").Close(); err != nil {
			return nil, r.source.explain(err)
		}
	}
	if err := r.fitBuffer(ctx); err != nil {
		return nil, r.source.explain(err)
	}
	// After a slow write pgconn leaves a read pending, which would take the stream's first bytes.
	if err := r.conn.SyncConn(ctx); err != nil {
		return nil, err
	}
	r.conn.Frontend().Send(&pgproto3.Query{String: fmt.Sprintf(
		"START_REPLICATION SLOT %s LOGICAL %s (proto_version '1', publication_names %s)", Quote(o.Slot), plan.Until, literal(Quote(o.Publication)))})
	if err := r.conn.Frontend().Flush(); err != nil {
		return nil, err
	}
	s, err := newStream(ctx, r.conn, r.socket)
	if err != nil || plan.Until == 0 {
		return s, err
	}
	if s.shortcut, err = r.source.takeShortcut(ctx, plan, s.PID); err != nil {
		s.Close()
		return nil, err
	}
	s.onShortcut = true
	return s, nil
}
