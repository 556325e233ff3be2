package postgres

import (
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"walrock/internal/change"
)

// SQLSTATEs that walrock acts on.
const (
	codeBadAuthorization = "28000"
	codeBadPassword      = "28P01"
	codeNoDatabase       = "3D000"
	codeNoSchema         = "3F000"
	codeDenied           = "42501"
	codeNoColumn         = "42703"
	codeNoObject         = "42704"
	codeDuplicate        = "42710"
	codeNoTable          = "42P01"
	codeLimit            = "53400"
	codeTooManyClients   = "53300"
	codeInUse            = "55006"
	codeLockTimeout      = "55P03"
	codeProtocol         = "08P01"
)

var (
	// ErrSlotActive means that another process holds the slot.
	ErrSlotActive = errors.New("the replication slot is held by another process")
	// ErrUndecodable means that the slot can never get past its position, since the
	// publication did not exist there.
	ErrUndecodable = errors.New("the publication did not exist at the slot's position")
	// ErrShapeChanged means that a table is no longer as the caller described it.
	ErrShapeChanged = errors.New("the table has changed since the catalog was read")
	// ErrObsoleteKey means that a key to look up is no longer a value of its column's type.
	ErrObsoleteKey = errors.New("a key is no longer valid for its column")
	// ErrLocked means that someone holds a lock that shuts out readers.
	ErrLocked = errors.New("the table is locked by another session")
)

func code(err error) string {
	if server, ok := errors.AsType[*pgconn.PgError](err); ok {
		return server.Code
	}
	return ""
}

// explain turns the failures that a person must mend into problems with their fixes.
func (s *Source) explain(err error) error {
	var server *pgconn.PgError
	var connect *pgconn.ConnectError
	o := s.options
	if !errors.As(err, &server) {
		if errors.As(err, &connect) {
			cause := strings.Join(strings.Fields(errors.Unwrap(connect).Error()), " ")
			return fmt.Errorf("cannot reach PostgreSQL at %s: %s", net.JoinHostPort(o.Host, strconv.Itoa(o.Port)), cause)
		}
		return err
	}
	problem := change.Problemf("PostgreSQL says: %s", server.Message)
	connecting := errors.As(err, &connect)
	switch {
	case server.Code == codeBadPassword:
		return problem.Fixf("correct source.username and source.password")
	case server.Code == codeBadAuthorization:
		return problem.Fixf("check that the role exists and may log in, and that pg_hba.conf has a line such as: host %s %s <this host>/32 scram-sha-256", o.Database, o.User)
	case server.Code == codeNoDatabase:
		return problem.Fixf("correct the first part of source.tables")
	case server.Code == codeDenied && connecting && server.Routine == "CheckMyDatabase":
		return problem.Fixf("GRANT CONNECT ON DATABASE %s TO %s;", Quote(o.Database), Quote(o.User))
	case server.Code == codeDenied && connecting:
		return problem.Fixf("ALTER ROLE %s REPLICATION; (on RDS: GRANT rds_replication TO %[1]s;)", Quote(o.User))
	case server.Code == codeProtocol && connecting:
		return problem.Fixf("this looks like a connection pooler; give PostgreSQL's own address")
	case server.Code == codeLimit:
		return problem.Fixf("raise max_replication_slots and restart PostgreSQL, or drop a slot that nothing uses")
	case server.Code == codeTooManyClients:
		return fmt.Errorf("PostgreSQL has no free connection or WAL sender: %s", server.Message)
	}
	return fmt.Errorf("PostgreSQL says: %w", server)
}
