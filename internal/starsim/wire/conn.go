// Package wire speaks the MySQL protocol as StarRocks' front end does. go-mysql frames the
// packets; the exchanges are our own, because StarRocks departs from MySQL in most of them.
package wire

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"strings"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"
	"github.com/go-mysql-org/go-mysql/packet"

	"walrock/internal/starsim/cluster"
	"walrock/internal/starsim/frontend"
	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/syntax"
)

// Statement is a client's SQL text, shown to a hook before it runs and again after.
type Statement struct {
	User     string
	SQL      string
	Executed bool  // false before it runs; true after, before the reply is sent
	Err      error // once executed, why it was refused
}

// Fault is what a hook does to a statement. The zero Fault does nothing.
type Fault struct {
	Delay  time.Duration
	Fail   string // answer with this error instead
	HangUp bool   // close the connection instead of answering
}

// Server answers connections to the query port.
type Server struct {
	Cluster *cluster.Cluster
	TLS     *tls.Config
	Hook    func(Statement) Fault
}

type conn struct {
	*Server
	packets *packet.Conn
	user    string
	session *frontend.Session
	scratch []byte
}

// Serve answers one client until it leaves, and closes the connection.
func (s *Server) Serve(ctx context.Context, socket net.Conn) {
	defer socket.Close()
	c := &conn{Server: s, packets: packet.NewTLSConn(socket)} // unbuffered, since TLS may follow
	err := c.login(socket)
	for err == nil {
		c.packets.ResetSequence()
		var request []byte
		if request, err = c.packets.ReadPacket(); err != nil || len(request) == 0 || request[0] == mysql.COM_QUIT {
			return
		}
		if err = c.command(ctx, request[0], string(request[1:])); err != nil {
			err = c.refuse(err)
		}
		err = errors.Join(err, c.packets.Flush())
	}
}

func (c *conn) command(ctx context.Context, command byte, text string) error {
	switch command {
	case mysql.COM_QUERY:
		return c.query(ctx, strings.ToValidUTF8(text, "\uFFFD"))
	case mysql.COM_INIT_DB:
		if _, err := c.session.Execute(ctx, &syntax.Command{Verb: "USE", Name: syntax.TableName{DB: text}}); err != nil {
			return err
		}
		return c.ok(frontend.Result{}, false)
	case mysql.COM_PING:
		return c.ok(frontend.Result{}, false)
	case mysql.COM_STMT_PREPARE:
		if strings.HasPrefix(strings.ToUpper(strings.TrimSpace(text)), "SELECT") {
			return sqlerr.NotSimulated("prepared statements")
		}
		return sqlerr.Plain("This command is not supported in the prepared statement protocol yet").Numbered(1295, "HY000")
	}
	return sqlerr.Plain("Unsupported command(%d)", command).Numbered(1047, "08S01")
}

// query runs the statements of one text, whatever the client negotiated, until one fails.
func (c *conn) query(ctx context.Context, sql string) error {
	if err := c.intercept(Statement{User: c.user, SQL: sql}); err != nil {
		return err
	}
	statements, err := syntax.Parse(sql)
	var results []frontend.Result
	for i := 0; err == nil && i < len(statements); i++ {
		var result frontend.Result
		if result, err = c.session.Execute(ctx, statements[i]); err == nil {
			results = append(results, result)
		}
	}
	if err := c.intercept(Statement{c.user, sql, true, err}); err != nil {
		return err
	}
	for i, result := range results {
		if err := c.answer(ctx, result, i < len(statements)-1); err != nil {
			return err
		}
	}
	return err
}

func (c *conn) intercept(statement Statement) error {
	fault := c.Hook(statement)
	time.Sleep(fault.Delay)
	switch {
	case fault.HangUp:
		return frontend.ErrHangUp
	case fault.Fail != "":
		return sqlerr.Plain("%s", fault.Fail)
	}
	return nil
}
