package testbed

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// Session returns the superuser's connection of that name, which is opened again if it has been lost.
func (b *Bed) Session(name string) *pgx.Conn {
	b.t.Helper()
	conn, err := b.session(b.t.Context(), name)
	b.Must(err)
	return conn
}

func (b *Bed) session(ctx context.Context, name string) (*pgx.Conn, error) {
	if conn := b.sessions[name]; conn != nil {
		// Losing an open transaction must fail the test, so only an idle session is replaced.
		if !conn.IsClosed() && (conn.PgConn().TxStatus() != 'I' || conn.Ping(ctx) == nil) {
			return conn, nil
		}
		_ = conn.Close(ctx) // It is lost already.
	}
	conn, err := b.Connect(ctx)
	if err == nil {
		b.sessions[name] = conn
	}
	return conn, err
}

// Exec runs a script in PostgreSQL, as [ExecScript] does, in the session "main".
func (b *Bed) Exec(script string) {
	b.t.Helper()
	b.ExecIn("main", script)
}

// ExecIn is Exec in another session.
func (b *Bed) ExecIn(session, script string) {
	b.t.Helper()
	conn := b.Session(session)
	ctx, cancel := context.WithTimeout(b.t.Context(), b.Patience)
	defer cancel()
	b.Must(ExecScript(ctx, conn, b.Expand(script)))
}

// ExecSink runs a script in the sink database as its administrator.
func (b *Bed) ExecSink(script string) {
	b.t.Helper()
	b.Must(execSink(b.t.Context(), b.SinkDB, Statements(b.Expand(script))...))
}

// Prepare calls [Site.Publish] the first time. Start and Command call it, so a test does only to undo some of it.
func (b *Bed) Prepare() {
	b.t.Helper()
	if !b.prepared {
		b.prepared = true
		b.Must(b.Publish(b.t.Context()))
	}
}
