package pgtest

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

const orphanVariable = "PGTEST_ORPHAN"

// TestMain doubles as the process that TestKilledOwnerLeavesNothing kills.
func TestMain(m *testing.M) {
	if os.Getenv(orphanVariable) == "" {
		os.Exit(m.Run())
	}
	s, err := Start(Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(s.Addr(), s.home.dir)
	time.Sleep(patience)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(poll) {
		if time.Now().After(deadline) {
			t.Fatal("timed out waiting until " + what)
		}
	}
}

func TestKilledOwnerLeavesNothing(t *testing.T) {
	owner := exec.Command(os.Args[0])
	owner.Env = append(os.Environ(), orphanVariable+"=1")
	out, err := owner.StdoutPipe()
	must(t, err)
	must(t, owner.Start())
	var addr, dir string
	_, err = fmt.Fscan(bufio.NewReader(out), &addr, &dir)
	must(t, err)
	must(t, owner.Process.Kill())
	_ = owner.Wait()
	eventually(t, "the directory is gone", func() bool {
		_, err := os.Stat(dir)
		return os.IsNotExist(err)
	})
	if conn, err := net.Dial("tcp", addr); err == nil {
		conn.Close()
		t.Error("the server still listens")
	}
}

func TestOtherRolesNeedPasswordAndTLS(t *testing.T) {
	s := New(t, Options{TLS: true})
	s.NewDB(t).Exec(t, "CREATE ROLE app LOGIN PASSWORD 'right'")
	verified := "sslmode=verify-full sslrootcert=" + s.CertFile()
	for login, want := range map[string]bool{
		"password=right " + verified: true, "password=wrong " + verified: false, "password=right sslmode=disable": false,
	} {
		conn, err := pgx.Connect(t.Context(), fmt.Sprintf("host=%s port=%d user=app dbname=postgres %s", Host, s.Port, login))
		if (err == nil) != want {
			t.Errorf("%s: got error %v", login, err)
		}
		if err == nil {
			must(t, conn.Close(t.Context()))
		}
	}
}

func TestRowsSurviveRestartCrashCloneAndFailover(t *testing.T) {
	s := New(t, Options{})
	db := s.NewDB(t)
	db.Exec(t, "SELECT pg_create_logical_replication_slot('s', 'pgoutput')")
	db.Exec(t, "CREATE TABLE t AS SELECT 1 AS n")
	must(t, s.Restart())
	must(t, s.Crash())
	must(t, s.Start())
	rows := func(on *Server) int { return Value[int](t, &DB{on, db.Name}, "SELECT count(*) FROM t") }

	clone, err := s.Clone(t.Context())
	Keep(t, clone, err)
	standby, err := s.Standby(t.Context(), map[string]string{"primary_slot_name": "standby"})
	Keep(t, standby, err)

	db.Exec(t, "INSERT INTO t VALUES (2)")
	eventually(t, "the standby has the row", func() bool { return rows(standby) == 2 })
	must(t, standby.Promote())
	must(t, standby.Exec(t.Context(), db.Name, "INSERT INTO t VALUES (3)"))
	if got := [3]int{rows(clone), rows(s), rows(standby)}; got != [3]int{1, 2, 3} {
		t.Errorf("clone, primary and promoted standby have %v rows", got)
	}
}
