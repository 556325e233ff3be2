package testbed

import (
	"context"
	"fmt"
	"os"
	"syscall"

	"github.com/jackc/pgx/v5"

	"walrock/internal/testbed/proc"
)

// Configure changes the pipeline file by an overlay, as [Site.File] describes. A running walrock does not see it.
func (b *Bed) Configure(overlay string) {
	b.t.Helper()
	b.overlays = append(b.overlays, overlay)
	text, err := b.File(b.overlays...)
	b.Must(err)
	b.WriteFile(text)
}

// WriteFile replaces the pipeline file.
func (b *Bed) WriteFile(text string) {
	b.t.Helper()
	b.Must(os.WriteFile(b.Walrock.File, []byte(b.Expand(text)), 0o600))
}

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

// Start starts walrock and does not wait. If one is running, it goes on, and the caller keeps its handle.
func (b *Bed) Start(flags ...string) *proc.Process {
	b.t.Helper()
	b.Prepare()
	p, err := b.Walrock.Run(flags...)
	b.Must(err)
	b.Watch(p)
	return p
}

// Watch takes charge of a walrock that the test has started in its own way.
func (b *Bed) Watch(p *proc.Process) { b.Process, b.processes = p, append(b.processes, p) }

// Stop sends SIGTERM and wants exit code 0.
func (b *Bed) Stop() {
	b.t.Helper()
	b.Must(b.running().Stop(syscall.SIGTERM))
	b.Process = nil
}

// Kill is kill -9. walrock may have ended already.
func (b *Bed) Kill() {
	b.t.Helper()
	b.running().Kill()
	b.Process = nil
}

// Freeze sends SIGSTOP.
func (b *Bed) Freeze() {
	b.t.Helper()
	b.Must(b.running().Freeze())
}

// Thaw sends SIGCONT.
func (b *Bed) Thaw() {
	b.t.Helper()
	b.Must(b.running().Thaw())
}

// PeakRSS returns the most memory, in bytes, that the running walrock has held.
func (b *Bed) PeakRSS() int64 {
	b.t.Helper()
	usage, err := b.running().Usage()
	b.Must(err)
	return usage.PeakRSS
}

func (b *Bed) running() *proc.Process {
	b.t.Helper()
	if b.Process == nil {
		b.t.Fatal("walrock has not been started")
	}
	return b.Process
}

// Command runs `walrock VERB FILE ARGS` to its end.
func (b *Bed) Command(verb string, args ...string) Result {
	b.t.Helper()
	b.Prepare()
	ctx, cancel := context.WithTimeout(b.t.Context(), b.Patience)
	defer cancel()
	result, err := b.Walrock.Command(ctx, verb, args...)
	if err != nil {
		b.t.Fatalf("walrock %s: %v\n%s%s", verb, err, result.Stdout, result.Stderr)
	}
	b.checkNoPassword(result.Stdout + result.Stderr)
	return result
}

// Resync asks for tables to be copied again, and does not wait for that.
func (b *Bed) Resync(args ...string) {
	b.t.Helper()
	b.Await(func(context.Context) error {
		if result := b.Command("resync", append(args, "--no-wait")...); result.Code != 0 {
			return fmt.Errorf("walrock resync exited with %d: %s", result.Code, result.Stderr)
		}
		return nil
	})
}
