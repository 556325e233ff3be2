// Package frontend runs SQL statements as StarRocks' front end does: it analyses a statement,
// then checks privileges, then executes it.
package frontend

import (
	"context"
	"errors"
	"maps"
	"strings"

	"walrock/internal/starsim/cluster"
	"walrock/internal/starsim/engine"
	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/syntax"
	"walrock/internal/starsim/value"
)

const informationSchema = "information_schema"

// ErrHangUp asks for the connection to be closed without a reply.
var ErrHangUp = errors.New("the connection is to be closed")

// Session is one connection's state. It takes the cluster's lock for itself.
type Session struct {
	cluster   *cluster.Cluster
	identity  cluster.Identity
	database  string
	variables map[string]*syntax.Expr
	inTxn     bool
	// denied is the statement's first missing privilege. It is reported only after analysis.
	denied error
}

// Result is the answer to a statement: rows if Columns is set, and otherwise an OK.
type Result struct {
	Columns  []engine.Column
	Rows     func(ctx context.Context, emit func([]value.Cell) error) error
	Affected int
	Info     string
}

// Login opens a session. knows reports whether the client has proved that it has a password.
func Login(c *cluster.Cluster, user string, knows func(password string) bool, database string) (*Session, error) {
	c.Lock()
	defer c.Unlock()
	account := c.Users[user]
	if account == nil || !knows(account.Password) {
		return nil, sqlerr.Plain("%s", cluster.LoginRefusal(user, !knows(""))).Numbered(1045, "28000")
	}
	s := &Session{cluster: c, identity: account.Identity(), variables: maps.Clone(defaultVariables)}
	if database == "" {
		return s, nil
	}
	err := s.use(database)
	if s.denied != nil {
		return nil, ErrHangUp
	}
	return s, err
}

// Execute runs one statement. The rows of its result are read from a snapshot.
func (s *Session) Execute(ctx context.Context, statement syntax.Statement) (Result, error) {
	s.denied = nil
	if command, ok := statement.(*syntax.Command); s.inTxn && (!ok || command.Verb != "COMMIT" && command.Verb != "ROLLBACK") {
		if _, ok := statement.(*syntax.Insert); ok {
			return Result{}, sqlerr.NotSimulated("INSERT in an explicit transaction")
		}
		return Result{}, sqlerr.Plain("Explicit transaction only support insert statement").Numbered(5305, "25P01")
	}
	switch statement.(type) {
	case *syntax.Insert, *syntax.Update, *syntax.Delete:
		return s.write(ctx, statement)
	}
	s.cluster.Lock()
	defer s.cluster.Unlock()
	return s.executeLocked(statement)
}

func (s *Session) executeLocked(statement syntax.Statement) (Result, error) {
	switch st := statement.(type) {
	case *syntax.Select:
		return s.query(s.limited(*st), catalog{Session: s})
	case *syntax.Explain:
		return s.explain(st.Statement)
	case *syntax.Show:
		return s.show(st)
	case *syntax.CreateTable:
		return Result{}, s.createTable(st)
	case *syntax.CreateView:
		return Result{}, s.createView(st)
	case *syntax.AlterTable:
		return Result{}, s.alterTable(st)
	case *syntax.Grant:
		return Result{}, s.grant(st)
	case *syntax.SetRoles:
		return Result{}, s.setRoles(st)
	case *syntax.Set:
		return Result{}, s.set(st)
	case *syntax.Command:
		return Result{}, s.command(st)
	}
	return Result{}, sqlerr.NotSimulated("this statement")
}

func (s *Session) query(q *syntax.Select, names engine.Catalog) (Result, error) {
	plan, err := engine.Compile(q, names)
	if err != nil {
		return Result{}, err
	}
	return Result{Columns: plan.Columns, Rows: plan.Run}, s.denied
}

// need notes a missing privilege, and returns the statement's first such error.
func (s *Session) need(privilege string, on cluster.Object) error {
	if s.denied != nil || s.identity.May(privilege, on) {
		return s.denied
	}
	object := on.Kind
	switch {
	case on.Table != nil:
		object += " " + on.Table.Name
	case on.DB != nil:
		object += " " + on.DB.Name
	case on.Kind == "CATALOG":
		object += " default_catalog"
	}
	list := func(roles []string) string {
		if roles == nil {
			return "NONE"
		}
		return "[" + strings.Join(roles, ", ") + "]"
	}
	active, inactive := s.identity.RoleNames()
	s.denied = sqlerr.Plain("Access denied; you need (at least one of) the %s privilege(s) on %s for this operation. Please ask the admin to grant "+
		"permission(s) or try activating existing roles using <set [default] role>. Current role(s): %s. Inactivated role(s): %s.",
		privilege, object, list(active), list(inactive)).Numbered(5203, "42000")
	return s.denied
}

var system = cluster.Object{Kind: "SYSTEM"}
